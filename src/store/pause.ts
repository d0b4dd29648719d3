import type { Store } from './database.js';
import { endGap, recordGap } from './gaps.js';
import { readMeta, writeMeta } from './meta.js';

export function isPaused(store: Store): boolean {
  return readMeta(store, 'paused') ?? false;
}

/** False if it was so already. */
export function setPaused(store: Store, paused: boolean, nowMs: number): boolean {
  return store.transaction(() => {
    if (isPaused(store) === paused) return false;
    writeMeta(store, 'paused', paused);
    if (paused) recordGap(store, { cause: 'paused', reason: 'You paused demur.', fromMs: nowMs, untilMs: undefined });
    else endGap(store, 'paused', nowMs);
    return true;
  });
}
