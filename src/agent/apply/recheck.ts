// A yes is to the world as it was shown. So before an approved plan sends anything, what it rests on is read again.

import { type Change, type Premise, plainSource } from '../../core/premise.js';
import { errorWords } from '../../core/refusal.js';
import type { Task } from '../../core/task.js';
import { type Job, recordSteps, stepResults, updateJob } from '../../effects/journal.js';
import type { Plan } from '../../effects/plan.js';
import { describeOutward, type Effect, isOutward, kindOf, type OutwardEffect } from '../../effects/registry.js';
import { hasLeft } from '../../effects/send.js';
import { withNumbers } from '../../effects/steps.js';
import type { Mandate } from '../../fence/mandate.js';
import { isEdited } from '../../planners/routine/source.js';
import type { HomeContext } from '../../services/context.js';
import type { Reread } from '../../tools/reread.js';
import type { Remade } from './remake.js';

export interface Rechecking {
  context: HomeContext;
  task: Task;
  mandate: Mandate;
}

/** Why a plan was held back, and its premises as they stand now. */
export interface Outdated {
  changes: Change[];
  unread: { source: string; why: string }[];
}

export type Rechecked =
  | { verdict: 'go'; job: Job; note?: string; remade?: Remade }
  | { verdict: 'ask'; job: Job; outdated: Outdated; holds(effect: Effect): boolean }
  | { verdict: 'wait'; summary: string };

/** For so long, what was read or shown counts as current. */
export const SOON_MS = 15 * 60_000;
const JUST_MADE_MS = 5000;
const KEEPS_YES_MS = 6 * 3_600_000;

export async function recheck(rechecking: Rechecking, job: Job, plan: Plan): Promise<Rechecked> {
  const { context } = rechecking;
  const unsent = unsentSteps(context, job, plan);
  const { approved, isPreapproved, checkedMs = 0 } = job.intent;
  const isJustMade = job.phase === 'queued' && isWithin(context.now(), checkedMs + JUST_MADE_MS, JUST_MADE_MS);
  if (unsent.length === 0 || !(approved || (isPreapproved && !isJustMade))) return { verdict: 'go', job };
  if (!plan.premises)
    return { verdict: 'go', job, note: 'Its facts were not rechecked: an earlier release made this plan.' };
  const unsure = await dropWhatIsSo(rechecking, job, unsent);
  const recorded = stepResults(context.store, job.runId);
  if (plan.effects.every((_, index) => recorded.has(index + 1) || job.intent.except.includes(index + 1)))
    return { verdict: 'go', job };

  const checked = (): Job =>
    updateJob(context.store, { ...job, intent: { ...job.intent, checkedMs: context.now(), unreadSinceMs: undefined } });
  const overruled = isWithin(context.now(), plan.overruled?.untilMs) ? plan.overruled?.sources : [];
  const counts = ({ source }: { source: string }): boolean => !overruled?.includes(source);
  const own = alteredPremises(context, job, plan);
  const reads = await readAgain(
    rechecking,
    plan.premises.filter((premise) => counts(premise) && !own.includes(premise)),
  );
  const unread = [
    ...unsure.filter(counts),
    ...reads.flatMap(({ was, now }) => (typeof now === 'string' ? { source: was.source, why: now } : [])),
  ];
  const changes = reads.flatMap(({ was, now }) =>
    typeof now === 'string' || [was.hash, was.after].includes(now.hash) ? [] : { was, now },
  );
  if (context.signal.aborted) return { verdict: 'wait', summary: 'Approved, and not applied yet.' };
  const { routine } = plan.reading;
  const edited =
    routine?.origin === 'own' &&
    plan.remaking &&
    isEdited(routine, plan.remaking.code, context.home) &&
    counts({ source: routine.file })
      ? routine.file
      : undefined;
  if (changes.length + unread.length === 0 && !edited) return { verdict: 'go', job: checked() };

  const isAnswerStale = changes.some(({ was }) => unsent.some(({ effect }) => kindOf(effect).answers?.(effect, was)));
  const isRemakable = plan.remaking && !isAnswerStale && unread.length === 0 && job.phase === 'queued';
  const remade = isRemakable && (await (await import('./remake.js')).remake(rechecking, job, plan));
  if (remade) return { verdict: 'go', job: checked(), remade };

  const [first] = unread;
  if (edited) unread.push({ source: edited, why: 'it has been edited, and gives no plan now' });
  const unreadSinceMs = Math.min(job.intent.unreadSinceMs ?? Infinity, context.now());
  if (!first || changes.length > 0 || context.now() - unreadSinceMs >= KEEPS_YES_MS) {
    // Holding the first step that sends holds them all. If none is left, the changes to files are what is in doubt.
    const holds = unsentSteps(context, job, plan).length > 0 ? isOutward : () => true;
    return { verdict: 'ask', job, outdated: { changes, unread }, holds };
  }
  updateJob(context.store, { ...job, intent: { ...job.intent, unreadSinceMs } });
  const summary = `Not sent yet, because its facts could not be rechecked: ${plainSource(first.source)} (${first.why}). Your yes is kept, and tried at each pass for ${KEEPS_YES_MS / 3_600_000} hours. \`demur undo ${rechecking.task.id}\` withdraws it.`;
  return { verdict: 'wait', summary };
}

