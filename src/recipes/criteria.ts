// The parts of a selector that are about a file's time and size.
import type { Selector } from '../core/recipe.js';
import { addDays, ago, dayFrom } from '../core/time.js';
import { localDay, type Zone } from '../core/wall-clock.js';

export interface Clock {
  nowMs: number;
  timezone: Zone;
}

export function hasTimeCriteria({ olderThan, newerThan, since, before, period }: Selector): boolean {
  return [olderThan, newerThan, since, before, period].some((part) => part !== undefined);
}

export function timeMatcher(select: Selector, { nowMs, timezone }: Clock): (modifiedMs: number) => boolean {
  const latestMs = select.olderThan ? ago(select.olderThan, nowMs) : Infinity;
  const earliestMs = select.newerThan ? ago(select.newerThan, nowMs) : -Infinity;
  const ranges: DayRange[] = [];
  if (select.since || select.before) ranges.push(select);
  if (select.period) ranges.push(daysOf(select.period, localDay(nowMs, timezone)));
  return (modifiedMs) =>
    modifiedMs < latestMs &&
    modifiedMs > earliestMs &&
    ranges.every(({ since, before }) => {
      const day = localDay(modifiedMs, timezone);
      return (!since || day >= since) && (!before || day < before);
    });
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

function daysOf({ unit, back }: NonNullable<Selector['period']>, today: string): DayRange {
  const [year = 0, month = 0] = today.split('-').map(Number);
  const start = (offset: number): string => {
    if (unit === 'day') return addDays(today, offset);
    return unit === 'month' ? dayFrom(year, month + offset, 1) : dayFrom(year + offset, 1, 1);
  };
  return { since: start(-back), before: start(1 - back) };
}
