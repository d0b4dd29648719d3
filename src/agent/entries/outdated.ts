// What is put to the person when a plan's premises no longer hold: what has changed, beside the same steps.

import type { Claim } from '../../core/evidence.js';
import { type Change, plainSource } from '../../core/premise.js';
import { abridge, plural } from '../../core/words.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { hasLeft } from '../../effects/send.js';
import { blobsOf } from '../../store/blobs.js';
import { flat } from '../../tools/evidence.js';
import { keptText } from '../../tools/premises.js';
import type { Agent } from '../agent.js';
import { type Outdated, SOON_MS } from '../apply/recheck.js';
import { describeDifference } from './difference.js';
import { type FollowUp, nameOf, type StepOutcome } from './follow-up.js';

/** The reason of the step that was held. */
export const OUTDATED = 'was not sent, because its facts no longer hold';

export function outdatedFollowUp(
  agent: Agent,
  plan: Plan,
  steps: readonly StepOutcome[],
  { changes, unread }: Outdated,
): FollowUp {
  const blobs = blobsOf(agent.home);
  const texts = changes.map((change) => ({
    ...change,
    before: keptText(blobs, change.was),
    after: keptText(blobs, change.now),
  }));
  const vanished = texts.flatMap(({ was: { quotes = [], source }, after }) =>
    quotes
      .filter((quote) => after !== undefined && !flat(after).includes(quote))
      .map((quote) => `No longer in ${plainSource(source)}: "${quote}"`),
  );
  // The addresses and ids that the plan sends to.
  const names = plan.effects
    .filter(isOutward)
    .flatMap(({ path }) => path.replace(/^\w+:(\/\/[^/]+)?/, '').match(/[^/,]*[@\d][^/,]*/g) ?? []);
  const details = [
    ...vanished,
    ...texts.flatMap(({ was, before, after }) => describeDifference(was, before, after, names)),
    ...unread.map(({ source, why }) => `Could not be read: ${plainSource(source)} (${why})`),
    ...steps.flatMap(({ effect, result }) =>
      result.state === 'already so' ? `${nameOf(plan, effect)} is already so, and is left out.` : [],
    ),
  ];
  const stuck = steps.find(({ result }) => 'reason' in result);
  const isLeft = (step: StepOutcome): boolean => step === stuck || ['dropped', 'undone'].includes(step.result.state);
  // A file that the plan would change is not written over, even anyway.
  const canGo = stuck !== undefined && 'reason' in stuck.result && stuck.result.reason === OUTDATED;
  const sent = steps.filter(({ result }) => hasLeft(result)).length;
  const lead = sent > 0 ? `${plural(sent, 'step')} had gone, and the rest was not sent` : 'Nothing was sent';
  const shown = [...changes.map(({ was }) => was), ...unread].map(({ source }) => source);
  const what = changes.length > 0 ? 'has changed since the plan was made' : 'could not be read again';
  const claims = plan.claims?.map((claim) => doubted(claim, changes));
  const anyway = {
    key: 'anyway',
    text: 'Send it anyway',
    effects: steps.filter(isLeft).map(({ effect }) => effect),
    terms: {
      claims,
      premises: plan.premises?.map((premise) => changes.find(({ was }) => was === premise)?.now ?? premise),
      overruled: { sources: [...(plan.overruled?.sources ?? []), ...shown], untilMs: agent.now() + SOON_MS },
    },
  };
  return {
    type: 'approval_needed',
    words: {
      reason: `${lead}: what it rests on ${what} (${abridge([...new Set(shown.map(plainSource))])}).`,
      details:
        canGo || !stuck || !('reason' in stuck.result)
          ? details
          : [...details, `${nameOf(plan, stuck.effect)} ${stuck.result.reason}, so the same steps can't go.`],
      claims,
    },
    choices: canGo ? [anyway] : [],
    replans: true,
  };
}

function doubted(claim: Claim, changes: readonly Change[]): Claim {
  const isOnChanged = changes.some(({ was }) => claim.source?.includes(was.source));
  return isOnChanged ? { text: claim.text, status: 'hypothesis', downgraded: true } : claim;
}
