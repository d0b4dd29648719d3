import { createHash } from 'node:crypto';

/** A stable hash of plain data. Task ids are made from it, so it must never change. */
export function hashOfData(data: unknown): string {
  return createHash('sha256').update(JSON.stringify(data)).digest('hex');
}

/** Enough to tell that a setting has changed, without storing its secrets. */
export function shortHashOf(data: unknown): string {
  return hashOfData(data).slice(0, 12);
}
