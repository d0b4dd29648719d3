import * as z from 'zod';
import { Assessment, Reading } from '../core/assessment.js';
import { Exchange, type Task, TaskStatus } from '../core/task.js';
import { json, maybe, type Store } from './database.js';

const Remembered = z.object({
  reading: Reading,
  explicitScope: z.boolean(),
  /** The person gave this answer to this task, so a newer rule does not change it. */
  isOwn: z.boolean().optional(),
});

/** What the last run could not do, where that is no news. */
const KnownShortfalls = z.object({
  /** The person has said that these are fine. */
  accepted: z.array(z.string()),
  /** The others, which an "ok" would accept. */
  open: z.array(z.string()),
  /** For each file that another program was writing: when that was first seen. */
  inUseSinceMs: z.record(z.string(), z.number()),
});
export type KnownShortfalls = z.infer<typeof KnownShortfalls>;

const TaskRecord = z.object({
  /** Stays the same when the task gains or loses an `id`. */
  key: z.number(),
  id: z.string(),
  signature: z.string(),
  text: z.string(),
  status: TaskStatus,
  /** Due at the next pass, whatever its schedule says. */
  dueNow: z.number().transform(Boolean),
  seenMs: z.number(),
  /** When it last took a slot of its schedule. */
  slotMs: maybe(z.number()),
  /** Since when it has been missing from the queue. */
  absentMs: maybe(z.number()),
  /** The person's free-text answers, oldest first. */
  answers: json(z.array(Exchange)),
  /** While the model can't be reached: which key and model were last tried, and any assessment already paid for. */
  backoff: maybe(
    json(
      z.object({ untilMs: z.number(), failures: z.number(), account: z.string(), assessment: Assessment.optional() }),
    ),
  ),
  /** Rejections up to this id no longer count against the task. */
  lastRejectionSeen: z.number(),
  /** The reading that later runs keep to. */
  remembered: maybe(json(Remembered)),
  /** It had a schedule when it was last in the queue. */
  recurs: z.number().transform(Boolean),
  shortfalls: maybe(json(KnownShortfalls)),
});
export type TaskRecord = z.infer<typeof TaskRecord>;

const SELECT = `SELECT key, id, signature, text, standing AS status, again AS dueNow, seen_ms AS seenMs, slot_ms AS slotMs,
  absent_ms AS absentMs, answers, heard AS lastRejectionSeen, backoff, remembered, recurs, shortfalls FROM tasks`;

export function allTasks(store: Store): TaskRecord[] {
  return store.all(TaskRecord, `${SELECT} ORDER BY key`);
}

export function taskByKey(store: Store, key: number): TaskRecord {
  const record = store.get(TaskRecord, `${SELECT} WHERE key = ?`, key);
  if (!record) throw new Error(`Task ${key} is not in the database`);
  return record;
}

export function insertTask(store: Store, { id, signature, text, every }: Task, nowMs: number): TaskRecord {
  const sql = 'INSERT INTO tasks (id, signature, text, seen_ms, recurs) VALUES (?, ?, ?, ?, ?)';
  return taskByKey(store, store.run(sql, id, signature, text, nowMs, Number(every !== undefined)));
}

export function updateTask(store: Store, key: number, changes: Partial<Omit<TaskRecord, 'key'>>): TaskRecord {
  return store.transaction(() => {
    const task = { ...taskByKey(store, key), ...changes };
    store.run(
      `UPDATE tasks SET id = ?, signature = ?, text = ?, standing = ?, again = ?, seen_ms = ?, slot_ms = ?,
        absent_ms = ?, answers = ?, heard = ?, backoff = ?, remembered = ?, recurs = ?, shortfalls = ? WHERE key = ?`,
      task.id,
      task.signature,
      task.text,
      task.status,
      Number(task.dueNow),
      task.seenMs,
      task.slotMs ?? null,
      task.absentMs ?? null,
      JSON.stringify(task.answers),
      task.lastRejectionSeen,
      task.backoff ? JSON.stringify(task.backoff) : null,
      task.remembered ? JSON.stringify(task.remembered) : null,
      Number(task.recurs),
      task.shortfalls ? JSON.stringify(task.shortfalls) : null,
      key,
    );
    return task;
  });
}

export function taskById(store: Store, id: string): TaskRecord | undefined {
  return store.get(TaskRecord, `${SELECT} WHERE id = ?`, id);
}
