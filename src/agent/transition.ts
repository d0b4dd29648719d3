// The one writer of a task's state and of its entries' status. What they become is core/lifecycle.ts's to say.

import { type Answer, type AnswerSource, asksIfItHappened, type Entry, type EntryBody } from '../core/entry.js';
import { hashOfData } from '../core/hash.js';
import { next, nextOfEntry, type TaskEvent } from '../core/lifecycle.js';
import type { Task } from '../core/task.js';
import type { TaskRecord } from '../core/task-record.js';
import { insertEntry, liveEntries, type NewEntry, setAlert, setEntryStatus } from '../outbox/entries.js';
import { insertTask, saveTask, taskByKey } from '../store/tasks.js';
import type { Agent } from './agent.js';

type Writing = Pick<Agent, 'store' | 'now'>;

export function admitTask({ store, now }: Writing, task: Task): TaskRecord {
  return insertTask(store, task, now());
}

export function transition(agent: Writing, key: number, event: TaskEvent): TaskRecord {
  const { store } = agent;
  return store.transaction(() => {
    const before = taskByKey(store, key);
    const after = next(before, event);
    if (JSON.stringify(after) !== JSON.stringify(before)) saveTask(store, after);
    for (const entry of liveEntries(store, key)) {
      const status = nextOfEntry(entry, before, event);
      if (status === entry.status) continue;
      if (asksIfItHappened(entry) && (status === 'withdrawn' || status === 'suspended'))
        alertOfUnknown(agent, entry, String(entry.id));
      const reply = event.type === 'answered' ? event : { answer: { text: 'undo' } };
      setEntryStatus(store, entry.id, status, agent.now(), status === 'answered' ? reply : undefined);
    }
    return after;
  });
}

/** A task has at `most` so many open entries of each type. The new one supersedes the oldest, and inherits its age. */
export function openEntry({ store, now }: Writing, entry: NewEntry & { taskKey: number }, most = 1): number {
  const earlier = liveEntries(store, entry.taskKey)
    .filter(({ type, outlivesRuns }) => type === entry.type && !outlivesRuns)
    // The rest of an earlier run is no replacement for a plan that the person has edited.
    .filter(({ edit }) => !(edit && entry.body.outlivesRuns))
    .reverse()
    .slice(most - 1);
  for (const { id } of earlier) setEntryStatus(store, id, 'superseded', now());
  const sinceMs = entry.type === 'report' ? now() : Math.min(now(), ...earlier.map((each) => each.sinceMs));
  return insertEntry(store, entry, sinceMs);
}

/** The new entry supersedes this one alone, and inherits its age. */
export function replaceEntry({ store, now }: Writing, { id, type, taskKey, sinceMs }: Entry, body: EntryBody): number {
  setEntryStatus(store, id, 'superseded', now());
  return insertEntry(store, { type, taskKey, topic: hashOfData(body), body }, sinceMs);
}

/** An alert belongs to no task. */
export function closeAlert({ store, now }: Writing, { id }: Entry, answer: Answer, source: AnswerSource): void {
  setEntryStatus(store, id, 'answered', now(), { answer, source });
}

/** The question goes when its task is edited or removed. That something may have gone out must not go with it. */
export function alertOfUnknown(
  { store, now }: Writing,
  { task, ambiguity }: Pick<EntryBody, 'task' | 'ambiguity'>,
  key: string,
): void {
  const fix = 'Its task has been edited or removed since. Look at the other side before you let it go again.';
  setAlert(store, `unknown:${key}`, { reason: `In "${task}", ${ambiguity}`, fix, options: [] }, now());
}
