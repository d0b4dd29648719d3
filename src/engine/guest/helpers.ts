// What every script has at hand: tables, exact decimals and days. This runs inside QuickJS.
import type { BigSource, Big as Decimal } from 'big.js';
import type * as Libraries from './libraries.js';

type Moment = string | number | Date;

const DAY_MS = 86_400_000;

export function helpers(load: () => typeof Libraries): PropertyDescriptorMap {
  let loaded: typeof Libraries | undefined;
  const libraries = (): typeof Libraries => (loaded ??= load());
  const functions = {
    csv: (text: string): Record<string, string>[] => parseCsv(libraries().Papa, text),
    toCsv: (rows: object[]): string => `${libraries().Papa.unparse(rows, { newline: '\n' })}\n`,
    sum: (values: BigSource[]): Decimal =>
      values.reduce((total: Decimal, each) => total.plus(each), libraries().Big(0)),
    day,
    addDays: (from: Moment, count: number): string =>
      new Date(Date.parse(day(from)) + count * DAY_MS).toISOString().slice(0, 10),
    daysBetween: (from: Moment, to: Moment): number => (Date.parse(day(to)) - Date.parse(day(from))) / DAY_MS,
  };
  return { ...Object.getOwnPropertyDescriptors(functions), Big: { get: () => libraries().Big } };
}

function parseCsv(Papa: typeof Libraries.Papa, text: string): Record<string, string>[] {
  const trimmed = (field: string): string => field.trim();
  // Excel names the separator on a line of its own.
  const [hint = '', delimiter] = /^sep=(.)\r?\n/.exec(text) ?? [];
  const options = {
    header: true,
    delimiter,
    skipEmptyLines: 'greedy',
    transformHeader: trimmed,
    transform: trimmed,
  } as const;
  const { data, errors } = Papa.parse<Record<string, string>>(text.slice(hint.length), options);
  const fault = errors.find(({ type }) => type !== 'Delimiter');
  if (fault) throw new Error(`row ${(fault.row ?? 0) + 1} of the table can't be read: ${fault.message}`);
  return data;
}

/** YYYY-MM-DD in the home's zone. Text must be in ISO form, since 03/04/2027 can be read two ways. */
function day(moment: Moment = new Date()): string {
  const date = new Date(moment);
  if (Number.isNaN(date.getTime()) || (typeof moment === 'string' && !/^\d{4}-\d\d-\d\d/.test(moment)))
    throw new Error(`${JSON.stringify(moment)} is not a date such as 2027-01-31`);
  if (typeof moment === 'string' && moment.length === 10) return moment;
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
