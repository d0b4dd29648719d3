// Keeps state/ from growing without bound. It runs once a day, under the pass lock, so nothing is being staged.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import { DAY_MS } from '../../core/time.js';
import { inspect } from '../../effects/fingerprint.js';
import { HAS_LEFT, WAS_EFFECTIVE } from '../../effects/journal.js';
import { removeTree } from '../../effects/place.js';
import { removeAbandonedStages } from '../../sandbox/stage.js';
import { takeLock } from '../../store/locks.js';
import type { Agent } from '../agent.js';

const UNDO_DAYS = 90;
const HISTORY_DAYS = 730;
/** A file this young may belong to a command that is still running, such as a dry run. */
const FRESH_MS = 3_600_000;

const Id = z.object({ id: z.number() }).transform(({ id }) => id);

const IS_LIVE = "status IN ('open', 'suspended')";

/** Each picks rows of the journal that stay however old they are. ?2 is the start of the history that is kept. */
const JOBS_THAT_STAY = [
  "phase IN ('queued', 'applying') OR undo_run_id IS NOT NULL OR kept_until_ms IS NOT NULL",
  // A guess that is still open is undone together with the later runs that kept to it.
  `${WAS_EFFECTIVE} AND EXISTS (SELECT 1 FROM entries WHERE task_key = runs.task_key AND ${IS_LIVE} AND entries.body ->> 'runId' <= run_id)`,
  `run_id IN (SELECT entries.body ->> 'runId' FROM entries WHERE ${IS_LIVE})`,
  // The last change of a task that is still queued.
  `run_id IN (SELECT max(run_id) FROM journal JOIN runs ON runs.id = run_id JOIN tasks ON key = task_key
    WHERE absent_ms IS NULL AND ${WAS_EFFECTIVE} GROUP BY task_key)`,
  // What went out, so that a repeat is warned of.
  `at_ms >= ?2 AND EXISTS (SELECT 1 FROM steps WHERE steps.run_id = journal.run_id AND ${HAS_LEFT})`,
];

const OLD_JOBS = `SELECT run_id AS id FROM journal JOIN runs ON runs.id = run_id
  WHERE at_ms < ?1 AND (${JOBS_THAT_STAY.map((test) => `(${test})`).join(' OR ')}) IS NOT TRUE`;

const NEEDED_PLANS = `SELECT plan_id FROM journal UNION SELECT value ->> 'planId' FROM entries, json_each(body, '$.options')
  WHERE (${IS_LIVE} OR status = 'answered' AND closed_ms >= ?) AND value ->> 'planId' IS NOT NULL`;

const OLD_RUNS = `SELECT id FROM runs WHERE at_ms < ? AND id NOT IN (SELECT max(id) FROM runs GROUP BY task_key)
  AND id NOT IN (SELECT run_id FROM journal UNION SELECT undo_run_id FROM journal WHERE undo_run_id IS NOT NULL)`;

/** Those that a later run replaced before anyone answered, as a recurring report does each time. */
const OLD_ENTRIES = `SELECT id FROM entries WHERE status = 'superseded' AND answer IS NULL AND closed_ms < ?
  AND NOT EXISTS (SELECT 1 FROM runs WHERE entry_id = entries.id)`;

export async function prune(agent: Agent): Promise<void> {
  const release = await takeLock(agent.home, 'applier', 0);
  if (!release) return;
  try {
    const undoableMs = agent.now() - Math.max(UNDO_DAYS, agent.settings.keepDays) * DAY_MS;
    pruneRecords(agent, undoableMs);
    pruneFiles(agent, undoableMs);
  } finally {
    release();
  }
}

function pruneRecords({ store, now }: Agent, undoableMs: number): void {
  const rememberedMs = Math.min(undoableMs, now() - HISTORY_DAYS * DAY_MS);
  store.transaction(() => {
    for (const id of store.all(Id, OLD_JOBS, undoableMs, rememberedMs))
      for (const table of ['moves', 'steps', 'journal']) store.run(`DELETE FROM ${table} WHERE run_id = ?`, id);
    store.run(`DELETE FROM plans WHERE id NOT IN (${NEEDED_PLANS})`, undoableMs);
    store.run(`DELETE FROM spend WHERE run_id IN (${OLD_RUNS})`, rememberedMs);
    store.run(`DELETE FROM runs WHERE id IN (${OLD_RUNS})`, rememberedMs);
    store.run(`DELETE FROM threads WHERE entry_id IN (${OLD_ENTRIES})`, rememberedMs);
    store.run(`DELETE FROM entries WHERE id IN (${OLD_ENTRIES})`, rememberedMs);
    store.run('DELETE FROM gaps WHERE until_ms < ?', rememberedMs);
  });
}

function pruneFiles({ home, store, log }: Agent, undoableMs: number): void {
  const sweep = (folder: string, isDue: (name: string) => boolean): void => {
    for (const path of (existsSync(folder) ? readdirSync(folder).filter(isDue) : []).map((name) =>
      join(folder, name),
    )) {
      try {
        if (Date.now() - (inspect(path)?.mtimeMs ?? Infinity) > FRESH_MS) removeTree(path);
      } catch (error) {
        log.warn({ path }, `could not be pruned: ${errorWords(error)}`);
      }
    }
  };
  // Any hash that a plan mentions counts, so that no new kind of effect can lose its contents by being forgotten here.
  const needed = new Set<string>();
  for (const id of existsSync(home.contentsDir) ? store.all(Id, 'SELECT id FROM plans') : []) {
    const body = store.get(z.object({ body: z.string() }), 'SELECT body FROM plans WHERE id = ?', id)?.body ?? '';
    for (const [hash] of body.matchAll(/(?<=")[0-9a-f]{64}(?=")/g)) needed.add(hash);
  }
  sweep(home.contentsDir, (name) => !needed.has(name));
  const recent = new Set(store.all(Id, 'SELECT id FROM runs WHERE at_ms >= ?', undoableMs));
  sweep(home.runsDir, (name) => /^\d+$/.test(name) && !recent.has(Number(name)));
  // What write-file-atomic had half-written when its process was killed.
  for (const folder of [home.stateDir, home.outboxDir])
    sweep(folder, (name) =>
      /^(outbox|heartbeat|rejections|\w+\.schema|last-good-demur)\.(json|md|yaml)\.\d+$/.test(name),
    );
  removeAbandonedStages(home);
}
