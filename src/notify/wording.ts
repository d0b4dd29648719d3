import { detailsOf, type Entry, wouldSend } from '../core/entry.js';
import { ENTRY_LABELS } from '../core/labels.js';
import { roughly } from '../core/time.js';
import { shellWord } from '../core/words.js';
import { type Home, isUsualHome } from '../home/paths.js';
import { nextCommand } from '../outbox/view.js';
import { type Message, subjectOf, textOf } from './message.js';

const MOST_DETAILS = 3;
const MOST_REPORTED = 40;

/** A command for someone who may be in any folder when they read it. */
export function commandFor(home: Home, command: string): string {
  return isUsualHome(home) ? command : `${command} --home ${shellWord(home.dir)}`;
}

/** Its conclusion, for a title. */
export function headlineOf({ type, task = '', reason, claims: [claim] = [], options: [option] }: Entry): string {
  if (type !== 'report')
    return `${ENTRY_LABELS[type][0]}: ${task}${type === 'approval_needed' && option?.consequence ? ` (${option.consequence})` : ''}`;
  const found = claim && (claim.status === 'verified' ? claim.text : `[unverified] ${claim.text}`);
  return reason ?? (option?.consequence ? `${option.consequence}: ${task}` : (found ?? task));
}

/** What an entry says, without its task or command. */
export function gistOf(entry: Entry, most = MOST_DETAILS): string[] {
  const findings =
    entry.type === 'report' || entry.type === 'blocked'
      ? (entry.claims ?? []).map(({ text, status }) => (status === 'verified' ? text : `[unverified] ${text}`))
      : [];
  const options = entry.options
    .filter(
      ({ consequence, reading, grant }) =>
        consequence || grant || entry.type === 'clarification_needed' || (reading && entry.type !== 'report'),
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
  const more = details.length > most ? [`and ${details.length - most} more`] : [];
  const said = [entry.reason, ...details.slice(0, most), ...more];
  const lines =
    entry.type === 'report'
      ? [...said, ...options, entry.ambiguity]
      : [entry.ambiguity, ...said, entry.fix, ...options];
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

/** For an entry that has a message to itself. `lead` says why it comes. */
export function entryMessage(home: Home, entry: Entry, lead?: string): Message {
  const command = entry.type === 'report' ? `demur show ${entry.id}` : commandFromAfar(entry);
  const lines = [
    ...(lead ? [lead] : []),
    ...gistOf(entry, MOST_REPORTED),
    '',
    `#${entry.id} ${entry.task}`,
    commandFor(home, command),
  ];
  return { subject: subjectOf(headlineOf(entry)), text: textOf(lines), urgent: false, entryId: entry.id };
}