/** The plan as its next part should see it: what its own steps have just changed is no change. */
export async function withOwnChanges(rechecking: Rechecking, job: Job, plan: Plan): Promise<Plan> {
  const reads = await readAgain(rechecking, alteredPremises(rechecking.context, job, plan));
  const current = new Map(reads.flatMap(({ was, now }) => (typeof now === 'string' ? [] : [[was, now] as const])));
  return { ...plan, premises: plan.premises?.map((premise) => current.get(premise) ?? premise) };
}

/** False also if the clock has been set back. */
function isWithin(nowMs: number, untilMs: number | undefined, lengthMs = SOON_MS): boolean {
  return untilMs !== undefined && nowMs <= untilMs && nowMs >= untilMs - lengthMs;
}

function unsentSteps({ store }: HomeContext, job: Job, plan: Plan): { number: number; effect: OutwardEffect }[] {
  if (!plan.effects.some(isOutward)) return [];
  const recorded = stepResults(store, job.runId);
  return withNumbers(plan.effects).flatMap(({ number, effect }) =>
    isOutward(effect) && !recorded.has(number) && !job.intent.except.includes(number) ? { number, effect } : [],
  );
}

/** Records the steps whose work somebody has done meanwhile. Returns those of which that can't be told. */
async function dropWhatIsSo(
  { context, mandate }: Rechecking,
  job: Job,
  unsent: ReturnType<typeof unsentSteps>,
): Promise<Outdated['unread']> {
  const unsure: Outdated['unread'] = [];
  for (const { number, effect } of unsent.filter(({ effect }) => 'wasUnmet' in effect)) {
    try {
      if (await kindOf(effect).holds?.(effect, { ...context, allows: mandate.allows }))
        recordSteps(context.store, job.runId, new Map([[number, { state: 'already so' }]]));
    } catch (error) {
      unsure.push({ source: `what [${describeOutward(effect)}] expects`, why: context.redact(errorWords(error)) });
    }
  }
  return unsure;
}

/** Those that may differ because of steps that have just gone out. Later on, a difference may be anybody's doing. */
function alteredPremises({ store, now }: HomeContext, job: Job, { effects, premises = [] }: Plan): Premise[] {
  const { checkedMs } = job.intent;
  if (checkedMs === undefined || !isWithin(now(), checkedMs + SOON_MS)) return [];
  const recorded = stepResults(store, job.runId);
  const gone = effects.filter((_, index) => hasLeft(recorded.get(index + 1))).filter(isOutward);
  return premises.filter((premise) => gone.some((effect) => kindOf(effect).alters?.(effect, premise)));
}

async function readAgain(rechecking: Rechecking, premises: readonly Premise[]): Promise<Reread[]> {
  return premises.length > 0 ? (await import('../../tools/reread.js')).reread(rechecking, premises) : [];
}
