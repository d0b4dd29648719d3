// A plan enters the journal, whole and synced, before its first effect. Steps are recorded in batches, so after a
// crash the disk is the truth about any step that has no record.

import * as z from 'zod';
import { json, maybe, type Store } from '../store/database.js';
import { HAS_LEFT, WAS_EFFECTIVE } from '../store/step-conditions.js';
import { FolderState } from './folders.js';
import { Receipt } from './kind.js';
import { Effect } from './registry.js';

const Intent = z.object({
  /** The signature of the queue line that the plan was made for. */
  signature: z.string(),
  /** The person chose this plan. Otherwise the gate let it through. */
  approved: z.boolean(),
  /** The standing permission that the gate let it through on. */
  permission: z.number().optional(),
  /** The gate let it through on the task's `preapproved`. */
  isPreapproved: z.boolean().optional(),
  /** Effects that the person struck out, counted from 1. */
  except: z.array(z.number()),
  /** For how long what it deletes is kept. */
  keepDays: z.number(),
  /** When its premises were last found to hold. */
  checkedMs: z.number().optional(),
  /** Since when one of them has been unreadable. */
  unreadSinceMs: z.number().optional(),
});
export type Intent = z.infer<typeof Intent>;

const Job = z.object({
  runId: z.number(),
  planId: z.number(),
  phase: z.enum(['queued', 'applying', 'applied', 'undone', 'dropped']),
  intent: json(Intent),
  folders: json(z.array(FolderState)),
  /** Until when any files that it deleted are kept. It is cleared once that is over. */
  keptUntilMs: maybe(z.number()),
  /** Set from when an undo is asked for until it has finished: the run that will report it. */
  undoRunId: maybe(z.number()),
});
/** One plan's way through the journal. */
export type Job = z.infer<typeof Job>;

const StepResult = z.discriminatedUnion('state', [
  /** `spared` says why the last undo left it in place. */
  z.object({ state: z.literal('done'), receipt: Receipt, spared: z.string().optional() }),
  /** Of an outward effect. `unknown`: it may have happened. `differs`: it happened, and did not read back as expected. */
  z.object({ state: z.enum(['skipped', 'failed', 'unknown', 'differs']), reason: z.string() }),
  /** An outward effect is about to go; or, with `said`, has gone and is being read back. */
  z.object({ state: z.literal('started'), said: z.string().optional() }),
  /** `dropped`: it depended on another step, which could not be done. `already so`: it was not sent, since what it expects holds.
   * `outdated`: its routine no longer stages it. */
  z.object({ state: z.enum(['struck', 'dropped', 'already so', 'outdated']) }),
  /** `by` is the run that took it back. */
  z.object({ state: z.literal('undone'), by: z.number().optional() }),
]);
export type StepResult = z.infer<typeof StepResult>;

/** By step number, counted from 1. */
export type StepResults = Map<number, StepResult>;

const SELECT = `SELECT run_id AS runId, plan_id AS planId, phase, intent, folders, kept_until_ms AS keptUntilMs,
  undo_run_id AS undoRunId FROM journal`;

export function queueJob(store: Store, runId: number, planId: number, intent: Intent): void {
  const sql = "INSERT INTO journal (run_id, plan_id, phase, intent) VALUES (?, ?, 'queued', ?)";
  store.run(sql, runId, planId, JSON.stringify(intent));
}

export function updateJob(store: Store, job: Job): Job {
  const sql = 'UPDATE journal SET phase = ?, intent = ?, folders = ?, kept_until_ms = ? WHERE run_id = ?';
  store.run(
    sql,
    job.phase,
    JSON.stringify(job.intent),
    JSON.stringify(job.folders),
    job.keptUntilMs ?? null,
    job.runId,
  );
  return job;
}

/** Apart from `updateJob`, because an undo may be asked for while another process is still applying the job. */
export function setUndoRun(store: Store, runId: number, undoRunId: number | undefined): void {
  store.run('UPDATE journal SET undo_run_id = ? WHERE run_id = ?', undoRunId ?? null, runId);
}

export function jobOfRun(store: Store, runId: number): Job | undefined {
  return store.get(Job, `${SELECT} WHERE run_id = ?`, runId);
}

/** Undoing comes first, newest first, so that a guess is gone before the reading that replaces it is applied. */
export function unfinishedJobs(store: Store): Job[] {
  const jobs = store.all(
    Job,
    `${SELECT} WHERE phase IN ('queued', 'applying') OR undo_run_id IS NOT NULL ORDER BY run_id`,
  );
  const isUndoing = (job: Job): boolean => job.undoRunId !== undefined;
  return [...jobs.filter(isUndoing).reverse(), ...jobs.filter((job) => !isUndoing(job))];
}

/** The task's runs that changed something, whether or not that has been taken back since. Newest first. */
export function effectiveJobs(store: Store, taskKey: number): Job[] {
  const sql = `${SELECT} JOIN runs ON runs.id = run_id WHERE task_key = ? AND ${WAS_EFFECTIVE} ORDER BY run_id DESC`;
  return store.all(Job, sql, taskKey);
}

const SentEffect = z.object({
  effect: json(Effect),
  atMs: z.number(),
  isCertain: z.number().transform(Boolean),
  isOwn: z.number().transform(Boolean),
});
export type SentEffect = z.infer<typeof SentEffect>;

/** Outward effects that went out, or may have: this task's, and those of the last 200 runs of any. Newest first. */
export function sentEffects(store: Store, taskKey: number): SentEffect[] {
  const sql = `SELECT plans.body -> 'effects' -> (number - 1) AS effect, at_ms AS atMs, task_key = ?1 AS isOwn,
      result ->> 'state' IN ('done', 'differs') AS isCertain
    FROM runs JOIN journal ON journal.run_id = runs.id JOIN steps ON steps.run_id = runs.id JOIN plans ON plans.id = plan_id
    WHERE (task_key = ?1 OR runs.id > (SELECT max(id) - 200 FROM runs))
      AND ${HAS_LEFT}
    ORDER BY runs.id DESC, number DESC LIMIT 200`;
  return store.all(SentEffect, sql, taskKey);
}

export function jobsKeptPast(store: Store, nowMs: number): Job[] {
  return store.all(Job, `${SELECT} WHERE kept_until_ms <= ? AND phase != 'applying' AND undo_run_id IS NULL`, nowMs);
}

export function stepResults(store: Store, runId: number): StepResults {
  const Row = z.object({ number: z.number(), result: json(StepResult) });
  const rows = store.all(Row, 'SELECT number, result FROM steps WHERE run_id = ? ORDER BY number', runId);
  return new Map(rows.map(({ number, result }) => [number, result]));
}

export function recordSteps(store: Store, runId: number, results: StepResults): void {
  store.transaction(() => {
    for (const [number, result] of results)
      store.run('INSERT OR REPLACE INTO steps VALUES (?, ?, ?)', runId, number, JSON.stringify(result));
  });
}
