// The digest's facts, from stored state and with no model. Both of its forms are made from these.

import type { Entry } from '../core/entry.js';
import type { Task } from '../core/task.js';
import { addDays, DAY_MS, roughly } from '../core/time.js';
import { localDay, localTime, type Zone } from '../core/wall-clock.js';
import { formatDollars, needsYou, plural, shellWord } from '../core/words.js';
import { type Account, accountOf } from '../effects/account.js';
import { findPlan, folderOf } from '../effects/plan.js';
import type { Status } from '../health/status.js';
import { tildePath } from '../home/paths.js';
import { commandFor, commandFromAfar, gistOf } from '../notify/wording.js';
import { openEntries } from '../outbox/entries.js';
import { describeTiming, type RankedEntry, rankEntries } from '../outbox/order.js';
import { describeRunFolder } from '../outbox/run-folder.js';
import type { Queue } from '../queue/read.js';
import type { HomeContext } from '../services/context.js';
import { isFarAhead } from '../store/clock.js';
import { type Gap, gapsSince } from '../store/gaps.js';
import { type Run, runsSince } from '../store/runs.js';
import { monthSpend, spendSince } from '../store/spend.js';

export interface Item {
  title: string;
  lines?: string[];
  command?: string;
}

export interface Section {
  heading: string;
  items: Item[];
  /** Said in place of items, when there are none. */
  none: string;
  /** The command that lists all of them, for when there are too many. */
  rest?: string;
}

export interface ChartDay {
  day: string;
  done: number;
  asked: number;
  trouble: number;
}

export interface Digest {
  from: string;
  until: string;
  healthy: boolean;
  headline: string;
  sections: Section[];
  week: ChartDay[];
}

export interface Unfinished {
  id: string;
  task: string;
  why: string;
}

type Accounted = Run & Account;

const MOST_ITEMS = 30;
const MOST_DARK_GAPS = 3;

export function gatherDigest(
  context: HomeContext & { readQueue(): Queue },
  sinceMs: number,
  status: Status,
  unfinished: readonly Unfinished[],
  ambiguities: readonly Item[],
): Digest {
  const { store, settings, home } = context;
  const nowMs = context.now();
  const today = localDay(nowMs, settings.timezone);
  const accounted = (fromMs: number): Accounted[] =>
    runsSince(store, fromMs).map((run) => ({ ...run, ...accountOf(store, run) }));
  const runs = accounted(sinceMs).filter(({ atMs }) => !isFarAhead(atMs, nowMs));
  const { tasks } = context.readQueue();
  const open = rankEntries(openEntries(store), tasks, today);
  const needed = open.filter(({ entry }) => entry.type !== 'assumption_made');
  const done = runs.filter(({ isWork }) => isWork);
  const healthy = status.troubles.length === 0;
  const itemOf = (ranked: RankedEntry, commandOf: (entry: Entry) => string): Item => {
    const { entry } = ranked;
    const when = [describeTiming(ranked, today), `${roughly(nowMs - entry.sinceMs)} ago`].filter(Boolean).join('; ');
    const planId = entry.options.find((option) => option.planId !== undefined)?.planId;
    return {
      title: `#${entry.id} ${entry.task ?? 'Alert'} (${when})`,
      lines: [...gistOf(entry), ...folderLines(context, planId)],
      command: commandFor(home, commandOf(entry)),
    };
  };
  const undoOf = ({ taskId = '', runId }: Entry): string => `demur undo ${shellWord(taskId)} --run ${runId}`;

  const sections: Section[] = [
    {
      heading: 'Health',
      none: 'All is well, and there were no gaps.',
      items: [
        ...[...status.troubles, ...status.remarks].map((title) => ({ title })),
        ...gapItems(context, gapsSince(store, sinceMs)),
      ],
    },
    {
      heading: 'Needs you',
      none: 'Nothing.',
      rest: 'demur review',
      items: needed.map((ranked) => itemOf(ranked, commandFromAfar)),
    },
    {
      heading: 'Done on an assumption',
      none: 'Nothing.',
      rest: 'demur review',
      items: open.filter(({ entry }) => entry.type === 'assumption_made').map((ranked) => itemOf(ranked, undoOf)),
    },
    {
      heading: 'Unfinished',
      none: 'Nothing.',
      rest: 'demur',
      items: unfinished.map(({ task, why }) => ({ title: task, lines: [why] })),
    },
    {
      heading: 'Routine work',
      none: 'None.',
      rest: 'demur log',
      items: routineItems(context, tasks, runs.filter(isRoutine)),
    },
    ...preapprovedSection(runs),
    ...undoSection(runs),
    ...newRoutinesSection(context, runs),
    { heading: 'Spend', none: 'Nothing was spent.', items: spendItems(context, sinceMs, today) },
    { heading: 'Claims', none: 'Claude made none.', items: claimItems(runs) },
    {
      heading: 'Recurring ambiguities',
      none: 'None.',
      items: ambiguities.map((item) => ({ ...item, command: item.command && commandFor(home, item.command) })),
    },
  ];
  const needs = needsYou(needed.length);
  return {
    from: localDay(sinceMs, settings.timezone),
    until: today,
    healthy,
    headline: `${healthy ? (status.paused ? 'Paused' : 'Healthy') : 'Not healthy'}; ${needs}; ${plural(done.length, 'run')} done`,
    sections: sections.map((section) => abridged(context, section)),
    week: chartOf(accounted(nowMs - 9 * DAY_MS), today, settings.timezone),
  };
}

