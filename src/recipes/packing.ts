// The step that extracts one archive, or packs one folder.

import { basename, dirname, relative } from 'node:path';
import type { Obstacle } from '../core/shortfall.js';
import { Skip } from '../effects/kind.js';
import { isZipOf } from '../effects/kinds/pack.js';
import { holdsExactly, PACKED_ENDING, readPacked, requirePackable } from '../effects/packed.js';
import type { Effect } from '../effects/registry.js';
import { IN_USE } from '../effects/writers.js';
import { isWithin } from '../home/paths.js';
import { isInUse } from './in-use.js';
import type { Targets } from './targets.js';
import { clashOf, numbered, refusalOf, type Transfers } from './transfers.js';
import type { Selected, Surroundings } from './walk.js';

interface Packing {
  effectTo(to: string): Effect;
  isDoneAt(to: string): Promise<boolean>;
  numbered(to: string, number: number): string;
}

/** None if it is passed over; or why it can't be done. */
export async function packingOf(
  file: Selected,
  targets: Targets,
  transfers: Transfers,
  world: Surroundings,
): Promise<Effect[] | Obstacle> {
  const { base, walk, claimed, keepBoth, onClash } = transfers;
  const { snapshot } = world;
  const wanted = await targets.of(file);
  if (typeof wanted !== 'string') return wanted;
  if (wanted === file.path) return [];
  if (isWithin(file.path, wanted)) return { why: 'would be packed into itself' };
  if (isInUse(file, snapshot, 'copied')) return { why: IN_USE, cause: 'in use' };
  if (targets.kind === 'extract' && world.trail(file.path, file.stats)?.is === 'put back') {
    walk.passOver(file.path, 'already extracted');
    return [];
  }
  let packing: Packing;
  try {
    packing = targets.kind === 'extract' ? await extraction(file, world) : zipping(file, world);
  } catch (error) {
    if (error instanceof Skip) return { why: error.message };
    throw error;
  }

  for (let number = 1; ; number++) {
    const to = number === 1 ? wanted : packing.numbered(wanted, number);
    const refusal = refusalOf(to, base, world);
    if (refusal) return { why: refusal };
    if (!claimed.has(to) && !snapshot.inspect(to)) {
      claimed.set(to, file.path);
      return [packing.effectTo(to)];
    }
    const isDone = !claimed.has(to) && (await packing.isDoneAt(snapshot.placeOf(to)));
    if (!isDone && keepBoth) continue;
    if (!isDone && onClash !== 'skip') return { why: clashOf(to, transfers), cause: 'clash' };
    walk.passOver(file.path, isDone ? `already ${targets.kind}ed` : 'its name is taken');
    return [];
  }
}

/** It reads the whole list of members, so an archive that may not be unpacked is refused before anything is written. */
async function extraction({ path, name, stats }: Selected, { snapshot }: Surroundings): Promise<Packing> {
  let top = name.replace(PACKED_ENDING, '');
  let unpackedBytes = 0;
  await readPacked(snapshot.placeOf(path), (member) => {
    unpackedBytes += member.bytes;
    // site.zip that holds only site/ gives site/, and not site/site/.
    if (!`${member.name}${member.type === 'folder' ? '/' : ''}`.startsWith(`${top}/`)) top = '';
  });
  return {
    effectTo: (to) => ({ kind: 'extract', path, to, was: snapshot.fingerprint(path, stats), top, unpackedBytes }),
    isDoneAt: (to) => holdsExactly(snapshot.placeOf(path), to, top),
    numbered: (to, number) => `${to}-${number}`,
  };
}

function zipping(file: Selected, { snapshot, mandate }: Surroundings): Packing {
  const { path, stats } = file;
  const all = [file, ...file.inside].map((each) => each.path);
  if (all.some(snapshot.hasRawName)) throw new Skip('holds a name that is not UTF-8');
  // Secrets are off limits to a model's recipe, and in a zip they would have a name that is not.
  const secret = all.find((each) => mandate.isSecret(each) && mandate.isOffLimits(each));
  if (secret) throw new Skip(`holds ${basename(secret)}, which is on the never-read list`);
  requirePackable(all.map((each) => ({ name: relative(dirname(path), each), stats: snapshot.stat(each) })));
  return {
    effectTo: (to) => ({ kind: 'pack', path, to, was: snapshot.fingerprint(path, stats) }),
    isDoneAt: (to) => isZipOf(to, snapshot.placeOf(path)),
    numbered: (to, number) => numbered(to, number, { ...file, type: 'file' }),
  };
}
