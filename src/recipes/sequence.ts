// Several chores in one recipe. Each sees the folder as it is now, and a file belongs to the first that selects it.

import { basename, dirname } from 'node:path';
import type { Chore } from '../core/recipe.js';
import { Blocked } from '../core/refusal.js';
import type { Effect } from '../effects/registry.js';
import { isWithin } from '../home/paths.js';
import { nameMatcher } from './kinds.js';
import type { Source } from './places.js';
import type { Selected, Walk } from './walk.js';

/**
 * What an earlier chore has made of each path. `read`: it copies the file. `kept`: it removes others on the strength of
 * this one staying. `decided`: it takes the file, or has said that it leaves it alone.
 */
export type Selections = Map<string, 'read' | 'kept' | 'decided'>;

export function pathsOf(file: Selected): string[] {
  return [file, ...file.companions].flatMap((each) => [each, ...each.inside]).map(({ path }) => path);
}

/** Throws Blocked where the file could be taken away although its copy had failed. */
export function isSpokenFor(file: Selected, verb: Walk['verb'], earlier: Selections): boolean {
  const uses = earlier.size > 0 ? pathsOf(file).map((path) => earlier.get(path)) : [];
  if (uses.includes('read') && verb !== 'copy') throw entangled(file.path);
  return uses.includes('decided') || (uses.includes('kept') && verb === 'delete');
}

/** Throws Blocked if the chore is about files that an earlier one has yet to put there. */
export function requireIndependent({ select }: Chore, sources: readonly Source[], earlier: readonly Effect[]): void {
  const fits = select.names.map(nameMatcher);
  const isDeep = select.folder !== undefined && select.maxDepth !== 1;
  for (const effect of select.empty ? [] : earlier) {
    if (!('to' in effect)) continue;
    const { to, kind } = effect;
    const isSeen = sources.some(({ folder }) => (isDeep ? isWithin(folder, to) : dirname(to) === folder));
    const holdsPlace = sources.some(({ folder }) => isWithin(to, folder));
    if (holdsPlace || (isSeen && (kind === 'extract' || fits.every((test) => test(basename(to)))))) throw entangled(to);
  }
}

function entangled(path: string): Blocked {
  return new Blocked(
    `Two chores in this line depend on each other, at ${basename(path)}.`,
    'Make them two tasks, and give the second "after:" with the id of the first.',
  );
}
