// demur's own files are plain files, and only their owner may read them.
import { chmodSync, existsSync, readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../core/refusal.js';
import { type Home, tildePath } from './paths.js';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function requirePlainFiles(home: Home): void {
  const inState = existsSync(home.stateDir) && statSync(home.stateDir).isDirectory() ? readdirSync(home.stateDir) : [];
  const paths = [home.queue, home.settings, home.soul, home.secrets, home.outbox];
  const odd = [...paths, ...inState.map((name) => join(home.stateDir, name))].find(
    (path) => existsSync(path) && isEndless(statSync(path)),
  );
  if (odd === undefined) return;
  throw new Refusal(
    {
      reason: `${tildePath(odd)} is a pipe, socket or device, and has to be a plain file.`,
      prevented: 'Nothing was done.',
      fix: 'Remove it, or put a file in its place.',
    },
    1,
  );
}

/** Done once for a home, so that a person who opens something up again is not overruled. */
export function makePrivate(home: Home): void {
  for (const path of [home.stateDir, home.outboxDir, home.outbox].filter(existsSync)) {
    const { mode, uid } = statSync(path);
    if (uid === process.geteuid?.()) chmodSync(path, mode & PRIVATE_FOLDER);
  }
}

/** Reading it may never come to an end. A link to /dev/null is a usual way to switch a file off, and is fine. */
export function isEndless(stats: Stats): boolean {
  return (
    !stats.isFile() && !stats.isDirectory() && !(stats.isCharacterDevice() && stats.rdev === statSync('/dev/null').rdev)
  );
}
