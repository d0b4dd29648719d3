import { expect, test } from 'vitest';
import { HAS_SANDBOX } from '../support/claude.js';
import { certificate } from '../support/peers.js';
import { routineHome } from '../support/routines.js';

const key = () => String(certificate().key);
const cert = () => String(certificate().cert);

test('a public certificate can be read, and a private key cannot, whatever it is called', async () => {
  const files = {
    'ca.pem': `# Root\n${cert()}`,
    'both.pem': cert() + key(),
    'cert.pem': key(),
    'mine.pem': cert(),
    'odd.pem': 'hunter2',
    'site.crt': key(),
  };
  const body = `for (const { name } of await demur.list('.')) demur.memory[name] = (await demur.read(name)).trim()`;
  const home = routineHome(body, files, { settings: 'never_read: [mine.pem]' });
  await home.pass();
  expect(await home.memory()).toEqual({ 'ca.pem': files['ca.pem'].trim(), 'site.crt': '[secret]' });
});

test.runIf(HAS_SANDBOX)('a command gets certificates and no private key (needs bwrap, socat and rg)', async () => {
  const body = `demur.memory.seen = (await demur.shell('ls')).output.trim()`;
  const home = routineHome(body, { 'ca.pem': cert(), 'notes.txt': key() }, { keys: 'allow: shell' });
  expect(await home.outcomes()).toEqual(['done']);
  expect([await home.memory(), home.files()]).toEqual([{ seen: 'ca.pem' }, ['ca.pem', 'notes.txt']]);
});
