// Turns the journal's step results, which come from reading the disk back, into a run's outcome.

import { hashOfData } from '../../core/hash.js';
import type { Shortfall } from '../../core/shortfall.js';
import { isDone, type Outcome } from '../../core/task.js';
import type { TaskRecord } from '../../core/task-record.js';
import { localDay } from '../../core/wall-clock.js';
import { capitalise, joinWords, plural } from '../../core/words.js';
import { inspect, versionAt } from '../../effects/fingerprint.js';
import { effectiveJobs, type Job, jobOfRun, setUndoRun, stepResults, updateJob } from '../../effects/journal.js';
import { countItems, itemsOf, measureItems, originOf, type Plan, shortfallsOf } from '../../effects/plan.js';
import { describeOutward, type Effect, isOutward, kindOf } from '../../effects/registry.js';
import { hasLeft } from '../../effects/send.js';
import { IN_USE } from '../../effects/writers.js';
import { liveEntries, setLaterRuns } from '../../outbox/entries.js';
import { leaveTrail } from '../../recipes/trail.js';
import { forgetArchive, recordArchive } from '../../store/left-alone.js';
import { forgetMovesOfRun } from '../../store/moves.js';
import { type Run, runById, updateRun } from '../../store/runs.js';
import { saveMemory } from '../../store/task-memory.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { raiseBlocked, shortfallEntry } from '../entries/blocked.js';
import { followUpOf, nameOf, raiseFollowUp, type StepOutcome } from '../entries/follow-up.js';
import { raiseNews } from '../entries/news.js';
import { outdatedFollowUp } from '../entries/outdated.js';
import { alertOfUnknown, transition } from '../transition.js';
import type { Outdated } from './recheck.js';
import type { Remade } from './remake.js';
import { sortShortfalls } from './shortfalls.js';

