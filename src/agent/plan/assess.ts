// recall -> assess, for one task: the first half of planning, which only reads and so may run for several at once.

import type { Assessment } from '../../core/assessment.js';
import { reachesOutside } from '../../core/grants.js';
import { Halt, type Stopped } from '../../core/halt.js';
import { Blocked, explainError, Refusal } from '../../core/refusal.js';
import { isAttempt } from '../../effects/account.js';
import { sentEffects } from '../../effects/journal.js';
import { requireMounted } from '../../effects/site.js';
import { pathOfWritten, writtenFolders } from '../../fence/mandate-for.js';
import { similarRejections } from '../../memory/rejections.js';
import { latestEdits } from '../../outbox/entries.js';
import { askPlanners } from '../../planners/ask.js';
import type { Request } from '../../planners/planner.js';
import { describeRecipe } from '../../recipes/describe.js';
import { planRecipe } from '../../recipes/plan.js';
import { sparedPaths } from '../../store/left-alone.js';
import { latestRuns } from '../../store/runs.js';
import { memoryOf } from '../../store/task-memory.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';
import { saveAssessment } from './assessment-file.js';
import type { RunLedger } from './paid-run.js';
import { surroundingsOf } from './surroundings.js';
import { wordingOf } from './wording.js';

const RUNS_LOOKED_AT = 1000;
const MOST_EDITS = 5;

export interface Assessed {
  queued: Queued;
  ledger: RunLedger;
  result: Assessment | Stopped;
}

export async function assessTask(agent: Agent, queued: Queued, ledger: RunLedger): Promise<Assessed> {
  const result = await orStopped(agent, queued, async () => {
    const request = requestFor(agent, queued, ledger);
    const assessment = recall(queued) ?? (await askPlanners(request));
    const runId = ledger.run()?.id;
    if (runId !== undefined) saveAssessment(agent.home, runId, queued.task.text, assessment);
    return assessment;
  });
  return { queued, ledger, result };
}

export function requestFor(agent: Agent, { task, record }: Queued, ledger: RunLedger): Request {
  const { home, settings } = agent;
  requireMounted(
    agent.store,
    writtenFolders(task, settings).map((written) => pathOfWritten(written, home.dir)),
  );
  const remembers = memoryOf(agent.store, record.key);
  const wording = wordingOf(agent, task, record.answers);
  return {
    ...wording,
    rejections: similarRejections(agent.store, task.text),
    edits: reachesOutside(task) ? latestEdits(agent.store, record.key, MOST_EDITS) : [],
    ledger,
    remembers,
    cursors: remembers.cursors,
    mayRepair: record.status !== 'failed' || record.dueNow || !hasPaidToFail(agent, record.key),
    async preview(recipe) {
      const reading = { text: describeRecipe(recipe), recipe, breadth: 0, choices: {}, fromModel: true } as const;
      const history = { record, spared: sparedPaths(agent.store, record.key), isNamed: false };
      return planRecipe(reading, recipe, surroundingsOf(agent, wording, [reading], history));
    },
    wentOut: reachesOutside(task) ? sentEffects(agent.store, record.key) : [],
  };
}

/** Whether any of the failed runs that the task's history ends with has called the model. */
function hasPaidToFail({ store }: Agent, key: number): boolean {
  const attempts = latestRuns(store, RUNS_LOOKED_AT, key).filter(isAttempt);
  const worked = attempts.findIndex(({ outcome }) => outcome !== 'failed');
  return attempts.slice(0, worked < 0 ? undefined : worked).some(({ body }) => body.sentFiles !== undefined);
}

/** Whatever stops one task's planning stops that task alone. Only trouble with demur's own state ends the pass. */
export async function orStopped<T>(agent: Agent, { task }: Queued, work: () => Promise<T>): Promise<T | Stopped> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof Blocked) return blockedBy(error);
    if (error instanceof Halt) return error.stopped;
    if (error instanceof Refusal) throw error;
    agent.log.error({ task: task.id }, agent.redact(error instanceof Error ? String(error.stack) : String(error)));
    return {
      verdict: 'failed',
      reason: `${agent.redact(explainError(error))}.`,
      fix: 'Once the cause is gone, retry the task.',
    };
  }
}

export function blockedBy({ reason, fix, missingDisk }: Blocked): Stopped {
  return { verdict: 'blocked', reason, fix, missingDisk };
}

function recall({ task, record: { remembered, backoff } }: Queued): Assessment | undefined {
  // The person's own routine and a watch come from the task's line as it is now.
  const origin = remembered?.reading.routine?.origin;
  if (task.routine !== undefined || origin === 'own' || origin === 'watch') return undefined;
  if (backoff?.assessment || !remembered) return backoff?.assessment;
  const { reading, explicitScope } = remembered;
  // Where a model picked files by name, the same names would mean nothing next time.
  const picksByName = reading.recipe?.select.names.some(({ globs }) => globs.some((glob) => !/[*?]/.test(glob)));
  return task.every && reading.fromModel && (picksByName || reading.doesNothing)
    ? undefined
    : { readings: [reading], doubts: [], explicitScope, rulesUsed: reading.fromModel ? undefined : reading.rules };
}
