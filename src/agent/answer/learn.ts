// What an answer teaches: rules, when it comes with --always, and a rejection, when it turns something down.
import type { Entry, Option } from '../../core/entry.js';
import { Blocked, Refusal } from '../../core/refusal.js';
import { findPlan, itemsOf, measureItems, type Plan } from '../../effects/plan.js';
import { mandateFor } from '../../fence/mandate.js';
import { permissionFrom } from '../../memory/permissions.js';
import { recordRejection } from '../../memory/rejections.js';
import { addRule, allRules, describeRule, type Rule, type RuleBody, removeRule, rulesFor } from '../../memory/rules.js';
import { closeEntry, openEntries } from '../../outbox/entries.js';
import { scopeOf } from '../../recipes/places.js';
import { taskById, taskByKey, updateTask } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';

export interface Learnt {
  rules: Rule[];
  /** What was made, and what it does not cover. */
  remarks: string[];
}

/** `answer` is the option that was chosen, or the person's own words. */
export function learnAlways(agent: Agent, entry: Entry, { task, record }: Queued, answer: Option | string): Learnt {
  const { store } = agent;
  const mandate = mandateFor(task, agent.home, agent.settings);
  const folders = mandate.folders;
  const plan = typeof answer === 'string' || answer.planId === undefined ? undefined : findPlan(store, answer.planId);
  const isPermission = entry.type === 'approval_needed' && plan !== undefined;
  const bodies = isPermission
    ? [permissionFrom(plan, record, { folders, keepDays: agent.settings.keepDays }) ?? []].flat()
    : meaningsOf(
        entry,
        answer,
        plan,
        scopeOf(entry.options.flatMap(({ planId }) => (planId && findPlan(store, planId)) || [])[0]?.reading, mandate),
      );
  const rules = bodies
    .filter((body) => body.folders.length > 0)
    .map((body) => addRule(store, { body, madeMs: agent.now(), entryId: entry.id, task: task.text }));

  if (!isPermission && rules.length > 0) restOnRules(agent, record.key, rules, plan === undefined);
  if (!isPermission) followRules(agent, rules);
  const made = rules.map(
    (rule) => `Rule ${rule.id}: ${describeRule(rule)} Revoke it with \`demur rules rm ${rule.id}\`.`,
  );
  if (made.length === 0) return { rules, remarks: [whyNoRule(isPermission, folders.length > 0)] };
  if (!isPermission) made.push("It settles meaning only: in later runs, what can't be undone still waits for a yes.");
  else if (task.review || agent.settings.review) made.push('While "review: always" is set, it still asks every time.');
  return { rules, remarks: made };
}

/** The task's own memory of this answer now rests on the rules, and goes with them. */
function restOnRules({ store }: Agent, taskKey: number, rules: readonly Rule[], hadNoPlan: boolean): void {
  const { remembered, answers } = taskByKey(store, taskKey);
  const ids = rules.map(({ id }) => id);
  const last = hadNoPlan && rules[0]?.body.kind === 'answer' ? answers.at(-1) : undefined;
  updateTask(store, taskKey, {
    remembered: remembered && {
      ...remembered,
      reading: { ...remembered.reading, rules: [...(remembered.reading.rules ?? []), ...ids] },
      isOwn: true,
    },
    answers: answers.map((each) => (each === last ? { ...each, rule: ids[0] } : each)),
  });
}

function whyNoRule(isPermission: boolean, hasFolders: boolean): string {
  if (isPermission)
    return 'This yes is for this plan only. Open-ended work is different every time, so no rule can cover it.';
  return `No rule was made: ${hasFolders ? 'this answer settles no open word' : 'rules belong to folders, and this task has none'}.`;
}

function meaningsOf(
  { type, terms = [], task, ambiguity, reason }: Entry,
  answer: Option | string,
  plan: Plan | undefined,
  folders: string[],
): RuleBody[] {
  if (type !== 'clarification_needed' && type !== 'assumption_made') return [];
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

export function revokeRule(agent: Agent, id: number): Rule {
  return agent.store.transaction(() => {
    const rule = allRules(agent.store).find((each) => each.id === id);
    if (!rule)
      throw new Refusal({
        reason: `There is no rule ${id}.`,
        prevented: 'Nothing was revoked.',
        fix: '`demur rules` lists them.',
      });
    removeRule(agent.store, id);
    followRules(agent, []);
    return rule;
  });
}

/** After the rules have changed: questions and guesses that they bear on are planned again, at the next pass. */
function followRules(agent: Agent, made: readonly Rule[]): void {
  const { store } = agent;
  const existing = allRules(store).map(({ id }) => id);
  const terms = made.flatMap(({ body }) =>
    body.kind === 'meaning' ? body.term : body.kind === 'answer' ? body.terms : [],
  );
  for (const { id, type, taskKey, options, terms: open = [] } of openEntries(store)) {
    if (taskKey === undefined || (type !== 'clarification_needed' && type !== 'approval_needed')) continue;
    const [{ planId, reading } = { planId: undefined, reading: undefined }] = options;
    const restsOn = (reading ?? (planId === undefined ? undefined : findPlan(store, planId)?.reading))?.rules ?? [];
    const isStale = restsOn.some((rule) => !existing.includes(rule));
    if (isStale) closeEntry(store, id, 'superseded', agent.now());
    if (isStale || open.some((term) => terms.includes(term))) updateTask(store, taskKey, { dueNow: true });
  }

  for (const task of terms.length > 0 ? agent.readQueue().tasks : []) {
    const record = taskById(store, task.id);
    const { reading, isOwn } = record?.remembered ?? {};
    if (!record || !reading || isOwn || !terms.some((term) => term in reading.choices)) continue;
    try {
      const held = rulesFor(store, scopeOf(reading, mandateFor(task, agent.home, agent.settings)));
      if (made.some(({ id }) => held.some((rule) => rule.id === id)))
        updateTask(store, record.key, { remembered: undefined });
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
    }
  }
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
