// A sandbox whose programs are all installed may still run nothing, so the only check is to run a command in it.

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runConfined } from './command.js';

const COMMAND = 'cat /dev/null && head -c 1 /dev/urandom > trial && test -s trial';
const TIMEOUT_MS = 30_000;
const NO_NAMESPACES = /uid map|RTM_NEWADDR|namespace|setgroups/i;
const APPARMOR =
  ' Ubuntu 24.04 and later forbid this by default. `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` allows it, for every program, until the next restart.';

/** Why no command can run, if none can. */
export async function trySandbox(signal: AbortSignal): Promise<string | undefined> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'demur-trial-')));
  const top = join(scratch, 'copy');
  try {
    mkdirSync(top);
    const workspace = { top, borrowed: [], placeOf: () => top };
    const result = await runConfined(COMMAND, {
      workspace,
      folder: '/',
      hidden: [],
      packageHosts: [],
      timeoutMs: TIMEOUT_MS,
      signal,
    });
    if (!result.ran) return `${result.why}.${NO_NAMESPACES.test(result.why) ? APPARMOR : ''}`;
    if (result.exitCode === 0) return undefined;
    return `a trial command failed in the sandbox (${result.output.trim().split('\n')[0] || result.exitCode}).`;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
