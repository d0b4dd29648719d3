// What an answer teaches: rules, when it comes with --always, and a rejection, when it turns something down.
import type { Entry, Option } from '../core/entry.js';
import { findPlan, itemsOf, measureItems, type Plan } from '../effects/plan.js';
import { mandateFor } from '../home/mandate.js';
import { permissionFrom } from '../memory/permissions.js';
import { recordRejection } from '../memory/rejections.js';
import { addRule, describeRule, type Rule, type RuleBody } from '../memory/rules.js';
import { taskByKey, updateTask } from '../store/tasks.js';
import type { Agent } from './agent.js';
import type { Queued } from './sync.js';

export interface Learnt {
  rules: Rule[];
  /** What was made, and what it does not cover. */
  remarks: string[];
}

/** `answer` is the option that was chosen, or the person's own words. */
export function learnAlways(agent: Agent, entry: Entry, { task, record }: Queued, answer: Option | string): Learnt {
  const { store } = agent;
  const { change, read } = mandateFor(task, agent.home, agent.settings);
  const folders = [...change, ...read];
  const plan = typeof answer === 'string' || answer.planId === undefined ? undefined : findPlan(store, answer.planId);
  const isPermission = entry.type === 'approval_needed' && plan !== undefined;
  const bodies = isPermission
    ? [permissionFrom(plan, record, folders) ?? []].flat()
    : meaningsOf(entry, answer, plan, folders);
  const rules = bodies.map((body) => addRule(store, { body, madeMs: agent.now(), entryId: entry.id, task: task.text }));

  // The task's own memory of this answer now rests on the rule, and goes with it.
  const { remembered, answers } = taskByKey(store, record.key);
  if (!isPermission && rules.length > 0) {
    const reading = remembered && {
      ...remembered.reading,
      rules: [...(remembered.reading.rules ?? []), ...rules.map(({ id }) => id)],
    };
    const isJustSaid = !plan && rules[0]?.body.kind === 'answer';
    updateTask(store, record.key, {
      remembered: remembered && reading && { ...remembered, reading, isOwn: true },
      answers: isJustSaid
        ? answers.map((each, index) => (index === answers.length - 1 ? { ...each, rule: rules[0]?.id } : each))
        : answers,
    });
  }

  const isReviewed = task.review || agent.settings.review;
  const remarks = [
    ...rules.map((rule) => `Rule ${rule.id}: ${describeRule(rule)} Revoke it with \`demur rules rm ${rule.id}\`.`),
    rules.length === 0 &&
      (isPermission
        ? 'This yes is for this plan only. Open-ended work is different every time, so no rule can cover it.'
        : 'No rule was made: this answer settles no open word.'),
    rules.length > 0 && isPermission && isReviewed && 'While "review: always" is set, it still asks every time.',
    rules.length > 0 && !isPermission && "That is about meaning only. What can't be undone still waits for a yes.",
  ];
  return { rules, remarks: remarks.filter((remark) => typeof remark === 'string') };
}

function meaningsOf(
  { terms = [], task, ambiguity, reason }: Entry,
  answer: Option | string,
  plan: Plan | undefined,
  folders: string[],
): RuleBody[] {
  if (plan && !plan.reading.fromModel) {
    return terms.flatMap((term): RuleBody[] => {
      const choice = plan.reading.choices[term];
      return choice === undefined ? [] : [{ kind: 'meaning', folders, term, choice }];
    });
  }
  const asked =
    terms.length > 0
      ? `What does "${terms.join('", "')}" mean?`.replaceAll('"', "'")
      : `${task}: ${ambiguity ?? reason}`;
  return [{ kind: 'answer', folders, terms, asked, text: typeof answer === 'string' ? answer : answer.text }];
}

export interface TurnedDown {
  task: string;
  plans: Plan[];
  /** What was offered without a plan. */
  unbuilt?: string[];
  reason: string;
  note?: string;
  /** What the person wanted instead, if they said. */
  instead?: string;
}

export function learnRejection(agent: Agent, { task, plans, unbuilt = [], reason, note, instead }: TurnedDown): void {
  const readings = [...plans.map(({ reading }) => reading.text), ...unbuilt];
  const attempt =
    [...plans.map((plan) => `${plan.reading.text} (${measureItems(itemsOf(plan))})`), ...unbuilt].join('; or ') ||
    'a question';
  const unwanted = `"${readings.join('", or "') || task}"`;
  const lesson = instead
    ? `Wanted "${instead}", not ${unwanted}.`
    : `Not wanted: ${unwanted}${note ? `, because: ${note}` : '.'}`;
  const words = { task, attempt, reason: note ?? reason, lesson: agent.redact(lesson) };
  recordRejection(agent.store, { atMs: agent.now(), ...words, reason: agent.redact(words.reason) }, plans);
}
