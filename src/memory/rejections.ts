// What the person has turned down or taken back, to be read before anything like it is tried again.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { hashOfData } from '../core/hash.js';
import { printable } from '../core/words.js';
import type { Plan } from '../effects/plan.js';
import type { Home } from '../home/paths.js';
import { json, type Store } from '../store/database.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { areSimilar, tellingWords } from './similarity.js';

const Rejection = z.object({
  id: z.number(),
  atMs: z.number(),
  task: z.string(),
  attempt: z.string(),
  reason: z.string(),
  lesson: z.string(),
  plans: json(z.array(z.string())),
});
export type Rejection = z.infer<typeof Rejection>;

const SELECT = 'SELECT id, at_ms AS atMs, task, attempt, reason, lesson, plans FROM rejections';

export function recordRejection(
  store: Store,
  { atMs, task, attempt, reason, lesson }: Omit<Rejection, 'id' | 'plans'>,
  plans: readonly Plan[],
): void {
  const sql = 'INSERT INTO rejections (at_ms, task, attempt, reason, lesson, plans) VALUES (?, ?, ?, ?, ?, ?)';
  const id = store.run(
    sql,
    atMs,
    task,
    attempt,
    reason,
    lesson,
    JSON.stringify(plans.filter(({ effects }) => effects.length > 0).map(essenceOf)),
  );
  store.run('INSERT INTO rejection_words (rowid, words) VALUES (?, ?)', id, tellingWords(task).join(' '));
}

/** Oldest first. The index finds those that share a word, and the measure keeps those that share enough. */
export function similarRejections(store: Store, task: string): Rejection[] {
  const query = tellingWords(task)
    .map((word) => `"${word}"`)
    .join(' OR ');
  const sql = `${SELECT} WHERE id IN (SELECT rowid FROM rejection_words WHERE rejection_words MATCH ?) ORDER BY id`;
  return query ? store.all(Rejection, sql, query).filter((rejection) => areSimilar(task, rejection.task)) : [];
}

/** The latest rejection of this very plan, under whatever wording. */
export function rejectionOfPlan(store: Store, plan: Plan, afterId: number): Rejection | undefined {
  if (plan.effects.length === 0 || lastRejectionId(store) <= afterId) return undefined;
  return store.get(
    Rejection,
    `${SELECT} WHERE id > ? AND instr(plans, ?) ORDER BY id DESC LIMIT 1`,
    afterId,
    essenceOf(plan),
  );
}

export function lastRejectionId(store: Store): number {
  return store.get(z.object({ id: z.number() }), 'SELECT ifnull(max(id), 0) AS id FROM rejections')?.id ?? 0;
}

/** state/rejections.md: a block each, with one line for each field, for grep. */
export function publishRejections(home: Home, store: Store): void {
  const path = join(home.stateDir, 'rejections.md');
  const last = lastRejectionId(store);
  if (last === 0 || (readMeta(store, 'publishedRejection') === last && existsSync(path))) return;
  const blocks = store.all(Rejection, `${SELECT} ORDER BY id`).map(({ id, atMs, task, attempt, reason, lesson }) => {
    const fields = Object.entries({ task, attempt, reason, lesson }).map(
      ([name, text]) => `    ${name}: ${printable(text)}\n`,
    );
    return `## ${id}, ${new Date(atMs).toISOString()}\n\n${fields.join('')}`;
  });
  writeFileAtomic.sync(path, ['# Rejections\n', ...blocks].join('\n'));
  writeMeta(store, 'publishedRejection', last);
}

/** What a plan does, without what differs between two makings of it: a branch's name and time, a file's ctime. */
function essenceOf({ effects }: Plan): string {
  const incidental = ['name', 'message', 'atMs', 'ctimeMs', 'keeps', 'key'];
  const text = JSON.stringify(effects, (key, value) =>
    incidental.includes(key) ? undefined : key === 'mtimeMs' ? Math.round(value / 1000) : value,
  );
  // Stored plans come back with their fields in another order.
  return hashOfData(
    JSON.parse(text, (_key, value) =>
      value?.constructor === Object ? Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)) : value,
    ),
  );
}
