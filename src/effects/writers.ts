// Which files other programs are writing. Only Linux tells, and only of the processes that we may inspect.
import { closeSync, existsSync, lstatSync, openSync, readdirSync, readlinkSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { inspect } from './fingerprint.js';

export const IN_USE = 'is being written by another program';

export interface Writers {
  /** The file, or a file in the folder, is open for writing. A copy would lack what is written next. */
  isWriting(path: string): boolean;
  /** Even a rename would do harm. A plain file takes its writer along, but a database and a folder are used by path. */
  isPinned(path: string): boolean;
}

const FRESH_MS = 500;
const OWNER_MAY_WRITE = 0o200;
const DATABASE_NAME = /\.(db|sqlite3?|duckdb|mdb|accdb|realm)$|-(wal|shm|journal)$/i;
const SQLITE_HEADER = 'SQLite format 3';

export function watchWriters(): Writers {
  let known: { atMs: number; paths: Set<string> } | undefined;
  const isWriting = (path: string): boolean => {
    if (!known || performance.now() - known.atMs > FRESH_MS)
      known = { paths: withTheirFolders(openForWriting()), atMs: performance.now() };
    return known.paths.has(path);
  };
  return {
    isWriting,
    isPinned: (path) => isWriting(path) && (!inspect(path)?.isFile() || DATABASE_NAME.test(path) || isSqlite(path)),
  };
}

/** False where a file's writers would be hidden from us. */
export function canSeeWritersOf(path: string): boolean {
  return existsSync('/proc/self/fd') && [0, inspect(path)?.uid].includes(process.geteuid?.());
}

function isSqlite(path: string): boolean {
  const [start] = orNothing(() => {
    const [descriptor, bytes] = [openSync(path, 'r'), Buffer.alloc(SQLITE_HEADER.length)];
    try {
      readSync(descriptor, bytes);
      return [bytes.toString()];
    } finally {
      closeSync(descriptor);
    }
  });
  return start === SQLITE_HEADER;
}

function withTheirFolders(files: readonly string[]): Set<string> {
  const paths = new Set<string>();
  for (const file of files) for (let path = file; !paths.has(path); path = dirname(path)) paths.add(path);
  return paths;
}

function openForWriting(): string[] {
  const processes = orNothing(() => readdirSync('/proc')).filter((name) => /^\d+$/.test(name));
  const descriptors = processes.flatMap((id) =>
    orNothing(() => readdirSync(`/proc/${id}/fd`)).map((fd) => `/proc/${id}/fd/${fd}`),
  );
  return descriptors
    .flatMap((link) => orNothing(() => (lstatSync(link).mode & OWNER_MAY_WRITE ? [readlinkSync(link)] : [])))
    .filter((path) => !path.endsWith(' (deleted)'));
}

/** Processes end, and close files, while we look. */
function orNothing(look: () => string[]): string[] {
  try {
    return look();
  } catch {
    return [];
  }
}
