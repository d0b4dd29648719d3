import { detailsOf, type Entry, wouldSend } from '../core/entry.js';
import { describeClaim } from '../core/evidence.js';
import { roughly } from '../core/time.js';
import { shellWord } from '../core/words.js';
import { type Home, isUsualHome } from '../home/paths.js';
import { nextCommand } from '../outbox/view.js';

const MOST_DETAILS = 3;

/** A command for someone who may be in any folder when they read it. */
export function commandFor(home: Home, command: string): string {
  return isUsualHome(home) ? command : `${command} --home ${shellWord(home.dir)}`;
}

/** What an entry says, without its task or command. */
export function gistOf(entry: Entry): string[] {
  const findings = entry.type === 'report' || entry.type === 'blocked' ? (entry.claims ?? []).map(describeClaim) : [];
  const options = entry.options
    .filter(
      ({ consequence, reading }) =>
        consequence || entry.type === 'clarification_needed' || (reading && entry.type !== 'report'),
    )
    .map(({ key, text, consequence, recommended }) => {
      const mark =
        recommended && entry.options.length > 1 && entry.type !== 'report'
          ? entry.type === 'assumption_made'
            ? ' (applied)'
            : ' (recommended)'
          : '';
      return `${key}: ${text}${consequence ? `, ${consequence}` : ''}${mark}`;
    });
  const details = [...(detailsOf(entry) ?? []), ...findings];
  const more = details.length > MOST_DETAILS ? [`and ${details.length - MOST_DETAILS} more`] : [];
  const lines = [entry.ambiguity, entry.reason, ...details.slice(0, MOST_DETAILS), ...more, entry.fix, ...options];
  return [...new Set(lines.filter((line): line is string => Boolean(line)))];
}

/** A message has no room for all that would go out, so it does not invite a yes to that. */
export function commandFromAfar(entry: Entry): string {
  return wouldSend(entry) ? `demur show ${entry.id}` : nextCommand(entry);
}

export function entryLines(home: Home, entry: Entry, nowMs: number): string[] {
  const age = nowMs - entry.sinceMs >= 3_600_000 ? ` (waiting ${roughly(nowMs - entry.sinceMs)})` : '';
  const command = entry.type === 'report' ? `demur show ${entry.id}` : commandFromAfar(entry);
  return [
    `#${entry.id} ${entry.task ?? 'demur'}${age}`,
    ...[...gistOf(entry), commandFor(home, command)].map((line) => `  ${line}`),
    '',
  ];
}