function isRoutine({ isWork, outcome, tookBack, undoneSince, body }: Accounted): boolean {
  return isWork || (outcome === 'partial' && !tookBack && undoneSince !== 'all' && body.reading !== undefined);
}

function preapprovedSection(runs: readonly Run[]): Section[] {
  const items = runs.flatMap(({ body }) =>
    (body.preapproved ?? []).map((step) => ({ title: `${body.task}: ${step}` })),
  );
  return items.length > 0 ? [{ heading: 'Sent unasked, as preapproved', none: '', rest: 'demur log', items }] : [];
}

/** Most weeks have none. */
function undoSection(runs: readonly Accounted[]): Section[] {
  const items = runs
    .filter(({ tookBack }) => tookBack)
    .map(({ body, label: [words] }) => ({
      title: `${body.task}: ${words}. ${body.summary}`,
      lines: body.problems?.slice(0, 2),
    }));
  return items.length > 0 ? [{ heading: 'Taken back', none: '', rest: 'demur log', items }] : [];
}

function newRoutinesSection({ home }: HomeContext, runs: readonly Run[]): Section[] {
  const items = runs
    .filter(({ body }) => body.routine === 'written' || body.routine === 'repaired')
    .map(({ body, taskId }) => ({
      title: `${body.task}: Claude has ${body.routine} its routine.`,
      command: commandFor(home, `demur routine ${shellWord(taskId)}`),
    }));
  return items.length > 0 ? [{ heading: 'New routines', none: '', items }] : [];
}

function abridged({ home }: HomeContext, { rest, ...section }: Section): Section {
  const more = section.items.length - MOST_ITEMS;
  if (more <= 0) return section;
  const last = rest
    ? { title: `and ${more} more. To see them all:`, command: commandFor(home, rest) }
    : { title: `and ${more} more` };
  return { ...section, items: [...section.items.slice(0, MOST_ITEMS), last] };
}

/** Tasks in different folders often have the same words. */
function folderLines({ store }: HomeContext, planId: number | undefined): string[] {
  const plan = planId === undefined ? undefined : findPlan(store, planId);
  const folder = plan && folderOf(plan);
  return folder ? [`In ${tildePath(folder)}`] : [];
}

