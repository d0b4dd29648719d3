import { z } from 'zod';
import { Recipe } from './recipe.js';

/** One interpretation of the whole task. */
export const Reading = z.object({
  text: z.string(),
  recipe: Recipe,
  /** Lower is narrower, and so safer. It says nothing about how many files match today. */
  breadth: z.number(),
  /** How this reading settles each doubt: the doubt's term, then a few words for the choice. */
  choices: z.record(z.string(), z.string()),
});
export type Reading = z.infer<typeof Reading>;

/** A decision that the task leaves to whoever carries it out. */
export interface Doubt {
  term: string;
  /** Such as: "old" has no cut-off */
  question: string;
  /** It is about a fine point, such as capitals, and leaves the scope explicit if it changes nothing today. */
  fine?: boolean;
}

/** What a planner makes of a task. */
export interface Assessment {
  readings: Reading[];
  doubts: Doubt[];
  /** The task itself draws the line round its files, or the person has chosen where it runs. */
  explicitScope: boolean;
  /** Set, to the question, when a competent person would accept none of the readings unasked. */
  missingIntent?: string;
}
