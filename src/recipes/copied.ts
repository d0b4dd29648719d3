// A task that comes after a recurring copy leaves alone what that has not copied: a late arrival, a clash, a dotfile.
import { dirname, join } from 'node:path';
import { choresOf } from '../core/recipe.js';
import { compareWith } from '../effects/fingerprint.js';
import { haveSameContent } from '../effects/place.js';
import type { Plan } from '../effects/plan.js';
import type { Effect } from '../effects/registry.js';
import { commonFolder, isWithin } from '../home/paths.js';
import { nameMatcher } from './kinds.js';
import type { Snapshot } from './snapshot.js';
import { numbered } from './transfers.js';
import type { Selected } from './walk.js';

export type CopyTest = (file: Selected, snapshot: Snapshot) => Promise<boolean>;

/** Whether a file is one that the chore is meant to copy, and has not. `plan` is its last one, and `done` what it did. */
export function uncopiedTest(plan: Plan, done: readonly Effect[]): CopyTest | undefined {
  const recipe = plan.reading.recipe && choresOf(plan.reading.recipe).find(({ action }) => action.verb === 'copy');
  const copies = plan.effects.filter((effect) => effect.kind === 'copy');
  if (!recipe || copies.length === 0) return undefined;
  const { names, except, maxDepth } = recipe.select;
  const [fits, isExcepted] = [names.map(nameMatcher), except ? nameMatcher(except) : () => false];
  const source = commonFolder(copies.map(({ path }) => dirname(path)));
  const destinations = [...new Set(copies.map(({ to }) => dirname(to)))];
  const copied = new Map(done.flatMap((effect) => (effect.kind === 'copy' ? [[effect.path, effect.was]] : [])));

  return async (file, snapshot) => {
    const { path, name } = file;
    const isItsPlace = maxDepth === 1 ? dirname(path) === source : isWithin(source, path);
    if (!isItsPlace || destinations.some((folder) => isWithin(folder, path))) return false;
    if (isExcepted(name) || !fits.every((test) => test(name))) return false;
    // Another program may have taken the copy on already.
    const was = copied.get(path);
    if (was && compareWith(path, was) === 'same') return false;
    for (const wanted of destinations.map((folder) => join(folder, name))) {
      for (let [number, to] = [1, wanted]; snapshot.inspect(to); to = numbered(wanted, ++number, file))
        if (await haveSameContent(snapshot.placeOf(path), snapshot.placeOf(to))) return false;
    }
    return true;
  };
}
