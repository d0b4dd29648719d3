// Delete effects. A folder is never deleted with its contents: each file goes on its own, then the folder if empty.
import { dirname } from 'node:path';
import { Blocked } from '../core/refusal.js';
import { plural } from '../core/words.js';
import { strictFingerprintOf } from '../effects/fingerprint.js';
import type { Effect } from '../effects/registry.js';
import { isWithin, tildePath } from '../home/paths.js';
import type { Source } from './places.js';
import type { Selected, Surroundings } from './select.js';
import type { Snapshot } from './snapshot.js';

export function deletionsOf(file: Selected, snapshot: Snapshot): Effect[] {
  const { original } = file;
  const keeps = original && { path: original.path, was: strictFingerprintOf(original.path, original.stats) };
  return [...file.inside, file].map(({ path }) => ({ ...deletion(path, snapshot), ...(keeps && { keeps }) }));
}

/** Removes the folders below the source that hold nothing once `effects` are done. */
export function emptiedFolders(source: Source, effects: readonly Effect[], world: Surroundings): Effect[] {
  const gone = new Set(effects.filter(({ kind }) => kind !== 'copy').map(({ path }) => path));
  const filled = new Set(effects.flatMap((effect) => ('to' in effect ? ancestors(effect.to, source.root) : [])));
  const candidates = new Set([...gone].flatMap((path) => ancestors(path, source.folder)));
  const removals: Effect[] = [];
  for (const folder of [...candidates].sort((a, b) => b.length - a.length)) {
    if (gone.has(folder) || filled.has(folder) || world.mandate.refuseChange(folder)) continue;
    if (!world.snapshot.list(folder).every(({ path }) => gone.has(path))) continue;
    gone.add(folder);
    removals.push(deletion(folder, world.snapshot));
  }
  return removals;
}

/** The last step of "..., then remove the folder". It halts the whole plan unless the steps before it empty the folder. */
export function sourceRemoval(source: Source, effects: readonly Effect[], world: Surroundings): Effect {
  const gone = new Set(effects.filter(({ kind }) => kind !== 'copy').map(({ path }) => path));
  const name = tildePath(source.folder);
  const halt = (why: string): Blocked =>
    new Blocked(
      `${why}, so the plan halts before removing ${name}.`,
      'Check the names in the task, or split it in two.',
    );
  const refusal = world.mandate.refuseChange(source.folder);
  if (refusal) throw halt(`The folder ${refusal}`);
  if (!effects.some(({ path }) => isWithin(source.folder, path))) throw halt('The first step matches nothing');
  const remaining = world.snapshot.list(source.folder).filter(({ path }) => !gone.has(path));
  if (remaining.length > 0) throw halt(`${plural(remaining.length, 'other thing')} would still be in the folder`);
  return deletion(source.folder, world.snapshot);
}

function deletion(path: string, snapshot: Snapshot): Extract<Effect, { kind: 'delete' }> {
  const stats = snapshot.stat(path);
  if (!stats.isDirectory()) return { kind: 'delete', path, was: strictFingerprintOf(path, stats) };
  return { kind: 'delete', path, was: { type: 'folder', bytes: 0, mtimeMs: stats.mtimeMs }, mode: stats.mode & 0o7777 };
}

/** The folders between `top` and `path`, without either. */
function ancestors(path: string, top: string): string[] {
  const parent = dirname(path);
  return parent !== top && isWithin(top, parent) ? [parent, ...ancestors(parent, top)] : [];
}
