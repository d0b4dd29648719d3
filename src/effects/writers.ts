// Replacing a file with a copy cuts off any program that is still writing to it, and what that writes next is lost.
import { lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { isWithin } from '../home/paths.js';
import { Skip } from './kind.js';

const FRESH_MS = 500;
const OWNER_MAY_WRITE = 0o200;

let known: { atMs: number; paths: string[] } | undefined;

/** Throws Skip if the file, or a file in the folder, is open for writing. Only Linux tells, and only of our processes. */
export function requireNoWriter(path: string): void {
  if (!known || performance.now() - known.atMs > FRESH_MS) known = { paths: openForWriting(), atMs: performance.now() };
  if (known.paths.some((open) => isWithin(path, open))) throw new Skip('is being written by another program');
}

function openForWriting(): string[] {
  const processes = orNothing(() => readdirSync('/proc')).filter((name) => /^\d+$/.test(name));
  const descriptors = processes.flatMap((id) =>
    orNothing(() => readdirSync(`/proc/${id}/fd`)).map((fd) => `/proc/${id}/fd/${fd}`),
  );
  return descriptors.flatMap((link) =>
    orNothing(() => (lstatSync(link).mode & OWNER_MAY_WRITE ? [readlinkSync(link)] : [])),
  );
}

/** Processes end, and close files, while we look. */
function orNothing(look: () => string[]): string[] {
  try {
    return look();
  } catch {
    return [];
  }
}
