// stage -> gate, for one assessed task. Nothing here changes a file of the person's.
import type { Assessment, Reading } from '../core/assessment.js';
import type { Check } from '../core/evidence.js';
import { type Candidate, type Decision, gate } from '../core/gate.js';
import type { Stopped } from '../core/halt.js';
import { isReversible, itemsOf, type Plan, planDigest, writtenPaths } from '../effects/plan.js';
import { everythingIn, type Mandate } from '../home/mandate.js';
import { buildReading } from '../planners/claude/planner.js';
import type { Request } from '../planners/planner.js';
import { planRecipe } from '../recipes/plan.js';
import type { Surroundings } from '../recipes/select.js';
import { takeSnapshot } from '../recipes/snapshot.js';
import { includesTracked } from '../sandbox/repository.js';
import { knownArchives, sparedPaths } from '../store/left-alone.js';
import type { Agent } from './agent.js';
import { type Assessed, orStopped, requestFor } from './assess.js';

export interface Offer extends Candidate {
  reading: Reading;
  /** Absent for open-ended work that has not been built. */
  plan: Plan | undefined;
  /** Why it is not reversible, where the kinds of its effects don't say. */
  hazard?: string;
}

export interface Staged {
  verdict: Extract<Decision<Offer>, { options: unknown }>['verdict'];
  assessment: Assessment;
  /** One for each reading. */
  offers: Offer[];
  /** One for each distinct plan. */
  options: Offer[];
  /** Has a plan, unless the verdict is `clarify`. */
  safest: Offer;
}

export type Proposal = Staged | Stopped;

/** With `spares: false`, files that the person took back from this task are considered too. */
export async function propose(
  agent: Agent,
  { queued, ledger, result }: Assessed,
  { spares = true } = {},
): Promise<Proposal> {
  if ('verdict' in result) return result;
  return orStopped(agent, queued, async () => {
    const request = requestFor(agent, queued, ledger);
    const spared = spares ? sparedPaths(agent.store, queued.record.key) : new Set<string>();
    const offers = result.outOfScope ? [] : await stageRecipes(request, result, spared);
    const proposal = decide(request, result, offers, spared);
    if (!('safest' in proposal) || proposal.verdict === 'clarify' || proposal.safest.plan) return proposal;

    // The gate would let this reading go ahead, so it is built; then the gate judges what was really staged.
    const { reading } = proposal.safest;
    if (!reading.contract) throw new Error('A reading has neither a recipe nor a contract');
    ledger.note({ reading: reading.text, contract: reading.contract });
    const plan = await buildReading(request, { reading, contract: reading.contract, assessment: result, spared });
    const built = classify(plan, request.mandate, result, false);
    return decide(
      request,
      result,
      built.idle ? [built] : offers.map((offer) => (offer === proposal.safest ? built : offer)),
      spared,
    );
  });
}

function decide({ task, desk }: Request, given: Assessment, offers: Offer[], spared: ReadonlySet<string>): Proposal {
  const [first] = offers.toSorted((a, b) => a.breadth - b.breadth);
  const takesUncommitted = first?.reading.contract?.uses_uncommitted && !given.explicitScope;
  // Once the person has taken a guess back, the task asks rather than guess again.
  const wouldGuessAgain = spared.size > 0 && new Set(offers.map(({ digest }) => digest)).size > 1;
  const assessment = takesUncommitted
    ? { ...given, missingIntent: 'Your uncommitted work is included only if you choose that.' }
    : given;
  // The built-in planner's readings are all that the words can mean, so if none matches there is nothing to ask.
  const isMoot = offers.every(({ idle, reading }) => idle && !reading.fromModel);
  const decision = gate({
    blocked: assessment.outOfScope !== undefined,
    candidates: offers,
    similarRejections: 0,
    missingIntent: (assessment.missingIntent !== undefined && !isMoot) || wouldGuessAgain,
    review: task.review || desk.settings.review,
    permitted: false,
  });
  if ('options' in decision) return { ...decision, assessment, offers };

  const { claims, questions = [], outOfScope = '', missingIntent } = assessment;
  if (decision.verdict === 'blocked')
    return {
      verdict: 'blocked',
      reason: outOfScope,
      fix: 'Reword or remove the task.',
      claims,
    };
  return {
    verdict: 'ask',
    reason: missingIntent || 'It does not say enough to start on.',
    fix: 'Answer in a sentence, in quotes.',
    questions,
    claims,
    choices: [],
  };
}

