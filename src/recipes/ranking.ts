// Chooses among the files that fit, by their order in age or size.
import { dirname } from 'node:path';
import type { Extreme, Selector } from '../core/recipe.js';
import { Blocked } from '../core/refusal.js';
import { onlyAsks, type Selected, type Surroundings, type Walk } from './walk.js';

/** A folder that files are taken from, and the one that they go to. */
export interface Passage {
  from: string;
  to?: string;
}

interface Measured {
  file: Selected;
  bytes: number;
  modifiedMs: number;
}

/** Lowest at that end. */
const KEYS: Record<Extreme['end'], (each: Measured) => number> = {
  newest: ({ modifiedMs }) => -modifiedMs,
  oldest: ({ modifiedMs }) => modifiedMs,
  largest: ({ bytes }) => -bytes,
  smallest: ({ bytes }) => bytes,
};

export function isRanked({ allBut, only, downTo }: Selector): boolean {
  return Boolean(allBut || only || downTo);
}

/** Which files go then depends on those that stay. */
export function keepsSome({ allBut, downTo }: Selector): boolean {
  return Boolean(allBut || downTo);
}

export function byRank(files: Selected[], passages: readonly Passage[], walk: Walk, world: Surroundings): Selected[] {
  const { allBut, only, downTo } = walk.select;
  if (!isRanked(walk.select)) return files;
  const all = files.map((file) => measure(file, world));
  let chosen = all;
  if (allBut) {
    const groups = new Map<string, Measured[]>();
    for (const each of all) {
      const key = allBut.perFolder ? dirname(each.file.path) : '';
      if (!groups.get(key)?.push(each)) groups.set(key, [each]);
    }
    chosen = [...groups.values()].flatMap((group) => take('rest', group, allBut, walk));
  }
  if (only) chosen = take('end', chosen, only, walk);
  if (downTo) {
    let left = downTo.of === 'folder' ? bytesInFolder(passages, world) : all.reduce((sum, { bytes }) => sum + bytes, 0);
    chosen = ordered(chosen, 'oldest').filter(({ bytes }) => {
      const isNeeded = left > downTo.bytes;
      left -= bytes;
      return isNeeded;
    });
  }
  return chosen.map(({ file }) => file);
}

/** Files that tie across the line are left alone, since their order would be a guess. */
function take(side: 'end' | 'rest', all: Measured[], { end, count }: Extreme, walk: Walk): Measured[] {
  const sorted = ordered(all, end);
  const [taken, neighbour] =
    side === 'end' ? [sorted.slice(0, count), sorted[count]] : [sorted.slice(count), sorted[count - 1]];
  return taken.filter((each) => {
    const isTied = !onlyAsks(walk.verb) && neighbour !== undefined && KEYS[end](each) === KEYS[end](neighbour);
    if (isTied) walk.passOver(each.file.path, 'tied with one that stays');
    return !isTied;
  });
}

function ordered(all: readonly Measured[], end: Extreme['end']): Measured[] {
  return all.toSorted((a, b) => KEYS[end](a) - KEYS[end](b));
}

/** A folder is as new as the newest thing in it. */
function measure(file: Selected, { snapshot }: Surroundings): Measured {
  const inside = [file, ...file.companions].flatMap((each) => each.inside);
  const parts = [
    ...[file, ...file.companions].map(({ stats }) => stats),
    ...inside.flatMap(({ path }) => snapshot.inspect(path) ?? []),
  ];
  return {
    file,
    bytes: parts.reduce((sum, part) => sum + (part.isFile() ? part.size : 0), 0),
    modifiedMs: file.type === 'folder' ? parts.reduce((ms, part) => Math.max(ms, part.mtimeMs), 0) : file.stats.mtimeMs,
  };
}

/** The destination does not count, or a move within the folder could never make it smaller. */
function bytesInFolder([passage, other]: readonly Passage[], { snapshot, mandate }: Surroundings): number {
  if (!passage || other)
    throw new Blocked('The task has several folders, and does not say which to make smaller.', 'Name one in the task.');
  const bytesIn = (folder: string): number =>
    snapshot
      .listIfOpen(folder)
      .filter(({ path }) => path !== passage.to && !mandate.isOffLimits(path))
      .reduce(
        (sum, { path, type }) => sum + (type === 'folder' ? bytesIn(path) : (snapshot.inspect(path)?.size ?? 0)),
        0,
      );
  return bytesIn(passage.from);
}
