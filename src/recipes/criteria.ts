// The parts of a selector that are about a file's time and size.
import type { Selector, When } from '../core/recipe.js';
import { addDays, ago, dayFrom } from '../core/time.js';
import { localDay, type Zone } from '../core/wall-clock.js';

export interface Clock {
  nowMs: number;
  timezone: Zone;
}

export function hasTimeCriteria({ olderThan, newerThan, since, before, period }: When): boolean {
  return [olderThan, newerThan, since, before, period].some((part) => part !== undefined);
}

export function timeMatcher(when: When, clock: Clock): (ms: number) => boolean {
  const judge = timeJudge(when, clock);
  return (ms) => judge(ms) === 'fits';
}

export function timeJudge(when: When, { nowMs, timezone }: Clock): (ms: number) => 'early' | 'fits' | 'late' {
  const latestMs = when.olderThan ? ago(when.olderThan, nowMs) : Infinity;
  const earliestMs = when.newerThan ? ago(when.newerThan, nowMs) : -Infinity;
  const ranges: DayRange[] = [];
  if (when.since || when.before) ranges.push(when);
  if (when.period) ranges.push(daysOf(when.period, localDay(nowMs, timezone)));
  return (ms) => {
    if (ms <= earliestMs) return 'early';
    if (ms >= latestMs) return 'late';
    for (const { since, before } of ranges) {
      const day = localDay(ms, timezone);
      if (since && day < since) return 'early';
      if (before && day >= before) return 'late';
    }
    return 'fits';
  };
}

export function fitsSize({ largerThan, smallerThan, empty }: Selector, bytes: number): boolean {
  if (largerThan && (largerThan.inclusive ? bytes < largerThan.bytes : bytes <= largerThan.bytes)) return false;
  if (smallerThan && (smallerThan.inclusive ? bytes > smallerThan.bytes : bytes >= smallerThan.bytes)) return false;
  return !empty || bytes === 0;
}

interface DayRange {
  since?: string;
  before?: string;
}

function daysOf({ unit, back, edge }: NonNullable<When['period']>, today: string): DayRange {
  const [year = 0, month = 0] = today.split('-').map(Number);
  const start = (offset: number): string => {
    if (unit === 'day') return addDays(today, offset);
    // A week starts on Monday.
    if (unit === 'week') return addDays(today, offset * 7 - ((new Date(today).getUTCDay() + 6) % 7));
    return unit === 'month' ? dayFrom(year, month + offset, 1) : dayFrom(year + offset, 1, 1);
  };
  return edge ? { [edge]: start(-back) } : { since: start(-back), before: start(1 - back) };
}
