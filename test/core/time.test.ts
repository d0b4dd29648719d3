import { expect, test } from 'vitest';
import { ago, parseDay } from '../../src/core/time.js';
import { localDay } from '../../src/core/wall-clock.js';
import { formatBytes, printable } from '../../src/core/words.js';

test.each(['2027-01-31', '31 Jan 2027', '31st January 2027', 'Jan 31, 2027', '31.01.2027'])('%s is a day', (text) => {
  expect(parseDay(text)).toBe('2027-01-31');
});

test.each(['03/04/2027', '2027-02-30', '31 Smarch 2027', 'soon'])('%s is not', (text) => {
  expect(parseDay(text)).toBeUndefined();
});

test('a month before 31 March is the end of February', () => {
  expect(ago({ amount: 1, unit: 'month' }, Date.parse('2027-03-31T12:00Z'))).toBe(Date.parse('2027-02-28T12:00Z'));
});

test("days are the person's own", () => {
  expect(localDay(Date.parse('2026-12-31T23:30Z'), 'Europe/Berlin')).toBe('2027-01-01');
});

test('sizes round into the next unit', () => {
  expect([0, 999, 1000, 999_600, 9_120_345].map(formatBytes)).toEqual(['0 B', '999 B', '1 kB', '1 MB', '9.1 MB']);
});

test('control characters are spelled out', () => {
  expect(printable('a\x1b[2J\n\u202eé')).toBe('a\\u001b[2J\\n\\u202eé');
});
