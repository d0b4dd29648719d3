// Chores on folders that are large in bytes or in files.
import { randomBytes } from 'node:crypto';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cpuMs, demur, fill, homeWith, many, medians, peakMB, report, tree } from './measure.js';

const MOST_PLANNING_MB = 600;

/** @param {string} task @param {string} folder @returns {string} */
const homeFor = (task, folder) => homeWith('large', [`task: ${task}\n  in: ${JSON.stringify(folder)}`]);

/** Random bytes, with every tenth file a copy of the one before. @param {string} name @param {number[]} sizes @returns {number[]} */
function againstFdupes(name, sizes) {
  const folder = tree(name, (top) => {
    for (const [index, size] of sizes.entries()) {
      const path = join(top, `f${index}.bin`);
      if (index % 10 === 9) copyFileSync(join(top, `f${index - 1}.bin`), path);
      else writeFileSync(path, randomBytes(size));
    }
  });
  const copies = sizes.length / 10;
  const ours = {
    argv: demur(homeFor('Delete duplicate files', folder), 'run', '--dry-run'),
    check: (output) => output.includes(`${copies} files`),
  };
  const fdupes = {
    argv: ['fdupes', '--quiet', '--omitfirst', folder],
    check: (output) => output.match(/\.bin$/gm).length === copies,
  };
  return medians([ours, fdupes], 7, cpuMs);
}

export function duplicates() {
  const equal = many(5000, () => 200_000);
  report('duplicates, 5,000 of 200 kB, against fdupes (CPU)', againstFdupes('equal-sizes', equal), 2.5);
  // From 1 kB to 1.5 MB, evenly on a logarithmic scale, which makes 1 GB.
  const mixed = many(5000, (index) => Math.round(1000 * 1460 ** (index / 5000)));
  report('  with mixed sizes, 1 GB in all', againstFdupes('mixed-sizes', mixed), 1);
}

export function million() {
  const peakOf = (task, count) => {
    const folder = tree(`files-${count}`, (top) => fill(top, count, 1000));
    const check = (output) => output.includes(`${count.toLocaleString('en')} files`);
    return peakMB({ argv: demur(homeFor(task, folder), 'run'), check });
  };
  const counting = [1_000_000, 100_000].map((count) => peakOf('Count files', count));
  report('counting 1,000,000 files, against 100,000', counting, 1.5, 'MB');
  const planning = peakOf('Delete all files, including subfolders', 1_000_000);
  report('planning a delete of 1,000,000, against the target', [planning, MOST_PLANNING_MB], 1, 'MB');
}
