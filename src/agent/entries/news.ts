// What a recurring task has to tell. It says only what is new, so one report does not make an earlier one needless.

import type { EntryBody } from '../../core/entry.js';
import { hashOfData } from '../../core/hash.js';
import type { TaskRecord } from '../../core/task-record.js';
import type { Plan } from '../../effects/plan.js';
import { lastEntryOfType } from '../../outbox/entries.js';
import type { RunBody } from '../../store/runs.js';
import { memoryOf } from '../../store/task-memory.js';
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
  const last = lastEntryOfType(agent.store, record.key, 'report');
  // The same words are a new incident if the routine has moved on since it last said them.
  const topic = hashOfData([body, plan.reading.routine && memoryOf(agent.store, record.key).routine?.sinceMs]);
  const isRepeat = last?.topic === topic && (last.status === 'open' || record.status === 'waiting');
  if (isRepeat) return last.id;
  return openEntry(agent, { type: 'report', taskKey: record.key, topic, body }, MOST_OPEN_REPORTS);
}

export function routinePart({ reading, routineWas }: Plan): RunBody['routine'] {
  return reading.routine && (routineWas ?? 'ran');
}
