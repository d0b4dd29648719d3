import { closeSync, openSync, renameSync, statSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { type Logger, pino } from 'pino';
import type { Home } from './paths.js';

export const LOG_LIMIT_BYTES = 1_000_000;

/** JSON lines in state/demur.log. A full file becomes demur.log.1, so the two never hold much over twice the limit. */
export function openLog(home: Home): Logger {
  const path = join(home.stateDir, 'demur.log');
  const write = (line: string): void => {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= LOG_LIMIT_BYTES) renameSync(path, `${path}.1`);
      // Opened for each line, because another process may have rotated the file since the last.
      const descriptor = openSync(path, 'a', 0o600);
      try {
        writeSync(descriptor, line);
      } finally {
        closeSync(descriptor);
      }
    } catch {
      // The database is the record. A log that can't be written must not stop a plan halfway.
    }
  };
  return pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime }, { write });
}
