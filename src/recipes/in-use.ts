import { canSeeWritersOf } from '../effects/writers.js';
import type { Snapshot } from './snapshot.js';
import type { Selected } from './walk.js';

/** Whether taking the file now would leave a wrong result. A delete counts as copying, since later writes are lost. */
export function isInUse(file: Selected, snapshot: Snapshot, way: 'renamed' | 'copied'): boolean {
  // Where its program can't be seen, a journal is the only sign that a database is open.
  if (file.companions.some(({ kind }) => kind.isJournal) && !canSeeWritersOf(file.path)) return true;
  return [file, ...file.companions].some(({ path }) =>
    (way === 'renamed' ? snapshot.isPinned : snapshot.isWriting)(path),
  );
}
