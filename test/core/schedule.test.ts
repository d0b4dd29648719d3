import { expect, onTestFinished, test, vi } from 'vitest';
import { nextSlot, parseSchedule } from '../../src/core/schedule.js';
import { localTime, zoneName } from '../../src/core/wall-clock.js';

const FRIDAY_NOON_IN_BERLIN = Date.parse('2027-01-08T11:00Z');

test.each([
  ['sunday 03:00', '2027-01-10 03:00'],
  ['every Monday', '2027-01-11 09:00'],
  ['mon, thu at 5:30pm', '2027-01-11 17:30'],
  ['weekdays 8am', '2027-01-11 08:00'],
  ['day 18:00', '2027-01-08 18:00'],
  ['mon-fri at 17', '2027-01-08 17:00'],
  ['nightly', '2027-01-09 03:00'],
  ['midnight', '2027-01-09 00:00'],
  ['12am', '2027-01-09 00:00'],
  ['monthly', '2027-02-01 09:00'],
  ['15th', '2027-01-15 09:00'],
  ['last day of the month 18:00', '2027-01-31 18:00'],
  ['6h', '2027-01-08 18:00'],
  ['2 weeks', '2027-01-22 12:00'],
  ['0 3 * * 0', '2027-01-10 03:00'],
])('%s', (words, next) => {
  const schedule = parseSchedule(words);
  expect(schedule && localTime(nextSlot(schedule, FRIDAY_NOON_IN_BERLIN, 'Europe/Berlin'), 'Europe/Berlin')).toBe(next);
});

test.each(['sometimes', '25:00', '13pm', '0 0 30 2 *', '0h', '6m', '3 months', '31st', 'other monday'])(
  '%s is refused',
  (words) => {
    expect(parseSchedule(words)).toBeUndefined();
  },
);

test.each([
  ['Europe/Berlin', '2027-03-27T12:00Z', '2027-03-28T01:00Z', '2027-03-28 03:00'],
  ['America/New_York', '2027-11-07T08:00Z', '2027-11-08T07:30Z', '2027-11-08 02:30'],
])("with no timezone set, slots follow the system's: %s", async (zone, after, slot, shown) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.resetModules();
  const [schedule, time] = [await import('../../src/core/schedule.js'), await import('../../src/core/wall-clock.js')];
  const slotMs = schedule.nextSlot(parseSchedule('day 02:30'), Date.parse(after), undefined);
  expect([slotMs, time.localTime(slotMs, undefined), time.zoneName(undefined)]).toEqual([
    Date.parse(slot),
    shown,
    zone,
  ]);
});

test.each([
  ['JST-9', 'UTC+0900'],
  ['GMT+3', 'UTC-0300'],
  ['Nowhere/Land', 'UTC+0000'],
])('TZ=%s, which is no name of a zone, is shown as %s', (zone, offset) => {
  vi.stubEnv('TZ', zone);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(zoneName(undefined)).toContain(offset);
});
