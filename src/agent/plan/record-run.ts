import type { PlanningEvent } from '../../core/lifecycle.js';
import { insertRun, type Run, type RunBody, updateRun } from '../../store/runs.js';
import { closeSpend } from '../../store/spend.js';
import type { Agent } from '../agent.js';
import { missedSlots } from '../tasks/due.js';
import { transition } from '../transition.js';
import type { Assessed } from './assess.js';

/** Moves the task on by what planning came to, and writes the run that says so. */
export function recordRun(
  agent: Agent,
  { queued, ledger }: Assessed,
  event: PlanningEvent,
  said: Omit<RunBody, 'task'>,
  entryId?: number,
): Run {
  const { store } = agent;
  const { task, record } = queued;
  const { status: outcome } = transition(agent, record.key, event);
  const tookSlot = event.type !== 'deferred';
  if (tookSlot) closeSpend(store, task.signature);
  const begun = ledger.run();
  const body = {
    ...begun?.body,
    task: task.text,
    missedSlots: (tookSlot && missedSlots(agent, queued)) || undefined,
    ...said,
  };
  return begun
    ? updateRun(store, { ...begun, outcome, entryId, body })
    : insertRun(store, { taskKey: record.key, atMs: agent.now(), outcome, entryId, body });
}
