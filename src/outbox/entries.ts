import * as z from 'zod';
import { Answer, AnswerSource, type Entry, EntryBody, EntryStatus, EntryType } from '../core/entry.js';
import { hashOfData } from '../core/hash.js';
import { json, maybe, type Store } from '../store/database.js';

const Row = z
  .object({
    id: z.number(),
    type: EntryType,
    status: EntryStatus,
    taskKey: maybe(z.number()),
    taskId: maybe(z.string()),
    topic: z.string(),
    sinceMs: z.number(),
    closedMs: maybe(z.number()),
    answer: maybe(json(Answer)),
    source: maybe(json(AnswerSource)),
    body: json(EntryBody),
  })
  .transform(({ body, ...entry }): Entry => ({ ...body, ...entry }));

const SELECT = `SELECT entries.id, type, status, task_key AS taskKey, tasks.id AS taskId, topic, since_ms AS sinceMs,
  closed_ms AS closedMs, answer, source, body FROM entries LEFT JOIN tasks ON tasks.key = task_key`;

export interface NewEntry {
  type: EntryType;
  taskKey?: number;
  topic: string;
  body: EntryBody;
}

export function insertEntry(store: Store, { type, taskKey, topic, body }: NewEntry, sinceMs: number): number {
  const sql = "INSERT INTO entries (task_key, type, status, topic, body, since_ms) VALUES (?, ?, 'open', ?, ?, ?)";
  return store.run(sql, taskKey ?? null, type, topic, JSON.stringify(body), sinceMs);
}

export function setEntryStatus(
  store: Store,
  id: number,
  status: EntryStatus,
  nowMs: number,
  { answer, source }: Partial<Pick<Entry, 'answer' | 'source'>> = {},
): void {
  const isLive = status === 'open' || status === 'suspended';
  const [said, by] = [answer, source].map((value) => (value ? JSON.stringify(value) : null));
  const sql = 'UPDATE entries SET status = ?, closed_ms = ?, answer = ?, source = ? WHERE id = ?';
  store.run(sql, status, isLive ? null : nowMs, said ?? null, by ?? null, id);
  // Plans that can no longer be chosen go, or an unanswered recurring task would store its files again at every run.
  if (isLive || status === 'answered') return;
  for (const { planId } of entryById(store, id)?.options ?? [])
    if (planId !== undefined) store.run('DELETE FROM plans WHERE id = ?', planId);
}

export function setLaterRuns(store: Store, id: number, laterRuns: EntryBody['laterRuns']): void {
  store.run(
    "UPDATE entries SET body = json_set(body, '$.laterRuns', json(?)) WHERE id = ?",
    JSON.stringify(laterRuns),
    id,
  );
}

/**
 * Keeps one alert open for as long as its incident lasts, and clears it when `body` is undefined. While `sameness`
 * stays the same it is the same alert, with its words kept current; one that the person has closed stays closed.
 */
export function setAlert(
  store: Store,
  incident: string,
  body: EntryBody | undefined,
  nowMs: number,
  sameness?: string,
): void {
  const ongoing = ongoingAlert(store, incident);
  const topic = body && `${incident}:${sameness ?? hashOfData(body)}`;
  if (ongoing?.topic === topic) {
    if (ongoing)
      store.run('UPDATE entries SET body = ?1 WHERE id = ?2 AND body != ?1', JSON.stringify(body), ongoing.id);
    return;
  }
  store.transaction(() => {
    if (ongoing) setEntryStatus(store, ongoing.id, body ? 'superseded' : 'cleared', nowMs, ongoing);
    if (body && topic) insertEntry(store, { type: 'alert', topic, body }, ongoing?.sinceMs ?? nowMs);
  });
}

export function isIncidentOngoing(store: Store, incident: string): boolean {
  return ongoingAlert(store, incident) !== undefined;
}

export function incidentOf({ topic }: Entry): string {
  return topic.slice(0, topic.lastIndexOf(':'));
}

function ongoingAlert(store: Store, incident: string): Entry | undefined {
  const isAbout = "substr(topic, 1, length(?1)) = ?1 AND NOT instr(substr(topic, length(?1) + 1), ':')";
  const last = store.get(
    Row,
    `${SELECT} WHERE task_key IS NULL AND ${isAbout} ORDER BY entries.id DESC LIMIT 1`,
    `${incident}:`,
  );
  return last?.status === 'open' || last?.status === 'answered' ? last : undefined;
}

export function suspendedEntries(store: Store): Entry[] {
  return store.all(Row, `${SELECT} WHERE status = 'suspended'`);
}

export function entriesSince(store: Store, sinceMs: number): Entry[] {
  return store.all(Row, `${SELECT} WHERE since_ms >= ? ORDER BY entries.id`, sinceMs);
}

export function entryById(store: Store, id: number): Entry | undefined {
  return store.get(Row, `${SELECT} WHERE entries.id = ?`, id);
}

export function openEntries(store: Store): Entry[] {
  return store.all(Row, `${SELECT} WHERE status = 'open' ORDER BY entries.id`);
}

export function countOpenEntries(store: Store): number {
  return (
    store.get(z.object({ count: z.number() }), "SELECT count(*) AS count FROM entries WHERE status = 'open'")?.count ??
    0
  );
}

export function allEntries(store: Store): Entry[] {
  return store.all(Row, `${SELECT} ORDER BY entries.id`);
}

/** Open or suspended. */
export function liveEntries(store: Store, taskKey: number): Entry[] {
  return store.all(
    Row,
    `${SELECT} WHERE task_key = ? AND status IN ('open', 'suspended') ORDER BY entries.id`,
    taskKey,
  );
}

export function lastEntryOfType(store: Store, taskKey: number, type: EntryType): Entry | undefined {
  return store.get(Row, `${SELECT} WHERE task_key = ? AND type = ? ORDER BY entries.id DESC LIMIT 1`, taskKey, type);
}

/** What the person changed in the task's latest edited drafts, oldest first. */
export function latestEdits(store: Store, taskKey: number, most: number): string[] {
  const sql = `${SELECT} WHERE task_key = ? AND body ->> 'edit' IS NOT NULL ORDER BY entries.id DESC LIMIT ?`;
  return store
    .all(Row, sql, taskKey, most)
    .flatMap(({ edit }) => edit?.difference ?? [])
    .reverse();
}

/** The entry itself while it is open, or the one that has taken its place. */
export function standingFor(store: Store, id: number): Entry | undefined {
  const entry = entryById(store, id);
  if (entry?.status === 'open') return entry;
  if (!entry || entry.status === 'answered' || entry.taskKey === undefined) return undefined;
  const isReport = ({ type }: Entry): boolean => type === 'report';
  return openEntries(store).findLast(
    (each) => each.taskKey === entry.taskKey && each.id > id && isReport(each) === isReport(entry),
  );
}
