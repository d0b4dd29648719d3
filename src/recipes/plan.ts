// Turns a recipe into a plan. It only reads.

import type { Reading } from '../core/assessment.js';
import { type Chore, choresOf, plainVerbOf, type Recipe } from '../core/recipe.js';
import { Blocked, errorCode, errorWords, explainError } from '../core/refusal.js';
import type { Obstacle, Shortfall } from '../core/shortfall.js';
import { abridge } from '../core/words.js';
import { versionAt } from '../effects/fingerprint.js';
import { collectFound } from '../effects/found.js';
import { type Plan, shortPath } from '../effects/plan.js';
import type { Effect } from '../effects/registry.js';
import { commonFolder, isWithin } from '../home/paths.js';
import { surplusCopies } from './duplicates.js';
import { withFacts } from './facts.js';
import { packingOf } from './packing.js';
import { type Source, sourcesOf } from './places.js';
import { byRank, isRanked, keepsSome } from './ranking.js';
import { deletionsOf, emptiedFolders, sourceRemoval } from './removals.js';
import { selectIn } from './select.js';
import { isSpokenFor, pathsOf, requireIndependent, type Selections } from './sequence.js';
import { type Targets, targetsOf } from './targets.js';
import { type Transfers, transferOf } from './transfers.js';
import { onlyAsks, type Selected, type Surroundings, type Walk } from './walk.js';

interface Route {
  source: Source;
  targets: Targets | undefined;
}

/** What the chores before this one have planned. */
interface Earlier {
  effects: readonly Effect[];
  claimed: Transfers['claimed'];
  /** Kept only for a recipe of several chores. */
  selections: Selections | undefined;
}

interface Chosen {
  file: Selected;
  targets: Targets | undefined;
}

/** Throws Blocked if the recipe reaches outside the mandate or names a folder that is not there. */
export async function planRecipe(reading: Reading, recipe: Recipe, world: Surroundings): Promise<Plan> {
  const { also = [] } = recipe;
  if (also.length > 0 && choresOf(recipe).some(({ action }) => onlyAsks(action.verb)))
    throw new Blocked('A list or a count must be a task of its own.', 'Make it one in queue.yaml.');
  const earlier: Earlier = { effects: [], claimed: new Map(), selections: also.length > 0 ? new Map() : undefined };
  let plan = await planChore(reading, recipe, earlier, world);
  for (const chore of also)
    plan = joined(plan, await planChore(reading, chore, { ...earlier, effects: plan.effects }, world));
  return plan;
}

function joined(first: Plan, second: Plan): Plan {
  const both = <T>(one: T[] = [], other: T[] = []): T[] => [...new Set([...one, ...other])];
  return {
    ...first,
    effects: first.effects.concat(second.effects),
    shortfalls: both(first.shortfalls, second.shortfalls),
    notes: both(first.notes, second.notes),
    archives: both(first.archives, second.archives),
    putBack: both(first.putBack, second.putBack),
    obstacles: both(first.obstacles, second.obstacles),
  };
}

async function planChore(reading: Reading, chore: Chore, earlier: Earlier, world: Surroundings): Promise<Plan> {
  const { action, select, thenRemove, keepBoth, onClash } = chore;
  const { selections, claimed } = earlier;
  const verb = plainVerbOf(action);
  const { snapshot } = world;
  const base = commonFolder(world.mandate.folders);
  const passedOver: { path: string; why: string }[] = [];
  const obstacles: Shortfall[] = [];
  const walk: Walk = {
    select,
    verb,
    isDestination: () => false,
    passOver: (path, why) => passedOver.push({ path, why }),
    fallShort(path, { why, cause }) {
      if (selections && !selections.has(path)) selections.set(path, 'decided');
      obstacles.push({
        sentence: `${shortPath(base, path)} ${why}`,
        cause,
        file: versionAt(snapshot.placeOf(path), cause),
      });
    },
  };

  const routes = routesOf(chore, world);
  requireIndependent(
    chore,
    routes.map(({ source }) => source),
    earlier.effects,
  );
  const needsAll = select.duplicates || select.dated || select.text || isRanked(select) || selections || onClash;
  const used: Selections = selections ?? new Map();
  const files = needsAll ? await chooseAmongAll(routes, walk, used, world) : choose(routes, walk, world);

  const answer = onlyAsks(action.verb) ? collectFound(base) : undefined;
  const [along, staying] = [new Set<string>(), new Set<string>()];
  let count = 0;
  const effects: Effect[] = [];
  const transfers: Transfers = { base, walk, keepBoth, onClash, selections: used, claimed, putBack: [] };
  for (const { file, targets } of files) {
    for (const { path } of file.companions) along.add(path);
    if (file.original) staying.add(shortPath(base, file.original.path));
    if (answer) {
      answer.add(file.path, snapshot.fingerprint(file.path, file.stats));
      continue;
    }
    world.progress('Planning', count++);
    try {
      const copier = verb === 'copy' ? undefined : await world.uncopiedBy(file, world);
      if (copier) walk.passOver(file.path, `"${copier}" has not copied it`);
      const made = copier ? [] : await stepsFor(file, action, targets, transfers, world);
      if (!Array.isArray(made)) walk.fallShort(file.path, made);
      else for (const effect of made) effects.push(effect);
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      walk.fallShort(file.path, { why: `can't be planned for: ${errorWords(error)}` });
    }
  }
  for (const { path } of selections ? passedOver : []) if (!used.has(path)) used.set(path, 'decided');
  for (const { source } of thenRemove ? routes : []) {
    for (const removal of emptiedFolders(source, earlier.effects.concat(effects), world)) effects.push(removal);
    if (thenRemove === 'source') effects.push(...sourceRemoval(source, earlier.effects.concat(effects), world));
  }

  return {
    reading,
    base,
    effects,
    ...answer?.finish(),
    shortfalls: obstacles.map(({ sentence }) => sentence),
    notes: [
      ...(staying.size > 0
        ? [`The ${staying.size > 1 ? 'copies that stay' : 'copy that stays'}: ${abridge([...staying])}`]
        : []),
      ...notesOn(
        passedOver.filter(({ path }) => !along.has(path)),
        base,
        verb,
      ),
    ],
    archives: [...new Set(routes.flatMap(({ targets }) => targets?.archive ?? []))],
    ...(transfers.putBack.length > 0 && { putBack: transfers.putBack }),
    ...(obstacles.length > 0 && { obstacles }),
  };
}

