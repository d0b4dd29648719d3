import { examine } from '../../agent/views/doctor.js';
import { examineLive } from '../../agent/views/doctor-live.js';
import { acting, looking } from '../open.js';
import { type Output, styled } from '../output.js';
import { isInteractive } from '../prompts.js';

const STYLES = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

export function doctor(out: Output, flags: { sendTest?: boolean; live?: boolean }): Promise<void> {
  return (flags.sendTest || flags.live ? acting : looking)(out, async (agent) => {
    // First, so that the credential's line goes by it.
    const live = flags.live ? [await examineLive(agent)] : [];
    const { checks, credentials } = await examine(agent, flags.sendTest ?? false, isInteractive() && !out.json);
    checks.push(...live);
    const healthy = checks.every(({ result }) => result !== 'failed');
    if (!healthy) process.exitCode = 1;
    if (out.json) out.data({ healthy, checks, credentials: credentials.map(({ name, state }) => ({ name, state })) });
    else
      for (const { name, result, detail } of checks)
        out.line(
          styled(STYLES[result], result.padEnd(9)),
          name.padEnd(2 + Math.max(...checks.map((check) => check.name.length))),
          detail,
        );
  });
}
