// What a run could not do: what is news, what the person has accepted, and what only has to wait.
import type { Shortfall } from '../../core/shortfall.js';
import type { KnownShortfalls, TaskRecord } from '../../core/task-record.js';
import { DAY_MS } from '../../core/time.js';
import { plural } from '../../core/words.js';
import type { Plan } from '../../effects/plan.js';

export interface Sorted {
  /** All but the accepted ones. With any, the run is not done. */
  problems: string[];
  /** Those that the person has to hear of. */
  news: Shortfall[];
  notes: string[];
  /** To be stored with the task. */
  known: KnownShortfalls | undefined;
  /** A one-off chore has no next run of its own, so it stays due while a file is being written. */
  staysDue: boolean;
}

/** A file that is written for longer, such as a live log, is not going to be finished. A daily run may come early. */
const IN_USE_PATIENCE_MS = 0.9 * DAY_MS;

export function sortShortfalls(
  record: TaskRecord,
  { reading }: Plan,
  all: readonly Shortfall[],
  nowMs: number,
): Sorted {
  const keyOf = ({ sentence, file }: Shortfall): string => (file ? `${sentence} [${file}]` : sentence);
  const wereAccepted = new Set(record.shortfalls?.accepted);
  const isAccepted = (each: Shortfall): boolean => wereAccepted.has(keyOf(each)) || wereAccepted.has(each.sentence);
  const [accepted, open] = [all.filter(isAccepted), all.filter((each) => !isAccepted(each))];
  // Only a chore can be tried again for nothing.
  const mayWait = reading.recipe !== undefined && (record.recurs || !reading.fromModel);
  const waiting = mayWait ? open.filter(({ cause }) => cause === 'in use') : [];
  const inUseSinceMs = Object.fromEntries(
    waiting.map(({ sentence }) => [sentence, record.shortfalls?.inUseSinceMs[sentence] ?? nowMs]),
  );
  const news = open.filter(({ sentence }) => nowMs - (inUseSinceMs[sentence] ?? -Infinity) > IN_USE_PATIENCE_MS);
  const onlyWaits = open.length > 0 && open.length === waiting.length;
  return {
    problems: open.map(({ sentence }) => sentence),
    news,
    notes: [
      ...(onlyWaits ? [`What is being written waits for the next ${record.recurs ? 'run' : 'pass'}.`] : []),
      ...accepted
        .slice(0, 1)
        .map(({ sentence }) => `${plural(accepted.length, 'thing')} left as you accepted, such as: ${sentence}`),
    ],
    known: all.length > 0 ? { accepted: accepted.map(keyOf), open: open.map(keyOf), inUseSinceMs } : undefined,
    staysDue: onlyWaits && !record.recurs,
  };
}
