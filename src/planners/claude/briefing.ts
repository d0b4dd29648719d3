// What a conversation starts with.

import { readFileSync } from 'node:fs';
import { grantsOf, reachesOutside } from '../../core/grants.js';
import { shortHashOf } from '../../core/hash.js';
import { describeMoment, localDay } from '../../core/wall-clock.js';
import { describeOutward } from '../../effects/registry.js';
import { packagePath } from '../../home/package.js';
import { tildePath } from '../../home/paths.js';
import { describeRule } from '../../memory/rules.js';
import { nearestTop } from '../../sandbox/repository.js';
import { servicesOf } from '../../services/used.js';
import { readGuide, readSoul } from '../guidance.js';
import type { Request } from '../planner.js';

const MOST_LESSONS = 8;
const MOST_EARLIER = 50;
const EDIT_LESSON =
  'The person edited an earlier draft for this task (- as drafted, + as they wrote it). Carry over what would apply again, such as tone and wording, but not the facts of that one case.';

/** `more` are the names of further prompts. */
export function systemPrompt({ context, task }: Request, name: 'assess' | 'build', ...more: string[]): string {
  const shipped = (path: string): string => readFileSync(packagePath(`src/planners/${path}`), 'utf8');
  const names = [
    name,
    'evidence',
    ...(reachesOutside(task) ? ['outside'] : []),
    ...(task.ticket ? ['ticket'] : []),
    ...more,
  ];
  const prompts = names.map((each) => shipped(`claude/prompts/${each}.md`));
  if (more.includes('routine')) prompts.push(shipped('routine/routine.d.ts').replace(/^ *\/\/.*\n/gm, ''));
  const soul = readSoul(context.home);
  return [...prompts, soul.trim() && tagged('soul', soul)].join('\n').trim();
}

/** Throws Blocked if a guide can't be loaded. */
export function briefing({ task, answers, mandate, context, ledger, rejections, edits, wentOut }: Request): string {
  const guides = task.guide.map((name) => readGuide(name, context.home, mandate));
  for (const { path } of guides) ledger.sent(path);
  const named = (folder: string): string =>
    `${tildePath(folder)} (${nearestTop(folder) ? 'under git' : 'not under git'})`;
  const folders = [
    ...mandate.change.map((folder) => `may change: ${named(folder)}`),
    ...mandate.read.map((folder) => `may only read: ${named(folder)}`),
  ];
  const facts = [
    ...folders,
    folders.length > 0 ? 'Relative paths start at the first folder.' : 'It has no folders.',
    ...servicesOf(task)
      .flatMap((service) => service.describe(task, context.settings))
      .map((line) => `allowed: ${line}`),
    `Commands may be run while carrying it out: ${task.allow.includes('shell') ? `yes, with no network${grantsOf(task, 'packages').length > 0 ? ' but the package hosts' : ''}` : 'no'}`,
    task.doneWhen && `Must pass before anything is applied: ${task.doneWhen}`,
    task.every && `It repeats: ${task.every.text}`,
    `Now: ${describeMoment(context.now(), context.settings.timezone)}`,
  ];
  return [
    tagged('task', task.text),
    tagged('mandate', facts.filter(Boolean).join('\n')),
    ...answers.map(({ asked, text }) => tagged('answer', `The person was asked: ${asked}\nThey answered: ${text}`)),
    ...context.rulesIn(mandate.folders).map((rule) => tagged('rule', `${rule.id}: ${describeRule(rule)}`)),
    ...rejections
      .slice(-MOST_LESSONS)
      .map((each) => tagged('lesson', `For "${each.task}", this was turned down: ${each.attempt}\n${each.lesson}`)),
    ...edits.map((difference) => sealed('edit', `${EDIT_LESSON}\n${difference}`)),
    ...wentOut
      .filter(({ isOwn }) => isOwn)
      .slice(0, MOST_EARLIER)
      .map(({ effect, atMs, isCertain }) =>
        tagged(
          'earlier',
          `${localDay(atMs, context.settings.timezone)}, ${isCertain ? 'done' : 'perhaps done'}: ${describeOutward(effect)}`,
        ),
      ),
    ...guides.map(({ text }) => tagged('guide', text)),
  ].join('\n');
}

export function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`;
}

/** For text that is not the person's. It can't close a tag whose name depends on what is in it. */
export function sealed(tag: string, text: string): string {
  return tagged(`${tag}-${shortHashOf(text).slice(0, 8)}`, text);
}