/** A laptop sleeps every night, so the dark gaps are added up, and only the longest are listed. */
function gapItems({ now, settings }: HomeContext, gaps: readonly Gap[]): Item[] {
  const length = ({ fromMs, untilMs = now() }: Gap): number => untilMs - fromMs;
  const span = (gap: Gap): string =>
    `${roughly(length(gap))}, from ${localTime(gap.fromMs, settings.timezone)} ${gap.untilMs === undefined ? 'until now' : `to ${localTime(gap.untilMs, settings.timezone)}`}`;
  const byReason = new Map<string, Gap[]>();
  for (const gap of gaps) byReason.set(gap.reason, [...(byReason.get(gap.reason) ?? []), gap]);
  return [...byReason].map(([reason, alike]) => {
    const longest = alike.toSorted((a, b) => length(b) - length(a)).slice(0, MOST_DARK_GAPS);
    const total = roughly(alike.reduce((sum, gap) => sum + length(gap), 0));
    return {
      title: `Gap: ${reason}`,
      lines: [
        ...(alike.length > longest.length ? [`${alike.length} times, ${total} in all. The longest:`] : []),
        ...longest.map(span),
      ],
    };
  });
}

function routineItems(context: HomeContext, tasks: readonly Task[], done: readonly Accounted[]): Item[] {
  const latest = new Map(done.map((run) => [run.taskKey, run]));
  return [...latest.values()].map((last) => {
    const { taskKey, body, undoneSince } = last;
    const own = done.filter((run) => run.taskKey === taskKey);
    const missed = own.reduce((sum, run) => sum + (run.body.missedSlots ?? 0), 0);
    const count =
      own.length > 1 || missed > 0
        ? `${plural(own.length, 'run')}${missed > 0 ? `, ${plural(missed, 'slot')} caught up` : ''}. Last: `
        : '';
    return {
      title: `${body.task}: ${count}${body.summary}${undoneSince ? ' Part of that has been undone.' : ''}`,
      lines: [describeRunFolder(context, last, tasks) ?? []].flat(),
    };
  });
}

function spendItems({ store, settings }: HomeContext, sinceMs: number, today: string): Item[] {
  const [period, month] = [spendSince(store, sinceMs), monthSpend(store, today.slice(0, 7))];
  if (period.calls + month.calls === 0) return [];
  return [
    {
      title: `${formatDollars(period.dollars)} in ${plural(period.calls, 'call')}. This month: ${formatDollars(month.dollars)} of ${formatDollars(settings.budget.month)}.`,
    },
  ];
}

function claimItems(runs: readonly Run[]): Item[] {
  // An approved plan repeats the claims of the run that made it.
  const claims = runs.filter(({ body }) => body.answer === undefined).flatMap(({ body }) => body.claims ?? []);
  const verified = claims.filter(({ status }) => status === 'verified').length;
  const downgraded = claims.filter((claim) => claim.downgraded).length;
  const cited = downgraded > 0 ? ` (${downgraded} with a citation that did not hold)` : '';
  return claims.length > 0 ? [{ title: `${verified} verified, ${claims.length - verified} unverified${cited}.` }] : [];
}

/** The last seven whole days, and today so far. */
function chartOf(runs: readonly Accounted[], today: string, timezone: Zone): ChartDay[] {
  const dated = runs.map((run) => ({ run, day: localDay(run.atMs, timezone) }));
  return Array.from({ length: 8 }, (_, index) => {
    const day = addDays(today, index - 7);
    const own = dated.filter((each) => each.day === day).map(({ run }) => run);
    const count = (...outcomes: string[]): number =>
      own.filter(({ outcome, body }) => outcomes.includes(outcome) && body.answer === undefined).length;
    return {
      day,
      done: own.filter(({ isWork }) => isWork).length,
      asked: count('waiting'),
      trouble: count('blocked', 'failed', 'partial'),
    };
  });
}
