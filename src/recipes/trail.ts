// Recognises a file that a recurring task has handled before.
import type { Stats } from 'node:fs';
import { inspect } from '../effects/fingerprint.js';
import type { Effect } from '../effects/registry.js';
import { takesAway } from '../effects/together.js';
import { markOf } from '../home/disks.js';
import type { Store } from '../store/database.js';
import { hasMovedFiles, lastMoveFrom, lastMoveTo, type Move, recordMoves } from '../store/moves.js';

export type History =
  /** The task moved it away, and it is back, with no other task to blame. */
  | { is: 'put back' }
  /** It is where the task itself left it, or where these other tasks have taken it since. */
  | { is: 'own result'; through: string[] };

export type Trail = (path: string, stats: Stats) => History | undefined;

/** With `isNamed`, the person has asked for this run, so what they put back is considered again. */
export function trailOf(store: Store, taskKey: number, isNamed: boolean): Trail {
  if (!hasMovedFiles(store, taskKey)) return () => undefined;
  return (path, stats) => {
    const through: string[] = [];
    const last = lastMoveTo(store, path);
    let move = last && isSameFile(last, path, stats) ? last : undefined;
    for (; move && move.taskKey !== taskKey; move = moveBefore(store, move)) through.unshift(move.task);
    const away = lastMoveFrom(store, taskKey, path);
    // A move away that came after the last move here leaves only the person to have brought it back.
    if (move && (away?.id ?? 0) < (last?.id ?? 0)) return { is: 'own result', through: [...new Set(through)] };
    const isBack = away && isSameFile(away, path, stats) && markOf(away.target) !== away.mark;
    return isBack && !isNamed ? { is: 'put back' } : undefined;
  };
}

export function leaveTrail(store: Store, taskKey: number, runId: number, done: readonly Effect[]): void {
  const moves = done.filter(takesAway).flatMap((effect) => {
    if (!('to' in effect)) return [];
    const { path: source, to: target, was } = effect;
    return { source, target, mark: markOf(target, inspect(target)), bytes: was.bytes, mtimeMs: was.mtimeMs };
  });
  recordMoves(store, taskKey, runId, moves);
}

function moveBefore(store: Store, later: Move): Move | undefined {
  const move = lastMoveTo(store, later.source, later.id);
  return move && (move.mark === later.mark || isAlike(move, later.bytes, later.mtimeMs)) ? move : undefined;
}

/** On a disk that keeps no time of birth, a mark passes to the next file that gets the same number. */
function isSameFile(move: Move, path: string, stats: Stats): boolean {
  return (stats.birthtimeMs > 0 && markOf(path, stats) === move.mark) || isAlike(move, stats.size, stats.mtimeMs);
}

function isAlike(move: Move, bytes: number, mtimeMs: number): boolean {
  // gzip keeps whole seconds.
  return (
    move.bytes === bytes &&
    [move.mtimeMs, Math.floor(move.mtimeMs / 1000) * 1000].some((ms) => Math.abs(ms - mtimeMs) < 0.005)
  );
}
