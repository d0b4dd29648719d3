// Makes a zip of a folder or a file, and reads it back before it gets its name. The original stays.
import { basename } from 'node:path';
import * as z from 'zod';
import { compareWith, fingerprintAt, inspect } from '../fingerprint.js';
import { type EffectKind, requireNoWriter, requireUnchanged, Skip, TRANSFER } from '../kind.js';
import { holdsExactly, writeZip } from '../packed.js';
import { discard, partPath, produce, removeTree } from '../place.js';

const schema = z.object({ kind: z.literal('pack'), ...TRANSFER });

export const pack: EffectKind<z.infer<typeof schema>> = {
  schema,
  past: () => 'packed',
  isReversible: () => true,
  describe: ({ path, to }, show) => `pack ${show(path)} -> ${show(to)}`,
  writes: ({ to }) => [to],
  reads: ({ path }) => [path],

  async apply({ path, to, was }, step) {
    requireNoWriter(path, step);
    requireUnchanged(path, was);
    await produce(to, step.tag, async (part) => {
      await writeZip(path, basename(path), part);
      if (!(await isZipOf(part, path))) throw new Skip('changed while it was being read');
    });
  },

  async recover({ path, to }, { tag }) {
    removeTree(partPath(to, tag));
    return isZipOf(to, path);
  },

  readBack({ to }) {
    const after = fingerprintAt(to);
    return after?.type === 'file' ? { after } : undefined;
  },

  leftAt: ({ to }) => to,

  async undo({ path, to, was }, { after = was }, { tag }) {
    removeTree(partPath(to, tag));
    if (!inspect(to)) return;
    if (compareWith(to, after) !== 'same') throw new Skip('has a zip that was changed since, which is kept');
    if (!(await isZipOf(to, path))) throw new Skip('has changed or gone, so its zip is kept');
    discard(to, tag);
  },
};

export function isZipOf(zip: string, path: string): Promise<boolean> {
  return holdsExactly(zip, path, basename(path));
}
