// Paid work gets its run before its first call, so that the steps, the spend and what was sent survive a crash.

import { noteCall } from '../../health/credential-probes.js';
import { tildePath } from '../../home/paths.js';
import type { Ledger } from '../../planners/planner.js';
import { insertRun, type Run, type RunBody, updateRun } from '../../store/runs.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';

export interface RunLedger extends Ledger {
  /** The run, if any paid work has begun. */
  run(): Run | undefined;
  /** Adds to the run's record now, if there is or comes to be one. */
  note(body: Partial<RunBody>): void;
  /** True once a call has been booked, in a dry run too. */
  isPaid(): boolean;
}

export function openLedger(agent: Agent, { record }: Queued, isDry: boolean): RunLedger {
  const { store } = agent;
  const sent = new Set<string>();
  let body: RunBody = {
    task: record.text,
    summary: 'Claude was working on it, and has not come to an end. Nothing was applied.',
  };
  let run: Run | undefined;
  let isPaid = false;
  const save = (): void => {
    body = { ...body, sentFiles: [...sent] };
    if (run) run = updateRun(store, { ...run, body });
  };
  return {
    elapsedMs: 0,
    run: () => run,
    isPaid: () => isPaid,
    sent: (path) => void sent.add(tildePath(path)),
    reached: () => void (isDry || noteCall(agent, { state: 'ok' })),
    note(more) {
      body = { ...body, ...more };
      save();
    },
    open() {
      isPaid = true;
      if (!isDry) run ??= insertRun(store, { taskKey: record.key, atMs: agent.now(), outcome: 'deferred', body });
      save();
      return run?.id;
    },
  };
}
