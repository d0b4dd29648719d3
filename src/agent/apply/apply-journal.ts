// Works through the journal, one process at a time. A pass, `resolve` and `undo` all put their work there first, so
// finishing after a crash is no special case: it is whatever the journal still holds.

import { isError } from '../../core/problem.js';
import { Blocked } from '../../core/refusal.js';
import type { Task } from '../../core/task.js';
import { applyJob, type Fence, type Guard, guardOf } from '../../effects/apply.js';
import { type Job, jobsKeptPast, stepResults, unfinishedJobs } from '../../effects/journal.js';
import { loadPlan, type Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { lackOfRoom } from '../../effects/room.js';
import { shifted } from '../../effects/site.js';
import { releaseKeptFiles, undoJob } from '../../effects/undo.js';
import type { Mandate } from '../../fence/mandate.js';
import { mandateFor } from '../../fence/mandate-for.js';
import { redactor } from '../../fence/redactor.js';
import { coversPlan } from '../../memory/preapproved.js';
import { allRules } from '../../memory/rules.js';
import { guardAgainstNewHarm } from '../../recipes/since-planned.js';
import { readVariables } from '../../settings/env.js';
import type { Settings } from '../../settings/general.js';
import { readSettings } from '../../settings/read.js';
import { takeLock } from '../../store/locks.js';
import { isPaused } from '../../store/pause.js';
import { type Run, runById, updateRun } from '../../store/runs.js';
import { isSetAside } from '../../store/strikes.js';
import { taskByKey } from '../../store/tasks.js';
import { type Agent, watched } from '../agent.js';
import { OUTDATED } from '../entries/outdated.js';
import { isExpired } from '../tasks/sync-queue.js';
import { isInPlace, whereaboutsOf } from '../tasks/whereabouts.js';
import { concludeApplied, concludeDropped, concludeRefused, concludeUndone } from './outcome.js';
import { type Rechecked, recheck, withOwnChanges } from './recheck.js';
import { guardWhatMustStay } from './still-surplus.js';

type Clearance = (Fence & { settings: Settings; mandate: Mandate; task: Task }) | { stop: string } | { wait: true };

/** How long a pass waits for another process that is applying. */
export const PATIENT_MS = 60_000;
const RENEW_MS = 250;

/**
 * Returns the runs that it brought to an end. If another process is applying for longer than `waitMs`, that one will.
 * `watched` are the runs whose result the caller is about to show to the person. With `retries`, plans that wait for a
 * premise to be readable are tried again, which a pass does once.
 */
export async function applyJournal(
  agent: Agent,
  waitMs: number,
  { watched: shown = [], retries }: { watched?: readonly number[]; retries?: boolean } = {},
): Promise<Run[]> {
  const { store, signal } = agent;
  if (unfinishedJobs(store).length === 0 && jobsKeptPast(store, agent.now()).length === 0) return [];
  const release = await takeLock(agent.home, 'applier', waitMs, signal);
  if (!release) return [];
  try {
    const runs: Run[] = [];
    const held = new Set<number>();
    while (!signal.aborted) {
      const job = unfinishedJobs(store).find(({ runId }) => !held.has(runId));
      if (!job) break;
      const rests = job.intent.unreadSinceMs !== undefined && job.undoRunId === undefined && !retries;
      const { taskKey } = runById(store, job.runId);
      const isHeld = rests || (isSetAside(store, taskKey) && !shown.includes(job.runId));
      const run = isHeld
        ? undefined
        : await watched(agent, taskKey, () => advance(agent, job, shown.includes(job.runId)));
      if (run) agent.strikes?.clear(taskKey);
      if (run) runs.push(run);
      else held.add(job.runId);
    }
    releaseKeptFiles(agent);
    return runs;
  } finally {
    release();
  }
}

/** Undefined if the job has to wait. */
async function advance(agent: Agent, job: Job, isWatched: boolean): Promise<Run | undefined> {
  const stored = loadPlan(agent.store, job.planId);
  const whereabouts = whereaboutsOf(agent, stored, job.intent.signature);
  const shifts = whereabouts instanceof Blocked ? [] : whereabouts;
  const plan = shifted(stored, shifts);
  if (job.phase !== 'queued' && job.phase !== 'applying') {
    if (whereabouts instanceof Blocked) return concludeUndone(agent, job, plan, whereabouts.reason);
    const undone = await undoJob(agent, { ...job, folders: shifted(job.folders, shifts) }, plan);
    return undone && concludeUndone(agent, { ...undone, folders: job.folders }, plan);
  }

  const clearance = clearanceFor(agent, job, stored);
  if ('wait' in clearance) return undefined;
  if (job.phase === 'queued') {
    if ('stop' in clearance) return concludeDropped(agent, job, clearance.stop);
    const lack = lackOfRoom(plan, job.intent, agent.home);
    if (lack) return concludeRefused(agent, job, lack);
  }
  const settings = 'guard' in clearance ? clearance.settings : agent.settings;
  const context = { ...agent, settings, redact: redactor(agent.home, readVariables(agent.home), settings) };
  const reading = 'guard' in clearance && { context, task: clearance.task, mandate: clearance.mandate };
  if ('guard' in clearance && job.phase === 'applying' && plan.premises) {
    // The premises know the files as they are before the plan's own changes and after them, and not halfway.
    const local = plan.effects.slice(0, Math.max(0, plan.effects.findIndex(isOutward)));
    if (!(await applyJob(context, job, { ...plan, effects: local }, clearance))) return undefined;
  }
  const rechecked: Rechecked = reading ? await recheck(reading, job, plan) : { verdict: 'go', job };
  if (rechecked.verdict === 'wait') return leftWaiting(agent, job, rechecked.summary);

  const interruption = new AbortController();
  // A plan that has begun and may not go on still has its half-done step put in order.
  const { guard, allows } =
    'guard' in clearance
      ? { ...clearance, guard: renewing(() => clearanceFor(agent, job, stored), clearance.guard, interruption) }
      : { guard: () => `was left, because ${clearance.stop}`, allows: () => false };
  const late = reading && job.intent.approved ? guardAgainstNewHarm(plan, reading.mandate) : undefined;
  const staying = reading && late ? await guardWhatMustStay(agent, job.runId, plan, reading) : undefined;
  const held: Guard = (effect) => (rechecked.verdict === 'ask' && rechecked.holds(effect) ? OUTDATED : undefined);
  const fence: Fence = {
    guard: (effect) => guard(effect) ?? late?.(effect) ?? staying?.(effect) ?? held(effect),
    allows,
  };
  const signal = AbortSignal.any([agent.signal, interruption.signal]);
  const applied = await applyJob({ ...context, signal }, rechecked.job, plan, fence);
  if (!applied) return leftWaiting(agent, job, 'Stopped partway. The next pass carries on.');
  const isCutShort =
    plan.premises && [...stepResults(agent.store, job.runId).values()].some((result) => 'reason' in result);
  const remade = rechecked.verdict === 'go' ? rechecked.remade : undefined;
  const current = remade
    ? {
        ...plan,
        premises: remade.fresh.premises,
        remaking: plan.remaking && { ...plan.remaking, code: remade.fresh.remaking?.code ?? '' },
        memory: plan.memory && remade.fresh.memory,
      }
    : plan;
  const hasMore = isCutShort || Boolean(remade?.added.length);
  const next =
    reading && hasMore && rechecked.verdict === 'go' ? await withOwnChanges(reading, applied, current) : current;
  return concludeApplied(agent, applied, next, { ...rechecked, isWatched });
}

function leftWaiting({ store }: Agent, { runId }: Job, summary: string): undefined {
  const run = runById(store, runId);
  updateRun(store, { ...run, body: { ...run.body, summary } });
}

/** A long plan notices a new `protect` or `paused` as it goes. If it may not go on, the next pass sorts that out. */
function renewing(check: () => Clearance, first: Guard, interruption: AbortController): Guard {
  let [guard, checkedMs] = [first, performance.now()];
  return (effect) => {
    if (isOutward(effect) || performance.now() - checkedMs > RENEW_MS) {
      const clearance = check();
      if ('guard' in clearance) guard = clearance.guard;
      else if (isOutward(effect))
        return `was left, because ${'stop' in clearance ? clearance.stop : 'work was paused, or the settings have a mistake'}`;
      else interruption.abort();
      checkedMs = performance.now();
    }
    return guard(effect);
  };
}

/** Checks the queue line and the settings as they are now, which may not be as they were when the plan was made. */
function clearanceFor(agent: Agent, job: Job, plan: Plan): Clearance {
  const { approved, signature, permission } = job.intent;
  const hasBegun = job.phase === 'applying';
  const whereabouts = whereaboutsOf(agent, plan, signature);
  if (hasBegun && whereabouts instanceof Blocked) return { wait: true };
  if (job.undoRunId !== undefined) return { stop: 'it was taken back' };
  const { settings, problems } = readSettings(agent.home);
  if (problems.some(isError) || isPaused(agent.store)) return { wait: true };

  const record = taskByKey(agent.store, runById(agent.store, job.runId).taskKey);
  const { tasks, problems: mistakes } = agent.readQueue();
  const task = tasks.find(({ id }) => id === record.id) ?? tasks.find((each) => each.signature === signature);
  if (record.signature !== signature || (task && task.signature !== signature)) return { stop: 'the task was edited' };
  // An answer is not thrown away because the queue was caught in the middle of a save.
  if (!task)
    return (hasBegun ? mistakes.some(isError) : approved) ? { wait: true } : { stop: 'the task left the queue' };
  if (isExpired(agent, task)) return { stop: 'the task has expired' };
  if (task.paused) return approved || hasBegun ? { wait: true } : { stop: 'the task is paused' };
  if (permission !== undefined && !allRules(agent.store).some(({ id }) => id === permission))
    return { stop: 'its rule was revoked' };
  if (job.intent.isPreapproved && !coversPlan(task, plan)) return { stop: 'it is no longer preapproved' };
  if (!approved && (task.review || settings.review)) return { stop: 'the task is now to be reviewed' };
  if (!hasBegun && !isInPlace(whereabouts)) return { stop: 'its folder is gone' };
  try {
    const mandate = mandateFor(task, agent.home, settings);
    return { guard: guardOf(mandate), allows: mandate.allows, settings, mandate, task };
  } catch (error) {
    if (!(error instanceof Blocked)) throw error;
    return hasBegun ? { wait: true } : { stop: 'its folder is gone' };
  }
}
