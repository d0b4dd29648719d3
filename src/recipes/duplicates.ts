import { dirname } from 'node:path';
import { errorWords } from '../core/refusal.js';
import { isSameEntry } from '../effects/fingerprint.js';
import { isWithin } from '../home/paths.js';
import { linksIn } from './links.js';
import type { Selected, Surroundings, Walk } from './walk.js';

const LOOKS_LIKE_A_COPY = /\(\d+\)|\bcopy\b/i;
const OUT_OF_THE_WAY = /\/(\.[^/]*|te?mp|junk|old|bak|backups?|caches?|deleted[^/]*|to[ _-]?delete)(\/|$)/i;

/** The surplus copies among `files`, each pointing at the one that stays. Empty files are not copies of each other. */
export async function surplusCopies(files: readonly Selected[], walk: Walk, world: Surroundings): Promise<Selected[]> {
  const { snapshot, mandate } = world;
  const sizes = new Map<number, number>();
  for (const { stats } of files) sizes.set(stats.size, (sizes.get(stats.size) ?? 0) + 1);
  const candidates = files.filter(({ stats }) => stats.size > 0 && sizes.get(stats.size) !== 1);
  const linked = new Set(candidates.length > 0 ? linksIn(world).map(({ target }) => target) : []);

  const inTask = (path: string): string => path.slice(mandate.folders.find((root) => isWithin(root, path))?.length);
  /** Something other than the person counts on this very copy. */
  const whyNeeded = ({ path, companions }: Selected): string | undefined => {
    if (inTask(path).includes('/.')) return 'hidden, so a program may need it';
    return linked.has(path) ? 'a link points to it' : companions.length > 0 ? 'has companions' : undefined;
  };
  /** Lowest first: the one that a person would look for. */
  const rankOf = (file: Selected): number[] => [
    Number(inTask(file.path).includes('/.')),
    Number(OUT_OF_THE_WAY.test(inTask(dirname(file.path)))),
    Number(!whyNeeded(file)),
    Number(LOOKS_LIKE_A_COPY.test(file.name)),
    file.stats.mtimeMs,
    file.path.length,
  ];
  const ranked = candidates
    .map((file) => ({ file, rank: rankOf(file) }))
    .sort((a, b) => a.rank.map((value, index) => value - (b.rank[index] ?? 0)).find(Boolean) ?? 0);

  const originals = new Map<string, Selected>();
  const surplus: Selected[] = [];
  for (const { file } of ranked) {
    const hash = await snapshot.hash(file.path).catch((error) => {
      walk.fallShort(file.path, { why: `can't be read: ${errorWords(error)}` });
    });
    if (!hash) continue;
    const original = originals.get(hash);
    const why = original && (isSameEntry(file.path, original.path) ? 'one file by two paths' : whyNeeded(file));
    if (why) walk.passOver(file.path, why);
    else if (original) surplus.push({ ...file, original });
    else originals.set(hash, file);
  }
  return surplus.sort((a, b) => (a.path < b.path ? -1 : 1));
}
