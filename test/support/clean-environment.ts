// No test may reach the real API or the real home of whoever runs it.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

for (const name of Object.keys(process.env)) {
  if (/^(ANTHROPIC_|DEMUR_|XDG_DATA_HOME$)|_proxy$/i.test(name)) delete process.env[name];
}
// Tests bring their own certificates, and Node would read these at the start of every process.
delete process.env.NODE_EXTRA_CA_CERTS;
const home = realpathSync(mkdtempSync(join(tmpdir(), 'demur-user-')));
Object.assign(process.env, { HOME: home, TZ: 'UTC' });
afterAll(() => rmSync(home, { recursive: true, force: true }));
