// What `review` and the page show of an entry.

import { basename, dirname, extname } from 'node:path';
import { answersOf } from '../../core/answers.js';
import type { Entry, Option } from '../../core/entry.js';
import { localDay } from '../../core/wall-clock.js';
import { formatBytes, formatCount } from '../../core/words.js';
import { eachFound } from '../../effects/found.js';
import type { Item } from '../../effects/kind.js';
import { countSteps, describeEffects, filesOf, findPlan, folderOf, type Plan, shortPath } from '../../effects/plan.js';
import { type Effect, isOutward } from '../../effects/registry.js';
import { openEntries } from '../../outbox/entries.js';
import { type RankedEntry, rankEntries } from '../../outbox/order.js';
import type { Agent } from '../agent.js';
import { maskedDiff } from '../entries/question.js';

export interface Step {
  number: number;
  line: string;
  /** The file that it is about, or else the whole line. */
  name: string;
  /** What happens to that file, such as "move to archive/". */
  action?: string;
  canStrike: boolean;
}

export interface Preview {
  /** The folder that the steps' paths start from, if they have any. */
  base: string | undefined;
  total: number;
  steps: Step[];
  lineOf(number: number): string | undefined;
  /** The shape of a plan that has more steps than are shown. */
  summary: string[];
  diff: string[];
  canStrike: boolean;
}

const MOST_GROUPS = 4;

export function rankedInbox(agent: Agent): RankedEntry[] {
  return rankEntries(openEntries(agent.store), agent.readQueue().tasks, localDay(agent.now(), agent.settings.timezone));
}

export function inboxOf(agent: Agent): Entry[] {
  return rankedInbox(agent).map(({ entry }) => entry);
}

export function previewOf(
  agent: Agent,
  entry: Entry,
  option: Option,
  { skip = 0, most }: { skip?: number; most: number },
): Preview | undefined {
  const plan = option.planId === undefined ? undefined : findPlan(agent.store, option.planId);
  if (!plan || !option.consequence) return undefined;
  const total = countSteps(plan);
  const isOpen = entry.status === 'open' && answersOf(entry).options.includes(option) && total > 1;
  const canStrike = (index: number): boolean => {
    const effect = plan.effects[index];
    return isOpen && effect !== undefined && (!plan.coupled || isOutward(effect));
  };
  return {
    base: folderOf(plan),
    total,
    steps: describeEffects(plan, { skip, most }).map((line, index) => ({
      number: skip + index + 1,
      line,
      ...nameAndAction(plan.base, plan.effects[skip + index], line),
      canStrike: canStrike(skip + index),
    })),
    lineOf: (number) => describeEffects({ ...plan, effects: plan.effects.slice(number - 1, number) })[0],
    summary: total > most ? summaryOf(plan) : [],
    diff: maskedDiff(agent, plan),
    canStrike: plan.effects.some((_effect, index) => canStrike(index)),
  };
}

function nameAndAction(base: string, effect: Effect | undefined, line: string): Pick<Step, 'name' | 'action'> {
  if (!effect || isOutward(effect)) return { name: line };
  const name = shortPath(base, effect.path);
  if ('to' in effect) {
    const keepsName = basename(effect.to) === basename(effect.path);
    const destination = keepsName ? `${shortPath(base, dirname(effect.to))}/` : shortPath(base, effect.to);
    return { name, action: `${effect.kind} to ${destination}` };
  }
  const start = [`${name}/`, name].find((each) => line.startsWith(`${effect.kind} ${each}`));
  return start ? { name: start, action: effect.kind + line.slice(`${effect.kind} ${start}`.length) } : { name: line };
}

function summaryOf(plan: Plan): string[] {
  const items = plan.found ? [...eachFound(plan)] : filesOf(plan);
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