/** `note`, `outdated` and `remade` are what rechecking its premises found. */
export function concludeApplied(
  agent: Agent,
  job: Job,
  given: Plan,
  { isWatched, note, outdated, remade }: { isWatched: boolean; note?: string; outdated?: Outdated; remade?: Remade },
): Run {
  const { store } = agent;
  const steps = stepsOf(agent, job, given);
  const plan = withSettled(given, steps);
  const done = steps
    .filter(({ result }) => result.state === 'done' || result.state === 'differs')
    .map(({ effect }) => effect);
  const struck = steps.filter(({ result }) => result.state === 'struck').length;
  const isRolledBack = job.phase === 'undone';
  const usual = followUpOf(plan, steps, remade);
  // Whether an earlier step has gone is asked first. The rest is checked again after that.
  const isHeld = outdated !== undefined && usual?.type !== 'clarification_needed';
  const followUp = isHeld ? outdatedFollowUp(agent, plan, steps, outdated) : usual;
  const alreadySo = steps.filter(({ result }) => result.state === 'already so');
  const isAsking = followUp !== undefined && followUp.type !== 'blocked';
  const isUnknown = followUp?.type === 'clarification_needed';
  const said = steps.flatMap(({ effect, result }): (Shortfall & { isError: boolean })[] => {
    if (!('reason' in result) || isHeld) return [];
    const cause = result.reason === IN_USE ? 'in use' : undefined;
    const sentence = `${nameOf(plan, effect)} ${result.reason}`;
    return [{ sentence, cause, file: versionAt(effect.path, cause), isError: result.state !== 'skipped' }];
  });

  return store.transaction(() => {
    const run = runById(store, job.runId);
    const sorted = sortShortfalls(taskByKey(store, run.taskKey), plan, [...said, ...shortfallsOf(plan)], agent.now());
    const { problems, news } = sorted;
    const open = new Set(problems);
    const hadErrors = (isRolledBack && !isHeld) || said.some(({ sentence, isError }) => isError && open.has(sentence));
    const whole: Outcome = run.body.assumed ? 'done_on_assumption' : 'done';
    const short: Outcome = hadErrors && done.length === 0 ? 'failed' : 'partial';
    const outcome = isAsking ? 'waiting' : problems.length === 0 && !isRolledBack ? whole : short;
    const notes = [
      ...(run.body.notes ?? []),
      ...plan.notes,
      ...(plan.cautions ?? []).map(({ sentence }) => sentence),
      ...sorted.notes,
      ...(note ? [note] : []),
      ...(job.intent.isPreapproved && !isHeld
        ? ['It needed no yes, because the task has it under "preapproved".']
        : []),
      ...steps.flatMap(({ effect, result }) =>
        result.state === 'outdated'
          ? `${nameOf(plan, effect)} was dropped: the facts have changed since the plan was made.`
          : [],
      ),
      ...alreadySo.map(({ effect }) => `${nameOf(plan, effect)} was not sent: it is already so.`),
      ...(isRolledBack && !isHeld ? ['The changes belong together, so none was made.'] : []),
      ...steps.flatMap(({ effect, result }) =>
        result.state === 'done' && result.receipt.said ? `${nameOf(plan, effect)}: ${result.receipt.said}` : [],
      ),
      ...keptNote(agent, job, done),
      ...(struck > 0 ? [`${plural(struck, 'step')} struck out by you.`] : []),
    ];
    const nothing = isUnknown
      ? 'The outcome is unknown.'
      : problems.length > 0 || struck > 0
        ? 'Nothing was changed.'
        : plan.reading.contract || plan.reading.routine
          ? 'Nothing more was needed.'
          : 'Nothing matched this reading.';
    const instead = isHeld
      ? followUp?.words.reason
      : alreadySo.length > 0 && !followUp
        ? 'Nothing was sent: it is already so.'
        : undefined;
    const summary = done.length > 0 ? `${capitalise(describeDone(done))}.` : (instead ?? nothing);

    updateJob(store, job);
    for (const archive of plan.archives) if (inspect(archive)) recordArchive(store, archive);
    const record = awaitingRecord(agent, job, run);
    let { entryId } = run;
    if (record) {
      // Someone who is watching is told of skipped files there and then.
      const needsEntry = hadErrors || (news.length > 0 && !isWatched);
      // What has gone out must be remembered, whatever became of the rest.
      const isRemembered = isDone(outcome) || steps.some(({ result }) => hasLeft(result));
      if (followUp)
        entryId = raiseFollowUp(
          agent,
          record,
          isRemembered ? { ...plan, memory: undefined } : plan,
          followUp,
          job.intent.keepDays,
        );
      else if (needsEntry) entryId = raiseBlocked(agent, record, shortfallEntry(plan, news));
      // An approved plan's news was told with its question.
      const fresh = remade && hashOfData(remade.fresh.news) !== hashOfData(plan.news) ? remade.fresh : undefined;
      const told = fresh ?? (job.intent.approved || isRolledBack ? undefined : plan);
      const newsId = told && raiseNews(agent, record, told);
      entryId ??= newsId;
      if (isRemembered) saveMemory(store, record.key, plan.memory);
      const { known: shortfalls, staysDue } = sorted;
      transition(agent, record.key, {
        type: 'finished',
        outcome,
        shortfalls,
        staysDue,
        isBlocked: needsEntry || followUp !== undefined,
      });
      if (plan.reading.recipe && (record.recurs || sorted.staysDue)) leaveTrail(store, record.key, run.id, done);
    } else if (isUnknown) {
      alertOfUnknown(agent, { task: run.body.task, ...followUp.words }, `run-${run.id}`);
    }
    const preapproved = job.intent.isPreapproved
      ? steps.filter(({ result }) => hasLeft(result)).map(({ effect }) => describeOutward(effect))
      : undefined;
    const body = {
      ...run.body,
      preapproved,
      summary,
      problems,
      notes,
      hadErrors,
      ...((isHeld || alreadySo.length > 0) && { claims: undefined }),
    };
    const concluded = updateRun(store, { ...run, outcome, entryId, body });
    listLaterRuns(agent, run.taskKey);
    return concluded;
  });
}

/** For the parts of a routine's plan that are still to be asked about. */
function withSettled(plan: Plan, steps: readonly StepOutcome[]): Plan {
  if (!plan.remaking) return plan;
  const over = steps.filter(
    ({ result }) => hasLeft(result) || result.state === 'struck' || result.state === 'already so',
  );
  return {
    ...plan,
    remaking: {
      ...plan.remaking,
      settled: [...plan.remaking.settled, ...over.map(({ effect }) => originOf(plan, effect).hash)],
    },
  };
}

/** The plan never began, for want of room. */
export function concludeRefused(agent: Agent, job: Job, { reason, fix }: { reason: string; fix: string }): Run {
  const { store } = agent;
  return store.transaction(() => {
    const record = awaitingRecord(agent, job, runById(store, job.runId));
    const run = concludeDropped(agent, job, reason);
    const entryId = record && raiseBlocked(agent, record, { reason, fix: `${fix} Then retry.`, retries: true });
    if (record) transition(agent, record.key, { type: 'had no room' });
    const body = { ...run.body, summary: `${reason} Nothing was changed.`, hadErrors: true };
    return updateRun(store, { ...run, outcome: 'failed', entryId, body });
  });
}

