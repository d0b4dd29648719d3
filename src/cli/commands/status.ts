import { roughly } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { statusOf, statusView } from '../../health/status.js';
import { looking } from '../open.js';
import { type Output, styled } from '../output.js';

export function status(out: Output): Promise<void> {
  return looking(out, (agent) => {
    const found = statusOf(agent);
    const { troubles, remarks, lastPassMs, openEntries, credentials, channels } = found;
    if (troubles.length > 0) process.exitCode = 1;
    if (out.json) {
      out.data(statusView(found));
      return;
    }
    const pass = lastPassMs === undefined ? '' : ` Last pass ${roughly(agent.now() - lastPassMs)} ago.`;
    out.line(
      troubles.length > 0 ? styled('red', 'Not healthy.') : styled('green', 'Healthy.'),
      `${pass} ${plural(openEntries, 'open entry', 'open entries')}.`,
    );
    for (const trouble of troubles) out.line(styled('red', trouble));
    for (const remark of remarks) out.line(styled('yellow', remark));
    out.line(styled('dim', credentials.map(({ name, state }) => `${name}: ${state.replaceAll('_', ' ')}`).join('; ')));
    if (channels.length > 0) out.line(styled('dim', `You are told by ${channels.join(', ')}.`));
  });
}
