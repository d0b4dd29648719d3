// A yes is to the world as it was shown. So before an approved plan sends anything, what it rests on is read again.

import type { Change, Premise } from '../../core/premise.js';
import type { Task } from '../../core/task.js';
import { type Job, recordSteps, stepResults, updateJob } from '../../effects/journal.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward, kindOf, type OutwardEffect } from '../../effects/registry.js';
import { hasLeft } from '../../effects/send.js';
import { withNumbers } from '../../effects/steps.js';
import type { Mandate } from '../../fence/mandate.js';
import type { HomeContext } from '../../services/context.js';
import type { Reread } from '../../tools/reread.js';

export interface Rechecking {
  context: HomeContext;
  task: Task;
  mandate: Mandate;
}

/** Why a plan was held back, and its premises as they stand now. */
export interface Outdated {
  changes: Change[];
  unread: { premise: Premise; why: string }[];
}

export type Rechecked =
  | { verdict: 'go'; job: Job; note?: string }
  | { verdict: 'ask'; job: Job; outdated: Outdated }
  | { verdict: 'wait'; summary: string };

/** For so long, what was read or shown counts as current. */
export const SOON_MS = 15 * 60_000;
export const KEEPS_YES_MS = 6 * 3_600_000;

export async function recheck(rechecking: Rechecking, job: Job, plan: Plan): Promise<Rechecked> {
  const { context } = rechecking;
  const unsent = unsentSteps(context, job, plan);
  if (unsent.length === 0 || !job.intent.approved) return { verdict: 'go', job };
  if (!plan.premises)
    return { verdict: 'go', job, note: 'Its facts were not rechecked: an earlier release made this plan.' };
  if (await dropWhatIsSo(rechecking, job, unsent)) return { verdict: 'go', job };

  const checked = (): Job =>
    updateJob(context.store, { ...job, intent: { ...job.intent, checkedMs: context.now(), unreadSinceMs: undefined } });
  if (isWithin(context.now(), plan.finalUntilMs)) return { verdict: 'go', job: checked() };
  const isSoon = job.intent.checkedMs !== undefined && isWithin(context.now(), job.intent.checkedMs + SOON_MS);
  const own = isSoon ? alteredPremises(context, job, plan) : [];
  const reads = await readAgain(
    rechecking,
    plan.premises.filter((premise) => !own.includes(premise)),
  );
  const unread = reads.flatMap(({ was, now }) => (typeof now === 'string' ? { premise: was, why: now } : []));
  const changes = reads.flatMap(({ was, now }) =>
    typeof now === 'string' || [was.hash, was.after].includes(now.hash) ? [] : { was, now },
  );
  const [first] = unread;
  if (context.signal.aborted) return { verdict: 'wait', summary: 'Approved, and not applied yet.' };
  if (changes.length === 0 && !first) return { verdict: 'go', job: checked() };

  const unreadSinceMs = Math.min(job.intent.unreadSinceMs ?? Infinity, context.now());
  if (!first || changes.length > 0 || context.now() - unreadSinceMs >= KEEPS_YES_MS)
    return { verdict: 'ask', job, outdated: { changes, unread } };
  updateJob(context.store, { ...job, intent: { ...job.intent, unreadSinceMs } });
  const summary = `Not sent yet, because its facts could not be rechecked: ${first.premise.source} (${first.why}). Your yes is kept, and tried at each pass for ${KEEPS_YES_MS / 3_600_000} hours.`;
  return { verdict: 'wait', summary };
}

/** The plan as its next part should see it: what its own steps have just changed is no change. */
export async function withOwnChanges(rechecking: Rechecking, job: Job, plan: Plan): Promise<Plan> {
  const { context } = rechecking;
  const isSoon = job.intent.checkedMs !== undefined && isWithin(context.now(), job.intent.checkedMs + SOON_MS);
  if (!isSoon || !plan.premises) return plan;
  const reads = await readAgain(rechecking, alteredPremises(context, job, plan));
  const current = new Map(reads.flatMap(({ was, now }) => (typeof now === 'string' ? [] : [[was, now] as const])));
  return { ...plan, premises: plan.premises.map((premise) => current.get(premise) ?? premise) };
}

/** False also if the clock has been set back. */
function isWithin(nowMs: number, untilMs: number | undefined): boolean {
  return untilMs !== undefined && nowMs <= untilMs && nowMs >= untilMs - SOON_MS;
}

function unsentSteps({ store }: HomeContext, job: Job, plan: Plan): { number: number; effect: OutwardEffect }[] {
  if (!plan.effects.some(isOutward)) return [];
  const recorded = stepResults(store, job.runId);
  return withNumbers(plan.effects).flatMap(({ number, effect }) =>
    isOutward(effect) && !recorded.has(number) && !job.intent.except.includes(number) ? { number, effect } : [],
  );
}

/** Records the steps whose work somebody has done meanwhile. True if that is all of them. */
async function dropWhatIsSo(
  { context, mandate }: Rechecking,
  job: Job,
  unsent: ReturnType<typeof unsentSteps>,
): Promise<boolean> {
  const done: number[] = [];
  for (const { number, effect } of unsent.filter(({ effect }) => 'wasUnmet' in effect)) {
    const holds = kindOf(effect).holds?.(effect, { ...context, allows: mandate.allows });
    if (await holds?.catch(() => false)) done.push(number);
  }
  recordSteps(context.store, job.runId, new Map(done.map((number) => [number, { state: 'already so' }])));
  return done.length === unsent.length;
}

/** Those that may differ because of steps that have gone out. */
function alteredPremises({ store }: HomeContext, job: Job, { effects, premises = [] }: Plan): Premise[] {
  const recorded = stepResults(store, job.runId);
  const gone = effects.filter((_, index) => hasLeft(recorded.get(index + 1))).filter(isOutward);
  return premises.filter(({ tool }) => gone.some((effect) => kindOf(effect).alters?.(tool)));
}

async function readAgain(rechecking: Rechecking, premises: readonly Premise[]): Promise<Reread[]> {
  return premises.length > 0 ? (await import('../../tools/reread.js')).reread(rechecking, premises) : [];
}