async function stepsFor(
  file: Selected,
  action: Chore['action'],
  targets: Targets | undefined,
  transfers: Transfers,
  world: Surroundings,
): Promise<Effect[] | Obstacle> {
  if (!targets) return deletionsOf(file, world.snapshot, action.verb === 'trash' ? 'trash' : 'delete');
  const { kind } = targets;
  if (kind !== 'extract' && kind !== 'pack') return transferOf(file, kind, targets, transfers, world);
  const made = await packingOf(file, targets, transfers, world);
  if (!Array.isArray(made) || made.length === 0 || !('originals' in action) || !action.originals) return made;
  const removals = deletionsOf({ ...file, companions: [] }, world.snapshot, action.originals);
  // As one unit, the original goes only if the step before it has worked.
  return Array.isArray(removals)
    ? [...made, ...removals].map((step) => ({ ...step, unit: { path: file.path } }))
    : removals;
}

/** The folders that a recipe takes from and puts into, whether or not anything fits today. */
export function foldersOfRecipe(recipe: Recipe, world: Surroundings): string[] {
  return choresOf(recipe)
    .flatMap((chore) => routesOf(chore, world))
    .flatMap(({ source, targets }) => [source.folder, targets?.folder ?? source.folder]);
}

/** With `in: [~/Downloads, ~/Documents]`, a move to ~/Documents takes nothing from there: it is granted to receive. */
function routesOf(recipe: Chore, world: Surroundings): Route[] {
  const { action } = recipe;
  const routes = sourcesOf(recipe, world.mandate).map((source) => ({
    source,
    targets: targetsOf(action, recipe.select, source, world),
  }));
  const receives = ({ source }: Route): boolean =>
    routes.every(({ targets }) => targets?.folder !== undefined && isWithin(source.folder, targets.folder));
  return routes.every(receives) ? routes : routes.filter((route) => !receives(route));
}

/** Each file once, as the walk comes to it. */
function* choose(routes: readonly Route[], walk: Walk, world: Surroundings): Generator<Chosen> {
  const entered = new Map<string, string>();
  const met = new Set<string>();
  const mayBeMetTwice = (path: string): boolean =>
    routes.length > 1 && routes.filter(({ source }) => isWithin(source.folder, path)).length > 1;
  try {
    for (const { source, targets } of routes) {
      const isDestination = targets?.isDestination ?? walk.isDestination;
      for (const file of selectIn(source.folder, { ...walk, isDestination }, world, entered)) {
        if (mayBeMetTwice(file.path)) {
          if (met.has(file.path)) continue;
          met.add(file.path);
        }
        yield { file, targets };
      }
    }
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    throw new Blocked(`${explainError(error)}.`, 'Make the folder readable. The task then runs by itself.');
  }
}

/** For a selector that has to see all the files before it can take any. It notes in `used` what it makes of each. */
async function chooseAmongAll(routes: Route[], walk: Walk, used: Selections, world: Surroundings): Promise<Chosen[]> {
  const all = [...choose(routes, walk, world)];
  const targets = new Map(all.map((each) => [each.file.path, each.targets]));
  const free = all.map(({ file }) => file).filter((file) => !isSpokenFor(file, walk.verb, used));
  const fitting = await withFacts(free, walk, world);
  const passages = routes.map(({ source, targets }) => ({ from: source.folder, to: targets?.folder }));
  const surplus = walk.select.duplicates ? await surplusCopies(fitting, walk, world) : fitting;
  const chosen = byRank(surplus, passages, walk, world);

  const kept = keepsSome(walk.select) ? fitting : chosen.flatMap(({ original }) => original ?? []);
  for (const path of walk.verb === 'delete' ? kept.flatMap(pathsOf) : []) used.set(path, 'kept');
  for (const path of chosen.flatMap(pathsOf)) used.set(path, walk.verb === 'copy' ? 'read' : 'decided');
  return chosen.map((file) => ({ file, targets: targets.get(file.path) }));
}

function notesOn(passedOver: readonly { path: string; why: string }[], base: string, verb: Walk['verb']): string[] {
  const byReason = new Map<string, Set<string>>();
  for (const { path, why } of passedOver)
    byReason.set(why, (byReason.get(why) ?? new Set<string>()).add(shortPath(base, path)));
  const notes = [...byReason].map(([why, paths]) => `Left alone (${why}): ${abridge([...paths])}`);
  const hasRepository = [...byReason.keys()].some((why) => /^a .*repository/.test(why));
  return hasRepository && verb === 'delete'
    ? [...notes, 'To work inside a repository, give it as the task\'s "in".']
    : notes;
}
