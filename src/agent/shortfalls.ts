// What a run could not do: what is news, what the person has accepted, and what only has to wait.
import { DAY_MS } from '../core/time.js';
import { plural } from '../core/words.js';
import type { Plan } from '../effects/plan.js';
import { IN_USE } from '../effects/writers.js';
import type { KnownShortfalls, TaskRecord } from '../store/tasks.js';

export interface Sorted {
  /** All but the accepted ones. With any, the run is not done. */
  problems: string[];
  /** Those that the person has to hear of. */
  news: string[];
  notes: string[];
  /** To be stored with the task. */
  known: KnownShortfalls | undefined;
  /** A one-off chore has no next run of its own, so it stays due while a file is being written. */
  staysDue: boolean;
}

/** A file that is written for longer, such as a live log, is not going to be finished. A daily run may come early. */
const IN_USE_PATIENCE_MS = 0.9 * DAY_MS;

export function sortShortfalls(record: TaskRecord, { reading }: Plan, all: readonly string[], nowMs: number): Sorted {
  const wereAccepted = new Set(record.shortfalls?.accepted);
  const accepted = all.filter((problem) => wereAccepted.has(problem));
  const problems = all.filter((problem) => !wereAccepted.has(problem));
  // Only a chore can be tried again for nothing.
  const mayWait = reading.recipe !== undefined && (record.recurs || !reading.fromModel);
  const inUseSinceMs = Object.fromEntries(
    problems
      .filter((problem) => mayWait && problem.endsWith(IN_USE))
      .map((problem) => [problem, record.shortfalls?.inUseSinceMs[problem] ?? nowMs]),
  );
  const news = problems.filter((problem) => nowMs - (inUseSinceMs[problem] ?? -Infinity) > IN_USE_PATIENCE_MS);
  const onlyWaits = problems.length > 0 && news.length === 0;
  return {
    problems,
    news,
    notes: [
      ...(onlyWaits ? [`What is being written waits for the next ${record.recurs ? 'run' : 'pass'}.`] : []),
      ...(accepted.length > 0
        ? [`${plural(accepted.length, 'thing')} left as you accepted, such as: ${accepted[0]}`]
        : []),
    ],
    known: all.length > 0 ? { accepted, inUseSinceMs } : undefined,
    staysDue: onlyWaits && !record.recurs,
  };
}
