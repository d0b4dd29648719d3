// When a routine's premises have changed, it runs again on the memory that it had, and the two plans are compared.

import { type Job, recordSteps, stepResults } from '../../effects/journal.js';
import { originOf, type Plan, stepHash } from '../../effects/plan.js';
import { type Effect, isOutward, kindOf } from '../../effects/registry.js';
import { withNumbers } from '../../effects/steps.js';
import { runRoutine } from '../../planners/routine/run.js';
import type { HomeContext } from '../../services/context.js';
import { sparedPaths } from '../../store/left-alone.js';
import { runById } from '../../store/runs.js';
import type { ToolRequest } from '../../tools/tool.js';

/** `fresh` is the plan as it would be made today, and `added` those of its steps that have had no yes. */
export interface Remade {
  fresh: Plan;
  added: Effect[];
}

/** Records the approved steps that are not staged again. Undefined if the routine gives no whole plan now. */
export async function remake(
  request: Pick<ToolRequest, 'task' | 'mandate'> & { context: HomeContext },
  job: Job,
  plan: Plan,
): Promise<Remade | undefined> {
  const { store } = request.context;
  const { reading, remaking } = plan;
  if (!reading.routine || !remaking) return undefined;
  const spared = sparedPaths(store, runById(store, job.runId).taskKey);
  const ran = await runRoutine(request, { ...remaking, reading, routine: reading.routine, spared }).catch(
    () => undefined,
  );
  if (!ran || 'error' in ran || ran.handedOver !== undefined || ran.plan.shortfalls.length > 0) return undefined;

  const fresh = ran.plan;
  const stagedHash = (effect: Effect): string => originOf(plan, effect).hash;
  const [approved, staged] = [new Set(plan.effects.map(stagedHash)), new Set(fresh.effects.map(stepHash))];
  const isKept = (hash: string): boolean => approved.has(hash) && staged.has(hash);
  const haveFilesChanged = [...plan.effects, ...fresh.effects].some(
    (effect) => !isOutward(effect) && !isKept(stepHash(effect)),
  );
  // Changes to files go together, and a command works on them.
  const goes = (effect: Effect, hash: string): boolean =>
    isKept(hash) && !(haveFilesChanged && (!isOutward(effect) || kindOf(effect).runsIn));
  const recorded = stepResults(store, job.runId);
  const isOpen = (number: number): boolean => !recorded.has(number) && !job.intent.except.includes(number);
  const steps = withNumbers(plan.effects);
  const outdated = steps.filter(({ number, effect }) => isOpen(number) && !goes(effect, stagedHash(effect)));
  recordSteps(store, job.runId, new Map(outdated.map(({ number }) => [number, { state: 'outdated' }])));

  const isOver = (number: number): boolean =>
    job.intent.except.includes(number) || recorded.get(number)?.state === 'already so';
  const settled = new Set([
    ...remaking.settled,
    ...steps.filter(({ number }) => isOver(number)).map(({ effect }) => stagedHash(effect)),
  ]);
  // Once its run is remembered, whatever is new is for later runs to bring up.
  const isOurs = ({ path }: Effect): boolean =>
    plan.memory !== undefined || outdated.some(({ effect }) => originOf(plan, effect).path === path);
  const added = fresh.effects.filter(
    (effect) => !goes(effect, stepHash(effect)) && !settled.has(stepHash(effect)) && isOurs(effect),
  );
  return { fresh: plan.memory ? fresh : { ...fresh, news: plan.news }, added };
}
