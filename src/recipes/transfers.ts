// The steps that take one selected file, with its companions, to its target.

import { basename, dirname } from 'node:path';
import type { Chore } from '../core/recipe.js';
import type { Obstacle } from '../core/shortfall.js';
import { isSameEntry } from '../effects/fingerprint.js';
import { haveSameContent, isOtherSpelling } from '../effects/place.js';
import { shortPath } from '../effects/plan.js';
import type { Effect } from '../effects/registry.js';
import { IN_USE } from '../effects/writers.js';
import { isOnlyInCloud, ONLY_IN_CLOUD } from '../home/cloud.js';
import { isWithin } from '../home/paths.js';
import { companionName } from '../units/companions.js';
import { unitAround } from '../units/units.js';
import { isInUse } from './in-use.js';
import { splitName } from './kinds.js';
import { TAKEN_BACK } from './left-alone.js';
import { deletion } from './removals.js';
import type { Selections } from './sequence.js';
import type { Targets } from './targets.js';
import type { Selected, Surroundings, Walk } from './walk.js';

/** What the transfers of one plan share. */
export interface Transfers extends Pick<Chore, 'keepBoth' | 'onClash'> {
  base: string;
  walk: Walk;
  /** The plan has its own use for these files, so they are never replaced. */
  selections: Selections;
  /** The file that each target is promised to. */
  claimed: Map<string, string>;
  putBack: string[];
}

type Moving = Exclude<Targets['kind'], 'extract' | 'pack'>;

interface Leg {
  file: Selected;
  to: string;
}

/** None if it is there already or is passed over; or why it can't go. */
export async function transferOf(
  file: Selected,
  kind: Moving,
  targets: Targets,
  transfers: Transfers,
  world: Surroundings,
): Promise<Effect[] | Obstacle> {
  const { base, walk, claimed } = transfers;
  const { snapshot } = world;
  const wanted = await targets.of(file);
  if (typeof wanted !== 'string') return wanted;
  if (wanted === file.path || isWithin(file.path, wanted)) return [];
  if (/\/\.{0,2}$/.test(wanted)) return { why: 'would be left without a name' };
  const passOver = (why: string): Effect[] => {
    walk.passOver(file.path, why);
    return [];
  };

  const history = world.trail(file.path, file.stats);
  if (history?.is === 'own result') return { why: neverSettles(history.through), cause: 'never settles' };
  if (history) {
    transfers.putBack.push(file.path);
    return passOver(TAKEN_BACK);
  }
  const around = unitAround(world.mandate.units, targets.top, wanted, snapshot.listIfOpen);
  if (around && !isWithin(around.folder.path, file.path))
    return passOver(`${shortPath(base, around.folder.path)} is ${around.unit.what}`);
  const isSameDisk = snapshot.mountOf(dirname(wanted)) === snapshot.mountOf(dirname(file.path));
  if (isInUse(file, snapshot, isSameDisk && kind !== 'copy' && kind !== 'compress' ? 'renamed' : 'copied'))
    return { why: IN_USE, cause: 'in use' };
  if (isSameEntry(file.path, wanted) && !isOtherSpelling(file.path, wanted))
    return { why: `is ${shortPath(base, wanted)} by another path` };

  for (let number = 1; ; number++) {
    const to = number === 1 ? wanted : numbered(wanted, number, file);
    const mayNotPart = (each: Selected['companions'][number]): boolean =>
      (kind === 'compress' && !each.name.startsWith('._')) ||
      (each.kind.isNamedWithin === true && basename(to) !== file.name);
    const bound = file.companions.find(mayNotPart);
    if (bound) return passOver(`${bound.name} needs it as it is`);
    const legs = [
      { file, to },
      ...file.companions.map((each) => ({ file: each, to: `${dirname(to)}/${companionName(each, basename(to))}` })),
    ];
    const refusal = legs.map((leg) => refusalOf(leg.to, base, world)).find(Boolean);
    if (refusal) return { why: refusal };

    const taken = legs.filter(
      (leg) => claimed.has(leg.to) || (snapshot.inspect(leg.to) && !isOtherSpelling(leg.file.path, leg.to)),
    );
    const there = taken.length > 0 && snapshot.inspect(to);
    if (there && there.size === file.stats.size && isOnlyInCloud(to, there))
      return passOver(`what has its name there is ${ONLY_IN_CLOUD}`);
    const differing = await firstThatDiffers(taken, claimed, world);
    const isThere = differing === undefined;
    if (taken.length === 0 || (isThere && kind === 'copy')) {
      const going = legs.filter((leg) => !taken.includes(leg));
      for (const leg of legs) if (!claimed.has(leg.to)) claimed.set(leg.to, leg.file.path);
      return going.length === 0
        ? passOver('already there')
        : going.map((leg) =>
            effectOf(kind === 'compress' && leg.file !== file ? 'move' : kind, leg, legs.length > 1 && file, world),
          );
    }
    const { onClash } = transfers;
    if (onClash === 'skip' && !transfers.keepBoth) return passOver('its name is taken');
    if (onClash && number === 1 && legs.length === 1 && mayBeReplaced(to, file, transfers, world)) {
      if (onClash === 'replace older' && snapshot.stat(to).mtimeMs >= file.stats.mtimeMs)
        return passOver('the one that is there is no older');
      claimed.set(to, file.path);
      return [{ ...deletion(to, snapshot), unit: { path: file.path } }, effectOf(kind, { file, to }, file, world)];
    }
    // Nobody chose the name of a .gz or of a file in an archive, and with the same bytes there is nothing to decide.
    const isRenaming = dirname(wanted) === dirname(file.path) && kind === 'move';
    if (number > 1 || transfers.keepBoth || kind === 'compress' || kind === 'archive' || (isThere && !isRenaming))
      continue;
    return { why: clashOf(differing?.to ?? taken[0]?.to ?? to, transfers), cause: 'clash' };
  }
}

