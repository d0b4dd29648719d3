import { DAY_MS } from '../core/time.js';
import type { Store } from './database.js';
import { readMeta } from './meta.js';

export function isFarAhead(thenMs: number, nowMs: number): boolean {
  return thenMs > nowMs + DAY_MS;
}

/** The latest that it may really be. */
export function latestTime(store: Store, nowMs: number): number {
  return Math.max(nowMs, readMeta(store, 'pulse')?.atMs ?? 0, readMeta(store, 'clockJump')?.fromMs ?? 0);
}
