// Readings often differ in a way that makes no difference in the folder at hand: it has no subfolders, or no name in
// other capitals. Such readings share one plan.

import type { Recipe } from '../core/recipe.js';
import type { Mattered } from './walk.js';

/** Returns a function that gives `make`'s result, or that of an earlier recipe which comes to the same. */
export function sharingPlans<T>(): (recipe: Recipe, make: (mattered: Mattered) => Promise<T>) => Promise<T> {
  const made: { recipe: Recipe; mattered: Mattered; result: T }[] = [];
  return async (recipe, make) => {
    const alike = made.find((each) => whatMatters(each.recipe, each.mattered) === whatMatters(recipe, each.mattered));
    if (alike) return alike.result;
    const mattered: Mattered = new Set();
    const result = await make(mattered);
    made.push({ recipe, mattered, result });
    return result;
  };
}

/**
 * A part that did not matter to one walk can have any value, and the walk takes the same course. This holds as long as
 * the walk is all that reads `maxDepth` and `anyCase` for a recipe's first chore. Later chores are compared whole.
 */
function whatMatters({ select: { maxDepth, names, ...select }, ...recipe }: Recipe, mattered: Mattered): string {
  return JSON.stringify([
    recipe,
    select,
    mattered.has('depth') && maxDepth,
    names.map((test) => ({ ...test, anyCase: mattered.has('capitals') && test.anyCase })),
  ]);
}
