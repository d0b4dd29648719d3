import { Blocked, Refusal } from '../core/refusal.js';
import { effectiveJobs, type Job, jobOfRun, setUndoRun, stepResults } from '../effects/journal.js';
import { filePaths, loadPlan, type Plan } from '../effects/plan.js';
import { isOutward } from '../effects/registry.js';
import { shifted } from '../effects/site.js';
import { allRules } from '../memory/rules.js';
import { closeEntry, closeTaskEntries, liveEntries } from '../outbox/entries.js';
import { sparePaths } from '../store/left-alone.js';
import { insertRun, type Run, runById } from '../store/runs.js';
import { allTasks, type TaskRecord, taskByKey, updateTask } from '../store/tasks.js';
import type { Agent } from './agent.js';
import { learnRejection } from './answer/learn.js';
import { applyJournal } from './apply/apply-journal.js';
import { publishViews } from './publish.js';
import { findTask } from './tasks/find.js';
import { whereaboutsOf } from './tasks/whereabouts.js';

const APPLIER_WAIT_MS = 30_000;

/** Takes back the task's last applied run, or the one numbered. Asked again, it tries only what it had to spare. */
export async function undoTask(
  agent: Agent,
  name: string,
  { runId, note }: { runId?: number; note?: string } = {},
): Promise<{ run: Run; warnings: string[] }> {
  const { store } = agent;
  const { key } = findTask(allTasks(store), name);

  const requested = store.transaction(() => {
    const record = taskByKey(store, key);
    const jobs = effectiveJobs(store, key);
    const job = jobs.find((each) => runId === undefined || each.runId === runId);
    if (!job)
      throw nothingToUndo(
        `"${record.text}" has not changed anything${runId === undefined ? '' : ` in run ${runId}`} that is still on record.`,
        record,
      );
    if (job.undoRunId !== undefined) return runById(store, job.undoRunId);
    const isStanding =
      job.phase !== 'undone' || [...stepResults(store, job.runId).values()].some(({ state }) => state === 'done');
    if (!isStanding) throw nothingToUndo(`Run ${job.runId} of "${record.text}" has been undone already.`, record);

    const plan = planWhereItIs(agent, job);
    if (plan.effects.every(isOutward)) throw nothingToUndo(`What run ${job.runId} sent can't be taken back.`, record);
    const unpushed = plan.afterwards !== undefined && job === jobs[0] && record.status === 'waiting';
    if (unpushed) closeTaskEntries(store, key, 'withdrawn', agent.now(), ['approval_needed']);
    if (job.phase !== 'undone')
      learnRejection(agent, {
        task: runById(store, job.runId).body.task,
        plans: [plan],
        reason: 'It was undone.',
        note,
      });
    const guess = liveEntries(store, key).find((entry) => entry.runId === job.runId);
    if (guess) closeEntry(store, guess.id, 'answered', agent.now(), { text: 'undo' });
    // If the line was edited since, the run belongs to the old wording, and the new one is left to take its course.
    if (record.signature === job.intent.signature) {
      sparePaths(store, key, filePaths(plan.effects));
      if (guess) updateTask(store, key, { remembered: undefined });
      if (job === jobs[0] && (unpushed || record.status !== 'waiting')) {
        closeTaskEntries(store, key, 'cleared', agent.now(), ['blocked']);
        updateTask(store, key, { status: 'undone', dueNow: false });
      }
    }
    return requestUndo(agent, record, job.runId);
  });

  await applyJournal(agent, APPLIER_WAIT_MS);
  const run = runById(store, requested.id);
  agent.log.info({ task: run.taskId, run: run.id }, run.body.summary);
  return { run, warnings: await publishViews(agent) };
}

/** Journals the wish to undo a run, and returns the run that will report on it. */
export function requestUndo(agent: Agent, record: TaskRecord, runId: number): Run {
  const { store } = agent;
  const job = jobOfRun(store, runId);
  if (job?.undoRunId !== undefined) return runById(store, job.undoRunId);
  if (job) planWhereItIs(agent, job);
  const { task, reading } = runById(store, runId).body;
  const standing = allRules(store).filter(({ body }) => body.kind === 'permission' && body.taskKey === record.key);
  const notes = standing.map(
    ({ id }) => `Rule ${id} still lets later runs do this to other files. \`demur rules rm ${id}\` ends that.`,
  );
  const body = { task, reading, notes, summary: 'To be undone.', undoes: runId };
  const run = insertRun(store, { taskKey: record.key, atMs: agent.now(), outcome: 'applying', body });
  setUndoRun(store, runId, run.id);
  return run;
}

/** Refuses, rather than make an old path afresh. */
function planWhereItIs(agent: Agent, { planId, intent }: Job): Plan {
  const plan = loadPlan(agent.store, planId);
  const whereabouts = whereaboutsOf(agent, plan, intent.signature);
  if (!(whereabouts instanceof Blocked)) return shifted(plan, whereabouts);
  const fix = 'Bring that folder or disk back, and ask again.';
  throw new Refusal({ reason: whereabouts.reason, prevented: 'Nothing was undone.', fix }, 1);
}

function nothingToUndo(reason: string, { id }: TaskRecord): Refusal {
  return new Refusal({
    reason,
    prevented: 'Nothing was undone.',
    fix: `\`demur log ${id}\` numbers its runs; add --run N to undo an earlier one.`,
  });
}
