// What is put to the person when a plan's premises no longer hold: what has changed, beside the same steps.

import { diffArrays } from 'diff';
import type { Claim } from '../../core/evidence.js';
import type { Change } from '../../core/premise.js';
import { abridge, plural } from '../../core/words.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { hasLeft } from '../../effects/send.js';
import { blobsOf } from '../../store/blobs.js';
import { flat } from '../../tools/evidence.js';
import { keptText, NOT_THERE } from '../../tools/premises.js';
import type { Agent } from '../agent.js';
import { type Outdated, SOON_MS } from '../apply/recheck.js';
import { type FollowUp, nameOf, type StepOutcome } from './follow-up.js';

/** The reason of the step that was held. */
export const OUTDATED = 'was not sent, because its facts no longer hold';

const MOST_LINES = 16;
const LONGEST_LINE = 240;
const PATIENCE_MS = 1000;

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
      .map((quote) => `No longer in ${source}: "${quote}"`),
  );
  const details = [
    ...vanished,
    ...texts.flatMap(({ was, before, after }) => describeChange(was.source, before, after)),
    ...unread.map(({ premise, why }) => `Could not be read: ${premise.source} (${why})`),
    ...steps.flatMap(({ effect, result }) =>
      result.state === 'already so' ? `${nameOf(plan, effect)} is already so, and is left out.` : [],
    ),
  ];
  const stuck = steps.find(({ result }) => 'reason' in result);
  const isLeft = (step: StepOutcome): boolean => step === stuck || ['dropped', 'undone'].includes(step.result.state);
  // A file that the plan would change is not written over, even anyway.
  const canGo = stuck !== undefined && isOutward(stuck.effect);
  const sent = steps.filter(({ result }) => hasLeft(result)).length;
  const lead = sent > 0 ? `${plural(sent, 'step')} had gone, and the rest was not sent` : 'Nothing was sent';
  const sources = (changes.length > 0 ? changes.map(({ was }) => was) : unread.map(({ premise }) => premise)).map(
    ({ source }) => source,
  );
  const what = changes.length > 0 ? 'has changed since the plan was made' : 'could not be read again';
  const claims = plan.claims?.map((claim) => doubted(claim, changes));
  const anyway = {
    key: 'anyway',
    text: 'Send it anyway',
    effects: steps.filter(isLeft).map(({ effect }) => effect),
    terms: {
      claims,
      premises: plan.premises?.map((premise) => changes.find(({ was }) => was === premise)?.now ?? premise),
      finalUntilMs: agent.now() + SOON_MS,
    },
  };
  return {
    type: 'approval_needed',
    words: {
      reason: `${lead}: what it rests on ${what} (${abridge([...new Set(sources)])}).`,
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

function describeChange(source: string, before: string | undefined, after: string | undefined): string[] {
  if (after === NOT_THERE || before === NOT_THERE)
    return [`${source}: it ${after === NOT_THERE ? 'is no longer there' : 'was not there, and now is'}`];
  const parts =
    before === undefined || after === undefined
      ? undefined
      : diffArrays(linesOf(before), linesOf(after), { timeout: PATIENCE_MS });
  const lines = (parts ?? []).flatMap(({ added, removed, value }, index) => {
    const other = parts?.[removed ? index + 1 : index - 1];
    const twins = other?.added || other?.removed ? other.value : [];
    return added || removed
      ? value.map((line, at) => `${source} ${added ? 'now says' : 'said'}: ${aroundDifference(line, twins[at])}`)
      : [];
  });
  if (lines.length === 0)
    return [`${source}: it has changed${parts ? ', in its layout alone' : ', and is too long to compare'}`];
  return lines.length > MOST_LINES
    ? [...lines.slice(0, MOST_LINES), `${source}: ${lines.length - MOST_LINES} more lines differ`]
    : lines;
}

/** JSON often comes as one line. It is laid out with a record to each, so that a change shows whose it is. */
function linesOf(text: string): string[] {
  const records = (value: unknown, path: string): string[] => {
    const inside = value && typeof value === 'object' ? Object.entries(value) : [];
    const json = JSON.stringify(value);
    if (json.length <= LONGEST_LINE || inside.length === 0) return [path ? `${path}: ${json}` : json];
    const label = (key: string, each: unknown): string => (Array.isArray(value) ? String(Object(each).id ?? '') : key);
    return inside.flatMap(([key, each]) => records(each, [path, label(key, each)].filter(Boolean).join('.')));
  };
  try {
    return records(JSON.parse(text), '');
  } catch {
    return text.split('\n');
  }
}

function aroundDifference(line: string, twin = ''): string {
  let same = 0;
  while (same < line.length && line[same] === twin[same]) same++;
  const start = line.length > LONGEST_LINE ? Math.max(0, same - LONGEST_LINE / 2) : 0;
  return `${start > 0 ? '...' : ''}${line.slice(start, start + LONGEST_LINE)}${start + LONGEST_LINE < line.length ? '...' : ''}`;
}
