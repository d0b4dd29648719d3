// Matches the queue's lines with the tasks that demur remembers.

import { isError } from '../../core/problem.js';
import { isFinished, type Task } from '../../core/task.js';
import { DAY_MS, localDay } from '../../core/time.js';
import { removePermissions } from '../../memory/rules.js';
import { closeTaskEntries, setSuspended } from '../../outbox/entries.js';
import type { QueueFile } from '../../queue/file.js';
import { forgetSpared } from '../../store/left-alone.js';
import { forgetMovesOfTask } from '../../store/moves.js';
import { allTasks, insertTask, type TaskRecord, updateTask } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { alertOfUnknown, unknownOutcomeOf } from '../entries/follow-up.js';

/** A line of the queue, with its history. */
export interface Queued {
  task: Task;
  record: TaskRecord;
}

export function syncQueue(agent: Agent, queue: QueueFile = agent.readQueue()): Queued[] {
  const { store } = agent;
  return store.transaction(() => {
    const records = allTasks(store);
    const byId = new Map(records.map((record) => [record.id, record]));
    const listed = new Set(queue.tasks.map(({ id }) => id));
    // A line that gained, lost or changed its id is still the same task.
    const unlisted = new Map(records.filter(({ id }) => !listed.has(id)).map((record) => [record.signature, record]));

    const queued = queue.tasks.map((task) => {
      const namesake = byId.get(task.id);
      const known = namesake?.signature === task.signature ? namesake : (unlisted.get(task.signature) ?? namesake);
      if (known !== namesake) unlisted.delete(task.signature);
      if (namesake && known !== namesake) updateTask(store, namesake.key, { id: `${namesake.id}~${namesake.key}` });
      return { task, record: known ? refresh(agent, task, known, queue) : insertTask(store, task, agent.now()) };
    });

    // While an item can't be read, any task that seems to be missing may be that item.
    if (queue.problems.some(isError)) return queued;
    const present = new Set(queued.map(({ record }) => record.key));
    for (const { key } of records.filter((record) => !present.has(record.key) && record.absentMs === undefined)) {
      updateTask(store, key, { absentMs: agent.now() });
      keepUnknownInSight(agent, key);
      setSuspended(store, key, true);
    }
    return queued;
  });
}

export function isExpired(agent: Agent, { expires }: Task): boolean {
  return expires !== undefined && localDay(agent.now(), agent.settings.timezone) > expires;
}

/** Forgets what was asked, answered, permitted and taken back. The history stays. */
export function startAfresh(agent: Agent, task: Task, key: number): TaskRecord {
  keepUnknownInSight(agent, key);
  closeTaskEntries(agent.store, key, 'withdrawn', agent.now());
  forgetSpared(agent.store, key);
  forgetMovesOfTask(agent.store, key);
  removePermissions(agent.store, key);
  const { id, signature, text } = task;
  const blank = {
    dueNow: false,
    slotMs: undefined,
    absentMs: undefined,
    answers: [],
    backoff: undefined,
    remembered: undefined,
    shortfalls: undefined,
    recurs: task.every !== undefined,
  };
  return updateTask(agent.store, key, { ...blank, id, signature, text, status: 'new', seenMs: agent.now() });
}

function refresh(agent: Agent, task: Task, record: TaskRecord, queue: QueueFile): TaskRecord {
  const { key, absentMs } = record;
  // The file's own time says when the line came back. A machine that slept through it must not count the sleep.
  const wasLongGone = absentMs !== undefined && Math.min(agent.now(), queue.modifiedMs) - absentMs > DAY_MS;
  const isRetyped = wasLongGone && isFinished(record.status) && !task.every;
  if (record.signature !== task.signature || isRetyped) return startAfresh(agent, task, key);

  if (wasLongGone) removePermissions(agent.store, key);
  if (absentMs !== undefined) setSuspended(agent.store, key, false);
  const isWithdrawn = isExpired(agent, task) && (record.status === 'waiting' || record.status === 'failed');
  // It is due again if the date is ever put back.
  const current = isWithdrawn ? updateTask(agent.store, key, { status: 'deferred', dueNow: true }) : record;
  if (isExpired(agent, task)) {
    keepUnknownInSight(agent, key);
    closeTaskEntries(agent.store, key, 'withdrawn', agent.now(), [
      'clarification_needed',
      'approval_needed',
      'blocked',
    ]);
  }
  const recurs = task.every !== undefined;
  const isCurrent = absentMs === undefined && record.id === task.id && record.recurs === recurs;
  return isCurrent ? current : updateTask(agent.store, key, { id: task.id, absentMs: undefined, recurs });
}

function keepUnknownInSight(agent: Agent, key: number): void {
  const entry = unknownOutcomeOf(agent, key);
  if (entry) alertOfUnknown(agent, entry, String(entry.id));
}
