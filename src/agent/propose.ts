// recall -> assess -> stage -> gate, for one task. Nothing here changes a file or the state.
import type { Assessment } from '../core/assessment.js';
import { type Candidate, type Decision, gate } from '../core/gate.js';
import { Blocked, explainError, Refusal } from '../core/refusal.js';
import { isReversible, type Plan, planDigest } from '../effects/plan.js';
import { type Mandate, mandateFor } from '../home/mandate.js';
import { builtinPlanner } from '../planners/builtin/planner.js';
import type { Planner } from '../planners/planner.js';
import { planRecipe } from '../recipes/plan.js';
import { takeSnapshot } from '../recipes/snapshot.js';
import { knownArchives, sparedPaths } from '../store/left-alone.js';
import type { Agent } from './agent.js';
import type { Queued } from './sync.js';

/** Asked in this order. */
const PLANNERS: readonly Planner[] = [builtinPlanner];

export interface Offer extends Candidate {
  plan: Plan;
}

export interface Staged {
  verdict: Extract<Decision<Offer>, { options: unknown }>['verdict'];
  assessment: Assessment;
  /** One for each reading. */
  offers: Offer[];
  /** One for each distinct plan. */
  options: Offer[];
  safest: Offer;
}

export interface Stopped {
  verdict: 'blocked' | 'failed';
  reason: string;
  fix: string;
}

export type Proposal = Staged | Stopped;

/** With `spares: false`, files that the person took back from this task are considered too. */
export async function propose(agent: Agent, queued: Queued, { spares = true } = {}): Promise<Proposal> {
  try {
    const mandate = mandateFor(queued.task, agent.home, agent.settings);
    const assessment = recall(queued) ?? (await assess(queued, mandate));
    const spared = spares ? sparedPaths(agent.store, queued.record.key) : new Set<string>();
    const offers = await stage(agent, spared, mandate, assessment);
    const decision = gate({
      blocked: false,
      candidates: offers,
      similarRejections: 0,
      // Once the person has taken a guess back, the task asks rather than guess again.
      missingIntent:
        assessment.missingIntent !== undefined ||
        (spared.size > 0 && new Set(offers.map(({ digest }) => digest)).size > 1),
      review: queued.task.review || agent.settings.review,
      permitted: false,
    });
    if (!('options' in decision)) throw new Error('The planner gave no reading');
    return { ...decision, assessment, offers };
  } catch (error) {
    if (error instanceof Blocked) return blockedBy(error);
    if (error instanceof Refusal) throw error;
    agent.log.error({ err: error, task: queued.task.id }, 'planning failed');
    return { verdict: 'failed', reason: `${explainError(error)}.`, fix: 'Put that right, then try again.' };
  }
}

export function blockedBy({ reason, fix }: Blocked): Stopped {
  return { verdict: 'blocked', reason, fix };
}

function recall({ record }: Queued): Assessment | undefined {
  const { remembered } = record;
  return remembered && { readings: [remembered.reading], doubts: [], explicitScope: remembered.explicitScope };
}

async function assess({ task, record }: Queued, mandate: Mandate): Promise<Assessment> {
  const reasons: string[] = [];
  for (const planner of PLANNERS) {
    const result = await planner({ task, answers: record.answers, mandate });
    if (!('declined' in result)) return result;
    reasons.push(result.declined);
  }
  throw new Blocked(
    `This task needs Claude. The built-in planner declined it: ${reasons[0]}.`,
    'This release has no Claude planner. Reword the task as a file chore; `demur check` shows how it reads.',
  );
}

async function stage(agent: Agent, spared: Set<string>, mandate: Mandate, assessment: Assessment): Promise<Offer[]> {
  const world = {
    mandate,
    snapshot: takeSnapshot(agent.progress),
    progress: agent.progress,
    archives: knownArchives(agent.store),
    spared,
    nowMs: agent.now(),
    timezone: agent.settings.timezone,
  };
  const staged: { plan: Plan; digest: string }[] = [];
  for (const reading of assessment.readings) {
    const plan = await planRecipe(reading, world);
    staged.push({ plan, digest: planDigest(plan) });
  }
  const explicit = assessment.explicitScope && new Set(staged.map(({ digest }) => digest)).size === 1;
  return staged.map(({ plan, digest }) => ({
    plan,
    digest,
    breadth: plan.reading.breadth,
    reversible: isReversible(plan, { explicit }),
    idle: plan.effects.length === 0,
    unproven: false,
  }));
}
