// The loop that applying and undoing share: one step at a time, recorded in batches, stoppable between any two.

import { dirname, join } from 'node:path';
import { setImmediate as yieldToSignals } from 'node:timers/promises';
import { type Home, isWithin, realPath } from '../home/paths.js';
import type { HomeContext } from '../services/context.js';
import { blobsOf } from '../store/blobs.js';
import { isPaused } from '../store/pause.js';
import { inspect } from './fingerprint.js';
import { type Job, recordSteps, type StepResult, type StepResults } from './journal.js';
import { Skip, type Step } from './kind.js';
import { syncToDisk } from './place.js';
import { type Effect, isOutward, kindOf } from './registry.js';
import { watchWriters } from './writers.js';

export interface Numbered {
  number: number;
  effect: Effect;
}

const BATCH_MS = 250;
const YIELD_MS = 10;

export function keptFolder(home: Home, runId: number): string {
  return join(home.keptDir, String(runId));
}

/** Where the step keeps what it deletes, for as long as that is kept. */
export function keptAt(home: Home, { runId, keptUntilMs }: Job, number: number): string | undefined {
  return keptUntilMs === undefined ? undefined : `${home.keptDir}/${runId}/${number}`;
}

/** False if a signal or a pause stopped it early. The job then stays in the journal for the next pass. */
export async function runSteps(
  context: HomeContext,
  job: Job,
  activity: 'Applying' | 'Undoing',
  steps: readonly Numbered[],
  perform: (numbered: Numbered, step: Step) => Promise<StepResult>,
  { mayDropAttributes = activity === 'Undoing' } = {},
): Promise<boolean> {
  const kept = keptFolder(context.home, job.runId);
  const blobs = blobsOf(context.home);
  const writers = watchWriters();
  const batch: StepResults = new Map();
  const touched = new Set<string>();
  const flush = (): void => {
    // The renames reach the disk before the record that says they happened.
    for (const folder of [kept, ...touched]) if (isThere(folder)) syncToDisk(folder);
    recordSteps(context.store, job.runId, batch);
    batch.clear();
    touched.clear();
  };

  const open = new Map<string, { close(): Promise<void> }>();
  const shared: Step['shared'] = (name, make) => {
    if (!open.has(name)) open.set(name, make(context));
    return open.get(name) as ReturnType<typeof make>;
  };

  let [flushedMs, yieldedMs, finished] = [performance.now(), performance.now(), 0];
  for (const numbered of steps) {
    // Taking things back is allowed during a pause, which may well be why the person paused.
    if (context.signal.aborted || (activity === 'Applying' && isPaused(context.store))) break;
    const { number, effect } = numbered;
    context.progress(activity, finished, steps.length);
    if (isOutward(effect)) flush();
    const keepAt = keptAt(context.home, job, number);
    const step = { tag: `${job.runId}-${number}`, keepAt, blobs, writers, shared, mayDropAttributes };
    batch.set(number, await perform(numbered, step));
    for (const path of kindOf(effect).writes(effect)) touched.add(dirname(path));
    finished++;

    if (performance.now() - flushedMs > BATCH_MS) {
      flush();
      flushedMs = performance.now();
    }
    if (performance.now() - yieldedMs > YIELD_MS) {
      await yieldToSignals();
      yieldedMs = performance.now();
    }
  }
  await Promise.all([...open.values()].map((each) => each.close()));
  flush();
  return finished === steps.length;
}

export function withNumbers(effects: readonly Effect[]): Numbered[] {
  return effects.map((effect, index) => ({ number: index + 1, effect }));
}

/** Plans hold real paths. A folder that has since become a link could lead anywhere. */
export function requireNoLinks(effect: Effect): void {
  const kind = kindOf(effect);
  const folders = [...new Set([...kind.writes(effect), ...(kind.reads?.(effect) ?? [])].map(dirname))];
  // If a path is real, so is every folder on the way to it.
  const deepest = folders.filter((folder) => !folders.some((other) => other !== folder && isWithin(folder, other)));
  if (deepest.some((folder) => realPath(folder) !== folder)) throw new Skip('now lies behind a link');
}

function isThere(folder: string): boolean {
  try {
    return inspect(folder)?.isDirectory() ?? false;
  } catch {
    return false;
  }
}
