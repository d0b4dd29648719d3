// What a recurring task has to tell. It says only what is new, so one report does not make an earlier one needless.

import type { EntryBody } from '../../core/entry.js';
import { hashOfData } from '../../core/hash.js';
import type { TaskRecord } from '../../core/task-record.js';
import type { Plan } from '../../effects/plan.js';
import { liveEntries } from '../../outbox/entries.js';
import type { RunBody } from '../../store/runs.js';
import type { Agent } from '../agent.js';
import { openEntry } from '../transition.js';

/** Older ones stay in the log. */
const MOST_OPEN_REPORTS = 20;

/** Returns the entry, if the plan has news. */
export function raiseNews(
  agent: Agent,
  record: TaskRecord,
  plan: Plan,
  words: Partial<EntryBody> = {},
): number | undefined {
  if (!plan.news) return undefined;
  const [reason, ...rest] = plan.news.lines;
  const details = [...rest, ...(plan.routineWas ? plan.notes : [])];
  const claims = words.claims ?? (plan.claims?.length ? plan.claims : undefined);
  const body = {
    task: record.text,
    ...words,
    reason,
    details: details.length > 0 ? details : undefined,
    claims,
    urgent: plan.news.urgent,
    options: [],
  };
  const topic = hashOfData(body);
  const last = liveEntries(agent.store, record.key).findLast(({ type }) => type === 'report');
  return last?.topic === topic
    ? last.id
    : openEntry(agent, { type: 'report', taskKey: record.key, topic, body }, MOST_OPEN_REPORTS);
}

/** While its plan waits, the news is told in the question. */
export function besideQuestion(
  plan: Plan | undefined,
  details: readonly string[] = [],
): Pick<EntryBody, 'details' | 'urgent'> {
  if (!plan?.news) return {};
  const lines = [...plan.news.lines, ...details];
  return { details: lines.length > 0 ? lines : undefined, urgent: plan.news.urgent };
}

export function routinePart({ reading, routineWas }: Plan): RunBody['routine'] {
  return reading.routine && (routineWas ?? 'ran');
}