async function stageRecipes(
  { task, desk, mandate }: Request,
  assessment: Assessment,
  spared: ReadonlySet<string>,
): Promise<Offer[]> {
  const world: Surroundings = {
    // A model's recipe must not give a secret a name under which it could then be read.
    mandate: assessment.readings.some(({ fromModel }) => fromModel)
      ? { ...mandate, isOffLimits: (path) => mandate.isOffLimits(path) || mandate.isSecret(path) }
      : mandate,
    snapshot: takeSnapshot(desk.progress),
    progress: desk.progress,
    archives: knownArchives(desk.store),
    spared,
    nowMs: desk.now(),
    timezone: desk.settings.timezone,
  };
  const checks: Check[] | undefined = task.doneWhen
    ? [{ name: task.doneWhen, result: 'not run', detail: 'a file chore has no staged copy to run it in' }]
    : undefined;
  const plans: (Plan | undefined)[] = [];
  for (const reading of assessment.readings) {
    plans.push(
      reading.recipe && { ...(await planRecipe(reading, reading.recipe, world)), claims: assessment.claims, checks },
    );
  }
  const explicit = assessment.explicitScope && new Set(plans.map((plan) => plan && planDigest(plan))).size === 1;
  const areAllRecipes = plans.every(Boolean);
  return assessment.readings.map((reading, index) => {
    const plan = plans[index];
    if (!plan) return unbuilt(reading, index);
    // Which of a model's recipes is the narrowest is counted, not taken on trust.
    const breadth =
      reading.fromModel && areAllRecipes ? itemsOf(plan).length + reading.breadth / plans.length : reading.breadth;
    return { ...classify(plan, mandate, assessment, explicit), breadth };
  });
}

/** What the contract predicts can only make the gate stricter: nothing is applied before it is built and judged again. */
function unbuilt(reading: Reading, index: number): Offer {
  const reversible = !reading.contract?.removes_files && !reading.contract?.outside_action;
  return {
    reading,
    plan: undefined,
    digest: `unbuilt ${index}`,
    breadth: reading.breadth,
    reversible,
    idle: false,
    unproven: false,
  };
}

function classify(plan: Plan, mandate: Mandate, { claims: findings = [] }: Assessment, explicit: boolean): Offer {
  const { reading, claims = [], checks = [] } = plan;
  // A chore that the person worded is theirs to aim; a model's plan is held to more.
  const hazard = reading.fromModel && hazardIn(plan, mandate);
  return {
    reading,
    plan,
    hazard,
    digest: planDigest(plan),
    breadth: reading.breadth,
    reversible: !hazard && isReversible(plan, { explicit }),
    idle: plan.effects.length === 0,
    unproven:
      claims.some(({ status, aside }) => status !== 'verified' && !aside) ||
      findings.some(({ downgraded }) => downgraded) ||
      checks.some(({ result }) => result !== 'passed'),
  };
}

function hazardIn(plan: Plan, mandate: Mandate): string | undefined {
  const paths = writtenPaths(plan);
  const reached = [...paths, ...paths.flatMap(everythingIn)];
  if (reached.some(mandate.isSecret)) return 'It moves files that are on the never-read list.';
  if (reached.some(mandate.isConfig)) return 'It changes configuration that other systems may act on at once.';
  return includesTracked(paths) ? 'It changes files that git tracks, in your working tree.' : undefined;
}
