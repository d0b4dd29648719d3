// What the <span>, <size> and <date> slots mean.
import { addDays, dayFrom, monthNumber, parseDay, parseSpan, type Span } from '../../core/time.js';

const NUMBERS: Record<string, number> = {
  a: 1,
  an: 1,
  ...Object.fromEntries('one two three four five six seven eight nine ten'.split(' ').map((word, i) => [word, i + 1])),
  twelve: 12,
  thirty: 30,
  sixty: 60,
  ninety: 90,
};

export function spanOf(words: string): Span | undefined {
  const [first = '', unit] = words.toLowerCase().split(' ');
  if (unit === undefined) return parseSpan(/^\d/.test(first) ? first : `1 ${first}`);
  return parseSpan(`${NUMBERS[first] ?? first} ${unit}`);
}

/** "10 MB" is 10,000,000 bytes to a file manager and 10,485,760 to `find`. The smaller comes first. */
export function bytesOf(words: string): [number, number] {
  const [, amount = '0', prefix = 'b', binary] = /^([\d.]+) ?([bkmgt])(ib)?/.exec(words.toLowerCase()) ?? [];
  const power = 'bkmgt'.indexOf(prefix);
  return [Math.round(Number(amount) * (binary ? 1024 : 1000) ** power), Math.round(Number(amount) * 1024 ** power)];
}

/** The first day of a year, month or day, and the first day after it. */
export function daysOf(words: string): { since: string; before: string } | undefined {
  const day = parseDay(words);
  if (day) return { since: day, before: addDays(day, 1) };
  if (/^\d{4}$/.test(words)) return { since: `${words}-01-01`, before: `${Number(words) + 1}-01-01` };
  const { year, month = '' } =
    (/^(?<year>\d{4})-(?<month>\d\d?)$/.exec(words) ?? /^(?<month>\w+) (?<year>\d{4})$/.exec(words))?.groups ?? {};
  const number = monthNumber(month) ?? Number(month);
  if (!(number >= 1 && number <= 12)) return undefined;
  return { since: dayFrom(Number(year), number, 1), before: dayFrom(Number(year), number + 1, 1) };
}
