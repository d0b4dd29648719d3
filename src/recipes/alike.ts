// Readings often differ in a way that makes no difference in the folder at hand: it has no subfolders, or no name in
// other capitals. Such readings share one plan.

import type { Recipe } from '../core/recipe.js';
import type { Bearing } from './walk.js';

/** Returns a function that gives `make`'s result, or that of an earlier recipe which comes to the same. */
export function oncePerEssence<T>(): (recipe: Recipe, make: (bearing: Bearing) => Promise<T>) => Promise<T> {
  const made: { recipe: Recipe; bearing: Bearing; result: T }[] = [];
  return async (recipe, make) => {
    const alike = made.find((each) => essenceOf(each.recipe, each.bearing) === essenceOf(recipe, each.bearing));
    if (alike) return alike.result;
    const bearing: Bearing = new Set();
    const result = await make(bearing);
    made.push({ recipe, bearing, result });
    return result;
  };
}

/** The recipe without the parts that had no bearing on a walk. */
function essenceOf({ select: { maxDepth, names, ...select }, ...recipe }: Recipe, bearing: Bearing): string {
  return JSON.stringify([
    recipe,
    select,
    bearing.has('depth') && maxDepth,
    names.map((test) => ({ ...test, anyCase: bearing.has('capitals') && test.anyCase })),
  ]);
}