/** The plan never began. If its line is still the same, the task is planned again. */
export function concludeDropped(agent: Agent, job: Job, why: string): Run {
  const { store } = agent;
  return store.transaction(() => {
    const run = runById(store, job.runId);
    const isAwaited = awaitingRecord(agent, job, run) !== undefined;
    updateJob(store, { ...job, phase: 'dropped' });
    transition(agent, run.taskKey, { type: 'dropped', runId: run.id, wasApproved: job.intent.approved, isAwaited });
    const body = { ...run.body, summary: `Not applied, because ${why}.` };
    return updateRun(store, { ...run, outcome: 'deferred', entryId: undefined, body });
  });
}

/** `obstacle` says why no step could even be tried. */
export function concludeUndone(agent: Agent, job: Job, plan: Plan, obstacle?: string): Run {
  const { store } = agent;
  const steps = stepsOf(agent, job, plan);
  const undone = steps.flatMap(({ effect, result }) =>
    result.state === 'undone' && result.by === job.undoRunId ? effect : [],
  );
  const problems = obstacle
    ? [obstacle]
    : steps.flatMap(({ effect, result }) =>
        result.state === 'done' ? `${nameOf(plan, effect)} ${result.spared}` : [],
      );
  const nothing =
    job.intent.unreadSinceMs === undefined ? 'Nothing was taken back.' : 'Your yes is withdrawn. Nothing was sent.';
  const summary = undone.length > 0 ? `Took back ${describeDone(undone, 'the')}.` : nothing;
  const tookBack = problems.length === 0 ? 'all' : undone.length > 0 ? 'part' : 'nothing';
  // What has gone out was never going to come back.
  const hadErrors =
    obstacle !== undefined || steps.some(({ effect, result }) => result.state === 'done' && !isOutward(effect));
  return store.transaction(() => {
    updateJob(store, job);
    setUndoRun(store, job.runId, undefined);
    for (const archive of plan.archives) if (!inspect(archive)) forgetArchive(store, archive);
    const original = runById(store, job.runId);
    const stands = problems.length > 0 && steps.every(({ result }) => result.state !== 'undone');
    if (!stands) forgetMovesOfRun(store, job.runId);
    else transition(agent, original.taskKey, { type: 'undo failed', outcome: original.outcome });
    listLaterRuns(agent, original.taskKey);
    const run = runById(store, job.undoRunId ?? job.runId);
    return updateRun(store, {
      ...run,
      outcome: 'undone',
      body: { ...run.body, summary, problems, tookBack, hadErrors },
    });
  });
}

/** Overturning a guess undoes the later runs that kept to it, so its entry has to show them. */
function listLaterRuns({ store, settings }: Agent, taskKey: number): void {
  const guess = liveEntries(store, taskKey).find(({ runId }) => runId !== undefined);
  if (!guess) return;
  const laterRuns = effectiveJobs(store, taskKey)
    .filter(({ runId, phase, intent }) => runId > (guess.runId ?? 0) && phase === 'applied' && !intent.approved)
    .map(({ runId }) => runById(store, runId))
    .map(({ id, atMs, body }) => ({
      runId: id,
      line: `run ${id} on ${localDay(atMs, settings.timezone)}: ${body.summary}`,
    }));
  setLaterRuns(store, guess.id, laterRuns);
}

/** The task, unless it has been edited, or this run taken back, since the plan was queued. */
function awaitingRecord(agent: Agent, job: Job, run: Run): TaskRecord | undefined {
  const record = taskByKey(agent.store, run.taskKey);
  const isTakenBack = jobOfRun(agent.store, job.runId)?.undoRunId !== undefined;
  return record.signature === job.intent.signature && record.status === 'applying' && !isTakenBack ? record : undefined;
}

function stepsOf(agent: Agent, job: Job, plan: Plan): StepOutcome[] {
  return [...stepResults(agent.store, job.runId)].flatMap(([number, result]) => {
    const effect = plan.effects[number - 1];
    return effect ? { effect, result } : [];
  });
}

/** "moved 3 files, 2 MB", or with an article "the 3 files moved". */
function describeDone(effects: readonly Effect[], article?: 'the'): string {
  const pasts = [...new Set(effects.map((effect) => kindOf(effect).past(effect)))];
  return joinWords(
    pasts.map((past) => {
      const alike = effects.filter((effect) => kindOf(effect).past(effect) === past);
      return article
        ? `${article} ${countItems(itemsOf({ effects: alike }))} ${past}`
        : `${past} ${measureItems(itemsOf({ effects: alike }))}`;
    }),
  );
}

function keptNote(agent: Agent, { keptUntilMs }: Job, done: readonly Effect[]): string[] {
  if (!done.some((effect) => effect.kind === 'delete' && effect.was.type !== 'folder')) return [];
  if (keptUntilMs === undefined) return ['The space is free now; with keep_days at 0 there is no undo.'];
  return [`Kept for undo until ${localDay(keptUntilMs, agent.settings.timezone)}, when the space comes back.`];
}
