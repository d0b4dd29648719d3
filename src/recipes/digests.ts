// Hashes for telling files apart. Reads are direct, because a stream costs more than a small file's bytes do.
import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { RawPath } from '../home/raw-names.js';

export const FIRST_BLOCK_BYTES = 4096;
const CHUNK_BYTES = 256 * 1024;

/** Makes a function that hashes a file's first `bytes` bytes, or all of it. Its calls share one buffer. */
export function fileHasher(): (path: RawPath, bytes?: number) => Promise<string> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  return async (path, bytes = Infinity) => {
    const hash = createHash('sha256');
    const descriptor = openSync(path, 'r');
    try {
      for (let left = bytes; left > 0; ) {
        const count = readSync(descriptor, chunk, 0, Math.min(left, CHUNK_BYTES), null);
        hash.update(chunk.subarray(0, count));
        left = count === 0 ? 0 : left - count;
        // Timers and signals get their turn during a large file.
        if (count === CHUNK_BYTES) await setImmediate();
      }
      return hash.digest('hex');
    } finally {
      closeSync(descriptor);
    }
  };
}
