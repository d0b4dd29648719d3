// A ticked step will be done. A browser sends only the boxes that are ticked, so each option has three fields:
// `shown.KEY`, the steps that had a box; `do.KEY`, those that were ticked; and `leave.KEY`, steps left out on other pages.

import type { LeftOut } from '../agent/views/left-out.js';
import { Refusal } from '../core/refusal.js';
import { parseSteps, STEPS_ADVICE } from '../core/steps.js';

export type Fields = Record<string, string | string[] | undefined>;

/** The id of the form that holds the ticks of all of an entry's options. */
export const CHOICE_FORM = 'choice';

export function leftOutOf(fields: Fields): LeftOut {
  const keys = new Set(Object.keys(fields).flatMap((name) => /^(?:shown|leave)\.(.+)/.exec(name)?.[1] ?? []));
  return new Map(
    [...keys].map((key) => {
      const ticked = new Set(stepsIn(fields[`do.${key}`]));
      const unticked = stepsIn(fields[`shown.${key}`]).filter((number) => !ticked.has(number));
      return [key, [...new Set([...unticked, ...stepsIn(fields[`leave.${key}`])])]];
    }),
  );
}

/** As the fields of an address, so that the entry comes back as the person left it. */
export function leftOutFields(leftOut: LeftOut): Record<string, string> {
  return Object.fromEntries(
    [...leftOut]
      .filter(([, numbers]) => numbers.length > 0)
      .map(([key, numbers]) => [`leave.${key}`, formatSteps(numbers)]),
  );
}

export function stepsIn(field: Fields[string]): number[] {
  const typed = [field ?? []]
    .flat()
    .filter((text) => text.trim())
    .join(',');
  const numbers = typed ? parseSteps(typed) : [];
  if (numbers) return numbers;
  throw new Refusal({ reason: `"${typed}" names no steps.`, prevented: 'Nothing was changed.', fix: STEPS_ADVICE });
}

/** "2,5-9" */
export function formatSteps(numbers: readonly number[]): string {
  const ranges: { first: number; last: number }[] = [];
  for (const number of numbers.toSorted((a, b) => a - b)) {
    const range = ranges.at(-1);
    if (range?.last === number - 1) range.last = number;
    else ranges.push({ first: number, last: number });
  }
  return ranges.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(',');
}
