// Keeps the steps of one unit together when a plan is applied, struck out or undone, whatever has changed since.

import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { type Companion, familiesAmong } from '../units/companions.js';
import type { Found, Units } from '../units/units.js';
import { type Effect, kindOf } from './registry.js';

export function groupOf(effect: Effect): string | undefined {
  return 'unit' in effect ? effect.unit?.path : undefined;
}

/** Why a step of a unit is not taken, when the step for `other` could not be. */
export function staysWith(other: string, { path }: Effect): string {
  return other === path ? 'is left as it is, since its other step could not be done' : `stays with ${basename(other)}`;
}

/** Striking out one step of a unit strikes out all of them. */
export function withTheirUnits(effects: readonly Effect[], numbers: readonly number[]): number[] {
  const units = new Set(
    numbers.flatMap((number) => effects.slice(number - 1, number).flatMap((each) => groupOf(each) ?? [])),
  );
  const members = effects.flatMap((effect, index) => (units.has(groupOf(effect) ?? '') ? index + 1 : []));
  return [...new Set([...numbers, ...members])];
}

export function takesAway(effect: Effect): boolean {
  return kindOf(effect).takes !== undefined;
}

/** Marks as one unit the steps that take a file and its companions. */
export function boundToCompanions(effects: readonly Effect[], units: Units): Effect[] {
  const going = new Set(effects.filter(takesAway).map(({ path }) => path));
  const pairs = companionsBeside([...going], units).filter(
    ({ path, owner }) => going.has(path) && going.has(owner.path),
  );
  const owners = new Map(pairs.flatMap(({ path, owner }) => [path, owner.path].map((each) => [each, owner.path])));
  return effects.map((effect) => {
    const path = takesAway(effect) ? owners.get(effect.path) : undefined;
    return path ? { ...effect, unit: { path } } : effect;
  });
}

/** The companions that would be left behind if only these paths went, by their owner's path. */
export function companionsLeftBy(paths: readonly string[], units: Units): Map<string, Companion> {
  const going = new Set(paths);
  const left = companionsBeside(paths, units).filter(({ path, owner }) => going.has(owner.path) && !going.has(path));
  return new Map(left.map((companion) => [companion.owner.path, companion]));
}

function companionsBeside(paths: readonly string[], units: Units): Companion[] {
  return [...new Set(paths.map(dirname))].flatMap((folder) => [
    ...familiesAmong(entriesOf(folder), units).asCompanion.values(),
  ]);
}

/** None, for a folder that is gone or closed to us. Its own steps will say so. */
export function entriesOf(folder: string): Found[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).map((entry) => ({
      path: `${folder === '/' ? '' : folder}/${entry.name}`,
      name: entry.name,
      type: entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other',
    }));
  } catch {
    return [];
  }
}
