import { errorWords } from '../core/refusal.js';
import type { Selected, Walk } from './select.js';
import type { Snapshot } from './snapshot.js';

const LOOKS_LIKE_A_COPY = /\(\d+\)|\bcopy\b/i;

/** The surplus copies among `files`, each pointing at the one that stays. Empty files are not copies of each other. */
export async function surplusCopies(files: readonly Selected[], snapshot: Snapshot, walk: Walk): Promise<Selected[]> {
  const sizes = new Map<number, number>();
  for (const { stats } of files) sizes.set(stats.size, (sizes.get(stats.size) ?? 0) + 1);

  const originals = new Map<string, Selected>();
  const surplus: Selected[] = [];
  for (const file of files.filter(({ stats }) => stats.size > 0 && sizes.get(stats.size) !== 1).sort(keeperFirst)) {
    const hash = await snapshot.hash(file.path).catch((error) => {
      walk.fallShort(file.path, `can't be read: ${errorWords(error)}`);
    });
    if (!hash) continue;
    const original = originals.get(hash);
    if (original) surplus.push({ ...file, original });
    else originals.set(hash, file);
  }
  return surplus.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The one to keep has no "copy" or "(2)" in its name; then it is the oldest; then it has the shortest path. */
function keeperFirst(a: Selected, b: Selected): number {
  return (
    Number(LOOKS_LIKE_A_COPY.test(a.name)) - Number(LOOKS_LIKE_A_COPY.test(b.name)) ||
    a.stats.mtimeMs - b.stats.mtimeMs ||
    a.path.length - b.path.length
  );
}
