// What `review` and the page show of an entry.

import { extname } from 'node:path';
import { answersOf } from '../../core/answers.js';
import type { Entry, Option } from '../../core/entry.js';
import { formatBytes, formatCount } from '../../core/words.js';
import type { Item } from '../../effects/kind.js';
import { describeEffects, filesOf, findPlan, type Plan, shortPath } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { openEntries } from '../../outbox/entries.js';
import type { Agent } from '../agent.js';
import { maskedDiff } from '../entries/question.js';

export interface Preview {
  /** The folder that the steps' paths start from, if they have any. */
  base: string | undefined;
  total: number;
  steps: { number: number; line: string; canStrike: boolean }[];
  lineOf(number: number): string | undefined;
  /** The shape of a plan that has more steps than are shown. */
  summary: string[];
  diff: string[];
  canStrike: boolean;
}

const MOST_GROUPS = 4;
const URGENCY: Entry['type'][] = [
  'alert',
  'clarification_needed',
  'approval_needed',
  'blocked',
  'assumption_made',
  'report',
];

/** What holds work up comes first. */
export function inboxOf({ store }: Agent): Entry[] {
  return openEntries(store).toSorted((a, b) => URGENCY.indexOf(a.type) - URGENCY.indexOf(b.type));
}

export function previewOf(
  agent: Agent,
  entry: Entry,
  option: Option,
  { skip = 0, most }: { skip?: number; most: number },
): Preview | undefined {
  const plan = option.planId === undefined ? undefined : findPlan(agent.store, option.planId);
  if (!plan || !option.consequence) return undefined;
  const part = { ...plan, effects: plan.effects.slice(skip, skip + most), found: plan.found?.slice(skip, skip + most) };
  const total = (plan.found ?? plan.effects).length;
  const isOpen = entry.status === 'open' && answersOf(entry).options.includes(option) && total > 1;
  const canStrike = (index: number): boolean => {
    const effect = plan.effects[index];
    return isOpen && effect !== undefined && (!plan.coupled || isOutward(effect));
  };
  return {
    base: !plan.found && plan.effects.every(isOutward) ? undefined : plan.base,
    total,
    steps: describeEffects(part).map((line, index) => ({
      number: skip + index + 1,
      line,
      canStrike: canStrike(skip + index),
    })),
    lineOf: (number) => describeEffects({ ...plan, effects: plan.effects.slice(number - 1, number) })[0],
    summary: total > most ? summaryOf(plan) : [],
    diff: maskedDiff(agent, plan),
    canStrike: plan.effects.some((_effect, index) => canStrike(index)),
  };
}

function summaryOf(plan: Plan): string[] {
  const items = filesOf(plan);
  const largest = items.reduce(
    (most: Item | undefined, item) => (item.was.bytes > (most?.was.bytes ?? 0) ? item : most),
    undefined,
  );
  const tally = (label: string, groupOf: (item: Item) => string): string => {
    const counts = new Map<string, number>();
    for (const group of items.map(groupOf)) counts.set(group, (counts.get(group) ?? 0) + 1);
    const groups = [...counts].sort(([, a], [, b]) => b - a).map(([group, count]) => `${group} ${formatCount(count)}`);
    const more = groups.length > MOST_GROUPS ? `; and ${formatCount(groups.length - MOST_GROUPS)} more` : '';
    return `By ${label}: ${groups.slice(0, MOST_GROUPS).join('; ')}${more}`;
  };
  if (items.length === 0) return [];
  return [
    tally('folder', ({ path }) => /^[^/]+\//.exec(path.slice(plan.base.length + 1))?.[0] ?? 'at the top'),
    tally('type', ({ path, was }) =>
      was.type === 'folder' ? 'folders' : extname(path).toLowerCase() || 'no extension',
    ),
    ...(largest ? [`Largest: ${shortPath(plan.base, largest.path)}, ${formatBytes(largest.was.bytes)}`] : []),
  ];
}