/** Only a plain file that stands alone gives way, and only to another. */
function mayBeReplaced(to: string, file: Selected, transfers: Transfers, { snapshot, spared }: Surroundings): boolean {
  if (transfers.claimed.has(to) || transfers.selections.has(to) || spared.has(to)) return false;
  if (file.type !== 'file' || !snapshot.inspect(to)?.isFile()) return false;
  const { asCompanion, companionsOf } = snapshot.familiesIn(dirname(to));
  return (
    !asCompanion.has(to) && !companionsOf.has(to) && !snapshot.unitOf({ path: to, name: basename(to), type: 'file' })
  );
}

function effectOf(kind: Moving, { file, to }: Leg, owner: Selected | false, { snapshot }: Surroundings): Effect {
  const was = snapshot.fingerprint(file.path, file.stats);
  return { kind, path: file.path, to, was, ...(owner && { unit: { path: owner.path } }) };
}

export function refusalOf(to: string, base: string, { mandate, snapshot }: Surroundings): string | undefined {
  const refusal = snapshot.realPath(dirname(to)) === dirname(to) ? mandate.refuseChange(to) : 'lies behind a link';
  return refusal && `would go to ${shortPath(base, to)}, which ${refusal}`;
}

async function firstThatDiffers(
  legs: readonly Leg[],
  claimed: Transfers['claimed'],
  { snapshot }: Surroundings,
): Promise<Leg | undefined> {
  for (const leg of legs) {
    const there = claimed.get(leg.to) ?? leg.to;
    if (!(await haveSameContent(snapshot.placeOf(leg.file.path), snapshot.placeOf(there)))) return leg;
  }
  return undefined;
}

export function clashOf(to: string, { base, claimed }: Transfers): string {
  const rival = claimed.get(to);
  return rival
    ? `clashes with ${shortPath(base, rival)}: both would be ${shortPath(base, to)}`
    : `clashes with the ${basename(to)} that is already in ${shortPath(base, dirname(to))}/`;
}

/** report-2.pdf, console-2.log.gz */
export function numbered(path: string, number: number, file: Selected): string {
  const [stem, extension] = splitName({ ...file, name: basename(path) });
  return `${dirname(path)}/${stem}-${number}${extension}`;
}

function neverSettles(through: readonly string[]): string {
  return through.length === 0
    ? "is this task's own result, which it would change again at every run, so it never settles"
    : `was handled by this task and then by "${through.join('" and "')}", so these tasks would never settle`;
}
