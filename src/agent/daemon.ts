// The cron loop. node-cron only wakes it: what is due comes from stored state, so a tick lost in sleep loses no work.

import { once } from 'node:events';
import { statSync } from 'node:fs';
import { createTask, type ScheduledTask } from 'node-cron';
import { explainError, Refusal } from '../core/refusal.js';
import { noteDaemonStopped } from '../health/liveness.js';
import type { Home } from '../home/paths.js';
import { queueReader } from '../queue/file.js';
import type { Settings } from '../settings/general.js';
import { readSettings } from '../settings/read.js';
import { lastingStore } from '../store/database.js';
import { type Agent, type AgentOptions, withAgent } from './agent.js';
import { type PassResult, runPass } from './pass.js';
import { alertWithoutDatabase } from './watchdog.js';

const CLOCK_WATCH_MS = 5000;

export interface DaemonOptions extends AgentOptions {
  signal: AbortSignal;
  onStart(): void;
  onPass(agent: Agent, result: PassResult): void;
  /** Called once for each new trouble that a later pass may not meet. */
  onTrouble(refusal: Refusal): void;
}

/** Returns after the signal, once the effect in flight has finished. Throws if the very first pass can't open the home. */
export async function runDaemon(home: Home, given: DaemonOptions): Promise<void> {
  const options = { ...given, connect: lastingStore(home), queueReader: queueReader(home) };
  const isSettled = settleWatch(home);
  let timer: { tick: string; task: ScheduledTask } | undefined;
  let running: Promise<void> | undefined;
  let lastTrouble: string | undefined;

  const pass = async (): Promise<void> => {
    try {
      await withAgent(home, options, async (agent) => {
        options.onPass(agent, await runPass(agent, { queueUnsettled: !isSettled(agent), isDaemon: true }));
      });
      lastTrouble = undefined;
    } catch (error) {
      const refusal = error instanceof Refusal ? error : trouble(error);
      if (refusal.message !== lastTrouble) options.onTrouble(refusal);
      lastTrouble = refusal.message;
      if (refusal.exitCode === 1) await alertWithoutDatabase(home, refusal, (options.now ?? Date.now)());
    }
  };
  const wake = (): void => {
    if (running || options.signal.aborted) return;
    running = pass().finally(() => {
      running = undefined;
      follow(readSettings(home).settings);
    });
  };
  const follow = ({ tick, timezone }: Settings): void => {
    if (timer?.tick === `${tick} ${timezone}` || options.signal.aborted) return;
    void timer?.task.destroy();
    timer = { tick: `${tick} ${timezone}`, task: createTask(tick, wake, { timezone, suppressMissedWarning: true }) };
    void timer.task.start();
  };

  await withAgent(home, options, (agent) => agent.log.info({}, 'daemon started'));
  options.onStart();
  // After the clock is set back, node-cron would sleep until the tick that it was waiting for comes round again.
  let seenMs = Date.now();
  const clockWatch = setInterval(() => {
    if (Date.now() < seenMs) {
      void timer?.task.destroy();
      timer = undefined;
      wake();
    }
    seenMs = Date.now();
  }, CLOCK_WATCH_MS);
  wake();
  if (!options.signal.aborted) await once(options.signal, 'abort');
  clearInterval(clockWatch);
  await timer?.task.destroy();
  await running;
  await withAgent(home, options, noteDaemonStopped).catch(() => {});
}

/** The queue has settled when its time is old enough, or, if that time can't be trusted, it has been seen not to move. */
function settleWatch(home: Home): (agent: Agent) => boolean {
  let seen: { modifiedMs: number | undefined; sinceMs: number } | undefined;
  return (agent) => {
    const modifiedMs = statSync(home.queue, { throwIfNoEntry: false })?.mtimeMs;
    if (!seen || seen.modifiedMs !== modifiedMs) seen = { modifiedMs, sinceMs: agent.now() };
    seen.sinceMs = Math.min(seen.sinceMs, agent.now());
    return agent.now() - Math.min(modifiedMs ?? Infinity, seen.sinceMs) >= agent.settings.settleMs;
  };
}

function trouble(error: unknown): Refusal {
  const fix = 'Put that right. The daemon tries again at every tick.';
  return new Refusal({ reason: `${explainError(error)}.`, prevented: 'This pass did not finish.', fix }, 1);
}
