// Walks one folder for a selector. Links are never followed or selected.

import { dirname } from 'node:path';
import type { NameTest, Selector } from '../core/recipe.js';
import { errorCode, errorWords } from '../core/refusal.js';
import { plainName } from '../core/words.js';
import { identityOf } from '../effects/fingerprint.js';
import type { Found, Unit } from '../units/units.js';
import { fitsSize, hasTimeCriteria, timeMatcher } from './criteria.js';
import { nameMatcher } from './kinds.js';
import { type LeftAlone, leftAloneBy } from './left-alone.js';
import { regexMatcher } from './name-regex.js';
import { type Mattered, onlyAsks, type Selected, type Surroundings, type Walk } from './walk.js';

/**
 * Yields each file as it is found, and keeps none. `entered` has the path under which each folder was first walked,
 * since a bind mount can show one under two.
 */
export function selectIn(
  top: string,
  walk: Walk,
  world: Surroundings,
  entered: Map<string, string>,
): Iterable<Selected> {
  const { select } = walk;
  const { snapshot, mandate, mattered } = world;
  const nameTests = [
    ...select.names.map((test) => notingCapitals(test, mattered)),
    ...(select.nameRegex ? [regexMatcher(select.nameRegex)] : []),
  ];
  const fitsTime = timeMatcher(select, world);
  const isExcepted = exceptionTest(select);
  const rules: LeftAlone = leftAloneBy(walk, world, isExcepted);

  const listAll = (folder: string): Found[] =>
    snapshot.list(folder).flatMap((each) => [...(each.type === 'folder' ? listAll(each.path) : []), each]);

  const examine = (found: Found): Selected => ({
    path: found.path,
    name: found.name,
    type: found.type,
    stats: snapshot.stat(found.path),
    inside: found.type === 'folder' ? listAll(found.path) : [],
    companions: [],
  });

  const isEmpty = (folder: string): boolean =>
    snapshot.list(folder).every((each) => {
      const unit = snapshot.unitOf(each);
      return unit
        ? unit.handling === 'litter'
        : select.empty === 'nested' && each.type === 'folder' && isEmpty(each.path);
    });

  /** A package counts as a file where the task picks files by name, as "documents" picks Report.pages. */
  const isOfWantedType = (found: Found): boolean => {
    if (found.type === 'file' || select.what !== 'files') return found.type === 'folder' || select.what !== 'folders';
    return (
      nameTests.length > 0 && !select.empty && !select.duplicates && mandate.units.named(found)?.handling === 'package'
    );
  };

  /** People would expect it among "files", so they are told that it is not. */
  const looksLikeAFile = (found: Found): boolean =>
    select.what === 'files' && nameTests.length === 0 && mandate.units.named(found)?.handling === 'package';

  const fitsFolder = ({ stats, inside }: Selected): boolean => {
    const each = <T>(read: (path: string) => T): T[] => inside.map(({ path }) => read(path));
    if (select.largerThan || select.smallerThan || select.duplicates) {
      const bytes = each(snapshot.stat).reduce((sum, inner) => sum + (inner.isFile() ? inner.size : 0), 0);
      if (select.what !== 'files' || !fitsSize(select, bytes)) return false;
    }
    if (!hasTimeCriteria(select)) return true;
    // A folder's own time misses edits to what it holds, so the newest thing in it must fit as well.
    const newestMs = each(snapshot.stat).reduce((ms, inner) => Math.max(ms, inner.mtimeMs), stats.mtimeMs);
    return fitsTime(stats.mtimeMs) && fitsTime(newestMs);
  };

  /** Undefined unless it fits the task's words. */
  const match = (found: Found): Selected | undefined => {
    if (!isOfWantedType(found) || !nameTests.every((test) => test(found.name))) return undefined;
    if (found.type === 'folder' && select.empty && (snapshot.unitOf(found) || !isEmpty(found.path))) return undefined;
    const file = examine(found);
    const fits =
      found.type === 'folder' ? fitsFolder(file) : fitsTime(file.stats.mtimeMs) && fitsSize(select, file.stats.size);
    if (!fits) return undefined;
    file.unit = snapshot.unitOf(found);
    const companions = onlyAsks(walk.verb)
      ? []
      : (snapshot.familiesIn(dirname(found.path)).companionsOf.get(found.path) ?? []);
    file.companions = companions.map((companion) => ({ ...companion, ...examine(companion) }));
    return file;
  };

  const isInSight = (found: Found): boolean =>
    found.type !== 'other' &&
    (select.hidden || !found.name.startsWith('.')) &&
    !mandate.isOffLimits(found.path) &&
    !isExcepted(found);

  /** A companion that fits by itself is among its owner's, if that is selected too. */
  const goesWithOwner = ({ path }: Found, mayBeTaken: (found: Found) => boolean): boolean => {
    const owner = onlyAsks(walk.verb) ? undefined : snapshot.familiesIn(dirname(path)).asCompanion.get(path)?.owner;
    const file = owner && isInSight(owner) && mayBeTaken(owner) && match(owner);
    return file ? !rules.whyLeft(file) && !snapshot.hasRawName(file.path) : false;
  };

  /** If it is not, the person is told why. */
  const isFree = (file: Selected): boolean => {
    const why = rules.whyLeft(file);
    if (why) walk.passOver(file.path, why);
    else if (snapshot.hasRawName(file.path)) walk.fallShort(file.path, { why: 'has a name that is not UTF-8' });
    else return true;
    return false;
  };

  /** `within` is a repository that is entered only for the fixtures that the task names. */
  function* enter(found: Found, depth: number, within: Unit | undefined): Generator<Selected> {
    const unit = snapshot.unitOf(found);
    const why = rules.whyNotEntered(found, unit);
    if (why && !(unit && rules.isSearchedForFixtures(unit))) walk.passOver(found.path, why);
    else yield* visit(found.path, depth + 1, why ? unit : within);
    snapshot.release(found.path);
  }

  function* visit(folder: string, depth: number, within?: Unit): Generator<Selected> {
    const identity = snapshot.placeOf(folder) === folder ? identityOf(snapshot.stat(folder)) : folder;
    if ((entered.get(identity) ?? folder) !== folder) {
      walk.passOver(folder, 'one folder by two paths');
      return;
    }
    entered.set(identity, folder);
    const mayBeTaken = (found: Found): boolean =>
      depth >= (select.minDepth ?? 1) && (!within || rules.isNamedFixture(found));
    for (const found of snapshot.list(folder)) {
      if (!isInSight(found)) continue;
      const isFolder = found.type === 'folder';
      try {
        if (isFolder && (world.archives.has(found.path) || walk.isDestination(found, depth))) continue;
        const file = mayBeTaken(found) && match(found);
        if (isFolder && !file) mattered?.add('depth');
        if (file) {
          if (isFree(file) && !goesWithOwner(file, mayBeTaken)) yield file;
        } else if (isFolder && depth < (select.maxDepth ?? Infinity)) yield* enter(found, depth, within);
        else if (isFolder && looksLikeAFile(found)) walk.passOver(found.path, 'a package');
      } catch (error) {
        if (errorCode(error) === undefined) throw error;
        if (errorCode(error) !== 'ENOENT' || snapshot.inspect(found.path))
          walk.fallShort(found.path, { why: `can't be read: ${errorWords(error)}` });
      }
    }
  }

  return visit(top, 1);
}

function notingCapitals(test: NameTest, mattered: Mattered | undefined): (name: string) => boolean {
  const matches = nameMatcher(test);
  if (!mattered || test.globs.length === 0) return matches;
  const matchesOtherwise = nameMatcher({ ...test, anyCase: !test.anyCase });
  return (name) => {
    const fits = matches(name);
    if (!mattered.has('capitals') && fits !== matchesOtherwise(name)) mattered.add('capitals');
    return fits;
  };
}

function exceptionTest({ except, exceptFolders = [] }: Selector): (found: Found) => boolean {
  const fitsName = except && nameMatcher(except);
  const fold = (path: string): string => plainName(path).toLowerCase();
  const endings = exceptFolders.map((folder) => `/${fold(folder).replace(/^[.~]?\/|\/+$/g, '')}`);
  return ({ name, path, type }) =>
    (fitsName?.(name) ?? false) || (type === 'folder' && endings.some((ending) => fold(path).endsWith(ending)));
}
