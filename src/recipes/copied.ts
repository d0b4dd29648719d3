// A task that comes after a recurring copy or zip leaves alone what that has not saved: a late arrival, a clash, a dotfile.
import { basename, dirname, join, relative } from 'node:path';
import { type Chore, plainVerbOf } from '../core/recipe.js';
import { compareWith, hashOf } from '../effects/fingerprint.js';
import { Skip } from '../effects/kind.js';
import { readPacked } from '../effects/packed.js';
import { haveSameContent } from '../effects/place.js';
import type { Effect } from '../effects/registry.js';
import { isWithin } from '../home/paths.js';
import { nameMatcher } from './kinds.js';
import { sourcesOf } from './places.js';
import { targetsOf } from './targets.js';
import { numbered } from './transfers.js';
import type { Selected, Surroundings } from './walk.js';

export type CopyTest = (path: string) => Promise<boolean>;

export function makesCopies({ action }: Chore): boolean {
  return plainVerbOf(action) === 'copy' && action.verb !== 'extract';
}

/** Whether a file is one that the chore is meant to copy, and has not. `done` is what its last run did. */
export function uncopiedTest(chore: Chore, done: readonly Effect[], world: Surroundings): CopyTest {
  const { action, select } = chore;
  const { snapshot, mandate } = world;
  const routes = sourcesOf(chore, mandate).map((source) => ({
    top: source.folder,
    targets: targetsOf(action, select, source, world),
  }));
  const [fits, isExcepted] = [select.names.map(nameMatcher), select.except ? nameMatcher(select.except) : () => false];
  const lastCopies = new Map(
    done.flatMap((effect) => (effect.kind === 'copy' || effect.kind === 'pack' ? [[effect.path, effect]] : [])),
  );
  const zips = new Map<string, Map<string, string>>();

  /** What the chore takes the file with: the file itself, or a folder around it. */
  const carrierOf = (path: string, top: string): Selected | undefined => {
    const names = relative(top, path).split('/');
    const isFile = (index: number): boolean => index === names.length - 1;
    const index = names.findIndex(
      (name, at) => select.what !== (isFile(at) ? 'folders' : 'files') && fits.every((test) => test(name)),
    );
    if (index < 0 || index >= (select.maxDepth ?? Infinity) || names.some(isExcepted)) return undefined;
    const at = join(top, ...names.slice(0, index + 1));
    const type = isFile(index) ? 'file' : 'folder';
    return { path: at, name: basename(at), type, stats: snapshot.stat(at), inside: [], companions: [] };
  };

  const isIn = async (to: string, carrier: string, path: string): Promise<boolean> => {
    const place = snapshot.placeOf(path);
    if (action.verb === 'copy') return haveSameContent(place, snapshot.placeOf(join(to, relative(carrier, path))));
    const hashes = zips.get(to) ?? (await hashesInZip(snapshot.placeOf(to)));
    zips.set(to, hashes);
    return hashes.get(relative(dirname(carrier), path)) === (await hashOf(place));
  };

  return async (path) => {
    if (routes.some(({ top, targets }) => targets?.folder && targets.folder !== top && isWithin(targets.folder, path)))
      return false;
    const { top, targets } = routes.find((route) => isWithin(route.top, path)) ?? {};
    const carrier = top === undefined ? undefined : carrierOf(path, top);
    if (!carrier || !targets) return false;
    // Another program may have taken the copy on already.
    const last = lastCopies.get(carrier.path);
    if (last && compareWith(carrier.path, last.was) === 'same') return false;
    const named = { ...carrier, type: action.verb === 'pack' ? 'file' : carrier.type } as const;
    for (const wanted of [await targets.of(carrier), last?.to].filter((each) => typeof each === 'string')) {
      for (let [number, to] = [1, wanted]; snapshot.inspect(to); to = numbered(wanted, ++number, named))
        if (await isIn(to, carrier.path, path)) return false;
    }
    return true;
  };
}

/** By each file's name in it. A damaged zip counts as empty. */
async function hashesInZip(path: string): Promise<Map<string, string>> {
  const hashes = new Map<string, string>();
  try {
    await readPacked(path, async ({ name, type, open }) => {
      if (type === 'file') hashes.set(name, await hashOf(await open()));
    });
    return hashes;
  } catch (error) {
    if (error instanceof Skip) return new Map();
    throw error;
  }
}
