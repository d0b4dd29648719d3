// Puts a staged proposal into words and options for the person.
import type { Doubt } from '../core/assessment.js';
import type { Option } from '../core/entry.js';
import { countItems, itemsOf, measureItems, type Plan, shortPath, totalBytes } from '../effects/plan.js';
import type { Offer, Staged } from './propose.js';

const SAMPLE_SIZE = 5;

export interface Offered {
  option: Option;
  plan: Plan;
}

/** Under `approve`, only the plan that would have been applied is put to the person. */
export function offeredOptions({ verdict, options, safest }: Staged): Offered[] {
  if (verdict === 'approve') return [{ option: optionOf('yes', safest.plan, true), plan: safest.plan }];
  return options.map((offer, index) => ({
    option: optionOf(keyAt(index), offer.plan, offer === safest),
    plan: offer.plan,
  }));
}

/** Each doubt that makes a difference today, with the numbers. */
export function ambiguityOf({ assessment, offers }: Staged): string | undefined {
  const sentences = assessment.doubts.flatMap((doubt) => {
    const rivals = rivalsOver(doubt, offers);
    if (!rivals) return [];
    const takes = rivals.map(({ plan }) => `${plan.reading.choices[doubt.term]} takes ${countItems(itemsOf(plan))}`);
    return `${doubt.question}: ${takes.join(', ')}.`;
  });
  return [...sentences, assessment.missingIntent].filter(Boolean).join(' ') || undefined;
}

/** The narrowest readings that differ in this doubt alone, and whose plans differ. */
function rivalsOver({ term }: Doubt, offers: readonly Offer[]): Offer[] | undefined {
  const otherChoices = ({ plan }: Offer): string => JSON.stringify({ ...plan.reading.choices, [term]: '' });
  return offers
    .toSorted((a, b) => a.breadth - b.breadth)
    .map((one) => offers.filter((other) => otherChoices(other) === otherChoices(one)))
    .find((group) => new Set(group.map(({ digest }) => digest)).size > 1);
}

function optionOf(key: string, plan: Plan, recommended: boolean): Option {
  const items = itemsOf(plan);
  const shortfalls = plan.shortfalls.slice(0, SAMPLE_SIZE).map((shortfall) => `Not included: ${shortfall}`);
  const notes = [...plan.notes, ...shortfalls];
  return {
    key,
    text: plan.reading.text,
    count: items.length,
    bytes: totalBytes(items),
    sample: items.slice(0, SAMPLE_SIZE).map(({ path }) => shortPath(plan.base, path)),
    consequence: measureItems(items),
    ...(notes.length > 0 && { notes }),
    ...(recommended && { recommended }),
  };
}

/** a to x, then a2, b2... There is no n or y, which a person might type for no or yes. */
function keyAt(index: number): string {
  const letters = 'abcdefghijklmopqrstuvwx';
  const round = Math.floor(index / letters.length);
  return letters.charAt(index % letters.length) + (round > 0 ? round + 1 : '');
}
