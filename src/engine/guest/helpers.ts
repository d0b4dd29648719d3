// What every script has at hand: tables, exact decimals and days. This runs inside QuickJS.
import type { BigSource, Big as Decimal } from 'big.js';
import type * as Libraries from './libraries.js';

type Moment = string | number | Date;

const DAY_MS = 86_400_000;

export function helpers(load: () => typeof Libraries): PropertyDescriptorMap {
  let loaded: typeof Libraries | undefined;
  const libraries = (): typeof Libraries => (loaded ??= load());
  const amount = (value: BigSource, decimalMark = '.'): Decimal =>
    libraries().Big(typeof value === 'string' || value == null ? plainNumber(value, decimalMark) : value);
  const functions = {
    csv: (text: string, options: CsvOptions = {}): Record<string, string>[] =>
      parseCsv(libraries().Papa, text, options),
    toCsv: (rows: object[]): string => `${libraries().Papa.unparse(rows, { newline: '\n' })}\n`,
    amount,
    sum: (values: BigSource[]): Decimal =>
      values.reduce((total: Decimal, each) => total.plus(amount(each)), libraries().Big(0)),
    day,
    addDays: (from: Moment, count: number): string =>
      new Date(Date.parse(day(from)) + count * DAY_MS).toISOString().slice(0, 10),
    daysBetween: (from: Moment, to: Moment): number => (Date.parse(day(to)) - Date.parse(day(from))) / DAY_MS,
  };
  return { ...Object.getOwnPropertyDescriptors(functions), Big: { get: () => libraries().Big } };
}

interface CsvOptions {
  delimiter?: string;
  /** Lines before the header. */
  skip?: number;
  /** Rows may have fewer or more fields than the header. */
  ragged?: boolean;
}

function parseCsv(
  Papa: typeof Libraries.Papa,
  text: string,
  { delimiter, skip = 0, ragged }: CsvOptions,
): Record<string, string>[] {
  const trimmed = (field: string): string => field.trim();
  // Excel names the separator on a line of its own.
  const [hint = '', named] = /^sep=(.)\r?\n/.exec(text) ?? [];
  const table = text.slice(hint.length).replace(new RegExp(`^(.*\\r?\\n){${skip}}`), '');
  // Where a header has commas and one of these, the commas are part of its names.
  const other = /[;\t]/.exec(
    table
      .trimStart()
      .split('\n', 1)[0]
      ?.replace(/"[^"]*"/g, '') ?? '',
  )?.[0];
  const options = { header: true, skipEmptyLines: 'greedy', transformHeader: trimmed, transform: trimmed } as const;
  const { data, errors } = Papa.parse<Record<string, string>>(table, {
    ...options,
    delimiter: delimiter ?? named ?? other ?? ',',
  });
  const fault = errors.find(
    ({ code, type, row = 0 }) =>
      !(type === 'FieldMismatch' && ragged) &&
      !(code === 'TooManyFields' && /^,*$/.test(String(data[row]?.__parsed_extra))),
  );
  const advice =
    'csv(text, { delimiter, skip, ragged }) takes a separator, a number of lines before the header, and uneven rows';
  if (fault) throw new Error(`row ${(fault.row ?? 0) + 1} of the table can't be read: ${fault.message}. ${advice}`);
  return data;
}

/** "-1200.50", from "($1,200.50)" or, with a comma for the mark, "-1.200,50 €". */
function plainNumber(text: string | undefined, decimalMark: string): string {
  const bare = String(text)
    .replace(/\p{Sc}|\b[A-Z]{3}\b|[\s'’]/gu, '')
    .replace('−', '-');
  const [group, mark] = decimalMark === ',' ? ['\\.', ','] : [',', '\\.'];
  const [, before = '', whole, fraction = '0', after = ''] =
    new RegExp(`^([-+(]?)(\\d{1,3}(?:${group}\\d{3})+|\\d+|(?=${mark}))(?:${mark}(\\d+))?([-)]?)$`).exec(bare) ?? [];
  if (whole === undefined)
    throw new Error(
      `${JSON.stringify(text)} is not an amount with "${decimalMark}" for its decimal mark. amount(text, ',') reads 12,50`,
    );
  return `${/[-(]/.test(before + after) ? '-' : ''}${whole.replace(/\D/g, '') || 0}.${fraction}`;
}

/** YYYY-MM-DD in the home's zone. Text must be in ISO form, since 03/04/2027 can be read two ways. */
function day(moment: Moment = new Date()): string {
  const date = new Date(moment);
  if (Number.isNaN(date.getTime()) || (typeof moment === 'string' && !/^\d{4}-\d\d-\d\d/.test(moment)))
    throw new Error(`${JSON.stringify(moment)} is not a date such as 2027-01-31`);
  if (typeof moment === 'string' && moment.length === 10) return moment;
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
