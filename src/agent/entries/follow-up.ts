// What is put to the person after a plan with outward effects has run: what to do about a step that went wrong, or
// the next plan. Every option is a saved plan, so no answer needs a model, and none sends what has gone already.

import { asksIfItHappened, type Entry, type EntryBody, type EntryType, type Option } from '../../core/entry.js';
import { hashOfData } from '../../core/hash.js';
import type { TaskRecord } from '../../core/task-record.js';
import { plural } from '../../core/words.js';
import type { StepResult } from '../../effects/journal.js';
import { type Plan, savePlan, shortPath } from '../../effects/plan.js';
import { describeOutward, type Effect, isAddressed, isOutward, kindOf } from '../../effects/registry.js';
import { liveEntries } from '../../outbox/entries.js';
import type { Agent } from '../agent.js';
import { openEntry } from '../transition.js';
import { optionOfPlan } from './question.js';

export interface StepOutcome {
  effect: Effect;
  result: StepResult;
}

export interface FollowUp {
  type: EntryType;
  words: Pick<EntryBody, 'ambiguity' | 'reason' | 'fix' | 'details' | 'claims'>;
  /** `terms` replace those of the plan. */
  choices: { key: string; text: string; effects: Effect[]; shortfall?: string; terms?: Partial<Plan> }[];
  /** It also offers to plan the task again, and recommends that. */
  replans?: boolean;
}

/** `added` are steps that a routine has staged since the yes. */
export function followUpOf(
  plan: Plan,
  steps: readonly StepOutcome[],
  { added = [] }: { added?: Effect[] } = {},
): FollowUp | undefined {
  const stuck = steps.find(({ result }) => 'reason' in result);
  if (!stuck && added.length > 0) {
    const terms = { coupled: added.some((effect) => kindOf(effect).isAuthored), relies: undefined };
    return {
      type: 'approval_needed',
      words: {
        reason: 'The facts had changed at your yes, so the routine ran again. These steps are new or different.',
      },
      choices: [{ key: 'yes', text: plan.reading.text, effects: added, terms }],
    };
  }
  if (!stuck && plan.afterwards && steps.every(({ result }) => result.state === 'done')) {
    const reason = "The branch is ready. Pushing it and opening the pull request can't be taken back.";
    return {
      type: 'approval_needed',
      words: { reason, claims: plan.claims },
      choices: [{ key: 'yes', text: plan.reading.text, effects: plan.afterwards }],
    };
  }
  if (!stuck || !('reason' in stuck.result) || !isOutward(stuck.effect)) return undefined;
  const isLeft = ({ result }: StepOutcome): boolean => result.state === 'dropped' || result.state === 'undone';
  const rest = [...steps.filter(isLeft).map(({ effect }) => effect), ...added];
  const withIt = [...steps.filter((step) => step === stuck || isLeft(step)).map(({ effect }) => effect), ...added];
  const what = `${nameOf(plan, stuck.effect)} ${stuck.result.reason}.`;
  const stopped = rest.length > 0 ? ` The rest of the plan, ${plural(rest.length, 'step')}, was stopped.` : '';
  const andRest = rest.length > 0 ? ', and go on with the rest' : '';
  if (stuck.result.state === 'unknown') {
    const sequel = kindOf(stuck.effect).sequel?.(stuck.effect);
    return {
      type: 'clarification_needed',
      words: {
        ambiguity: what + stopped,
        fix: 'demur does not try it again by itself. Look at the other side, then say which it is.',
      },
      choices: [
        {
          key: 'happened',
          text: `It happened: leave it${andRest}`,
          effects: [...(sequel ? [sequel as Effect] : []), ...rest],
        },
        { key: 'again', text: `It did not happen: do it now${andRest}`, effects: withIt },
      ],
    };
  }
  const isNeeded = rest.some((effect) => isOutward(effect) && kindOf(effect).needs?.kind === stuck.effect.kind);
  const hasRest = stuck.result.state === 'differs' ? rest.length > 0 : rest.some(isOutward) && !isNeeded;
  return {
    type: 'blocked',
    words: {
      reason: what + stopped,
      fix: `Look at the other side${rest.length > 0 || stuck.result.state !== 'differs' ? ' and choose, or answer "no" to leave it so' : ''}.`,
    },
    choices: [
      ...(stuck.result.state === 'differs' ? [] : [{ key: 'again', text: `Try it again${andRest}`, effects: withIt }]),
      ...(hasRest
        ? [{ key: 'rest', text: 'Go on with the rest all the same', effects: rest, shortfall: what.slice(0, -1) }]
        : []),
    ],
  };
}

export function raiseFollowUp(
  agent: Agent,
  record: TaskRecord,
  plan: Plan,
  { type, words, choices, replans }: FollowUp,
  keepDays: number,
): number {
  const options = choices.map(({ key, text, effects, shortfall, terms }): Option => {
    const next: Plan = {
      ...plan,
      effects,
      afterwards: undefined,
      coupled: plan.coupled && !effects.every(isOutward),
      notes: [],
      shortfalls: [...plan.shortfalls, ...(shortfall ? [shortfall] : [])],
      ...terms,
    };
    const shown = effects.length > 0 && optionOfPlan(agent, next);
    return {
      key,
      text,
      ...shown,
      ...(key === 'yes' && { recommended: true }),
      planId: savePlan(agent.store, next),
    };
  });
  if (replans) options.push({ key: 'replan', text: "Plan it again, on today's facts", recommended: true });
  const isRest = plan.remaking !== undefined && plan.memory === undefined && type !== 'clarification_needed';
  const body = {
    task: record.text,
    ...words,
    options,
    ...(isRest && { routine: plan.reading.routine?.origin, outlivesRuns: true as const }),
  };
  return openEntry(agent, { type, taskKey: record.key, topic: hashOfData(body), body: { ...body, keepDays } });
}

export function unknownOutcomeOf({ store }: Agent, taskKey: number): Entry | undefined {
  return liveEntries(store, taskKey).find(asksIfItHappened);
}

/** What a step is called in a sentence about how it went. */
export function nameOf(plan: Plan, effect: Effect): string {
  return isAddressed(effect) ? `[${describeOutward(effect)}]` : shortPath(plan.base, effect.path);
}
