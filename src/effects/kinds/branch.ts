// One commit on a new branch. It is made with plumbing and an index of its own, so the person's working tree, index and
// branch are never touched. The same effect always gives the same commit, which is how it is read back.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { shellWord } from '../../core/words.js';
import type { Blobs } from '../../store/blobs.js';
import { diffLines } from '../diff.js';
import { git, tryGit } from '../git.js';
import { type EffectKind, Skip } from '../kind.js';

export const Branch = z.object({
  kind: z.literal('branch'),
  /** The top of the repository. */
  path: z.string(),
  name: z.string(),
  /** The commit that HEAD was when the work began. */
  base: z.string(),
  message: z.string(),
  atMs: z.number(),
  /** `file` is relative to the top. `before` and `after` are hashes of saved contents, absent where there is no file. */
  changes: z.array(
    z.object({
      file: z.string(),
      before: z.string().optional(),
      after: z.string().optional(),
      bytes: z.number(),
      executable: z.boolean(),
    }),
  ),
});
export type Branch = z.infer<typeof Branch>;

export const branch: EffectKind<Branch> = {
  schema: Branch,
  isAuthored: true,
  note: ({ path, name }) => `It goes on a new branch, and yours stays as it is: git -C ${shellWord(path)} show ${name}`,
  past: () => 'committed',
  isReversible: () => true,
  describe: ({ name, base, changes }) =>
    `branch ${name} from ${base.slice(0, 8)}: ${changes.map(({ file }) => file).join(', ')}`,
  diff: ({ changes }, _show, blobs) =>
    changes.flatMap(({ file, before, after }) => diffLines(file, before, after, blobs)),
  items: ({ path, changes }) =>
    changes.map(({ file, bytes }) => ({ path: join(path, file), was: { type: 'file', bytes } })),
  writes: () => [],
  covers: ({ path, changes }) => changes.map(({ file }) => join(path, file)),

  async apply(effect, { blobs }) {
    if (tipOf(effect)) throw new Skip(`already has a branch ${effect.name}`);
    // The empty old value makes git refuse a branch that has appeared meanwhile.
    git(effect.path, ['update-ref', `refs/heads/${effect.name}`, commitOf(effect, blobs), '']);
  },

  recover: async (effect, { blobs }) => tipOf(effect) !== undefined && tipOf(effect) === commitOf(effect, blobs),

  readBack(effect, { blobs }) {
    const commit = tipOf(effect);
    return commit === commitOf(effect, blobs) ? { commit } : undefined;
  },

  async undo(effect, { commit = '' }) {
    const ref = `refs/heads/${effect.name}`;
    const worktrees = git(effect.path, ['worktree', 'list', '--porcelain']);
    if (!tipOf(effect)) return;
    if (tipOf(effect) !== commit) throw new Skip(`has later commits on ${effect.name}, so the branch is kept`);
    if (worktrees.split('\n').includes(`branch ${ref}`))
      throw new Skip(`has ${effect.name} checked out, so the branch is kept`);
    git(effect.path, ['update-ref', '-d', ref, commit]);
  },
};

export function tipOf({ path, name }: Branch): string | undefined {
  return tryGit(path, ['rev-parse', '--verify', '--quiet', `refs/heads/${name}`]);
}

export function commitOf({ path, base, message, atMs, changes }: Branch, blobs: Blobs): string {
  const folder = mkdtempSync(join(tmpdir(), 'demur-index-'));
  const identity = { NAME: 'demur', EMAIL: 'demur@localhost', DATE: `@${Math.floor(atMs / 1000)} +0000` };
  const env = Object.fromEntries([
    ['GIT_INDEX_FILE', join(folder, 'index')],
    ...Object.entries(identity).flatMap(([field, value]) =>
      ['AUTHOR', 'COMMITTER'].map((role) => [`GIT_${role}_${field}`, value]),
    ),
  ]);
  try {
    const entries = changes.map(({ file, after, executable }) => {
      if (after === undefined) return `0 ${'0'.repeat(base.length)}\t${file}\0`;
      const object = git(path, ['hash-object', '-w', '--no-filters', '--stdin'], { input: blobs.get(after) });
      return `${executable ? 100755 : 100644} ${object}\t${file}\0`;
    });
    git(path, ['-c', 'core.splitIndex=false', 'read-tree', base], { env });
    git(path, ['-c', 'core.splitIndex=false', 'update-index', '-z', '--index-info'], { env, input: entries.join('') });
    return git(path, ['commit-tree', '--no-gpg-sign', '-p', base, git(path, ['write-tree'], { env })], {
      env,
      input: message,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
