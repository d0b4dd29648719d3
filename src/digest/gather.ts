// The digest's facts, from stored state and with no model. Both of its forms are made from these.

import type { Entry } from '../core/entry.js';
import { addDays, DAY_MS, roughly } from '../core/time.js';
import { localDay, localTime, type Zone } from '../core/wall-clock.js';
import { formatDollars, needsYou, plural, shellWord } from '../core/words.js';
import { type Account, accountOf } from '../effects/account.js';
import type { Status } from '../health/status.js';
import { commandFor, commandFromAfar, gistOf } from '../notify/wording.js';
import { openEntries } from '../outbox/entries.js';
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
  context: HomeContext,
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
  const open = openEntries(store).toSorted((a, b) => a.sinceMs - b.sinceMs);
  const needed = open.filter(({ type }) => type !== 'assumption_made');
  const done = runs.filter(({ isWork }) => isWork);
  const healthy = status.troubles.length === 0;
  const itemOf = (entry: Entry, command: string): Item => ({
    title: `#${entry.id} ${entry.task ?? 'Alert'} (${roughly(nowMs - entry.sinceMs)} ago)`,
    lines: gistOf(entry),
    command: commandFor(home, command),
  });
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
    { heading: 'Needs you', none: 'Nothing.', items: needed.map((entry) => itemOf(entry, commandFromAfar(entry))) },
    {
      heading: 'Done on an assumption',
      none: 'Nothing.',
      items: open.filter(({ type }) => type === 'assumption_made').map((entry) => itemOf(entry, undoOf(entry))),
    },
    {
      heading: 'Unfinished',
      none: 'Nothing.',
      items: unfinished.map(({ task, why }) => ({ title: task, lines: [why] })),
    },
    {
      heading: 'Routine work',
      none: 'None.',
      items: routineItems(runs.filter(isRoutine)),
    },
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
    sections: sections.map(abridged),
    week: chartOf(accounted(nowMs - 9 * DAY_MS), today, settings.timezone),
  };
}

function isRoutine({ isWork, outcome, tookBack, undoneSince, body }: Accounted): boolean {
  return isWork || (outcome === 'partial' && !tookBack && undoneSince !== 'all' && body.reading !== undefined);
}

/** Most weeks have none. */
function undoSection(runs: readonly Accounted[]): Section[] {
  const items = runs
    .filter(({ tookBack }) => tookBack)
    .map(({ body, label: [words] }) => ({
      title: `${body.task}: ${words}. ${body.summary}`,
      lines: body.problems?.slice(0, 1),
    }));
  return items.length > 0 ? [{ heading: 'Taken back', none: '', items }] : [];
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

function abridged(section: Section): Section {
  const more = section.items.length - MOST_ITEMS;
  return more > 0
    ? { ...section, items: [...section.items.slice(0, MOST_ITEMS), { title: `and ${more} more` }] }
    : section;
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

function routineItems(done: readonly Accounted[]): Item[] {
  const latest = new Map(done.map((run) => [run.taskKey, run]));
  return [...latest.values()].map(({ taskKey, body, undoneSince }) => {
    const own = done.filter((run) => run.taskKey === taskKey);
    const missed = own.reduce((sum, run) => sum + (run.body.missedSlots ?? 0), 0);
    const count =
      own.length > 1 || missed > 0
        ? `${plural(own.length, 'run')}${missed > 0 ? `, ${plural(missed, 'slot')} caught up` : ''}. Last: `
        : '';
    return { title: `${body.task}: ${count}${body.summary}${undoneSince ? ' Part of that has been undone.' : ''}` };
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
