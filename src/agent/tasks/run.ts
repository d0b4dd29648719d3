import { Blocked } from '../../core/refusal.js';
import { isPaused } from '../../store/pause.js';
import { latestRuns, type Run, runById } from '../../store/runs.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { applyJournal, PATIENT_MS } from '../apply/apply-journal.js';
import { type Assessed, assessTask, blockedBy } from '../plan/assess.js';
import { openLedger } from '../plan/paid-run.js';
import { recordProposal } from '../plan/record.js';
import { propose } from '../plan/stage.js';
import { publishViews } from '../publish.js';
import { awaited } from './after.js';
import { assessAhead } from './assess-ahead.js';
import { isReady } from './due.js';
import type { Queued } from './sync-queue.js';

export async function takeTasks(
  agent: Agent,
  due: readonly Queued[],
  isNamed: boolean,
  add: (runs: readonly Run[]) => void,
): Promise<void> {
  const { store } = agent;
  const ahead = await assessAhead(agent, due);
  try {
    for (const { task, record } of due) {
      if (agent.signal.aborted || isPaused(store)) return;
      const early = ahead.get(record.key);
      // Read again each time, since an answer may have moved it on meanwhile.
      const current = { task, record: taskByKey(store, record.key) };
      if (early) add(await finishTask(agent, await early, false));
      else if (isReady(agent, current)) add(await runTask(agent, current, isNamed));
    }
  } finally {
    await Promise.allSettled(ahead.values());
  }
}

async function runTask(agent: Agent, queued: Queued, isNamed: boolean): Promise<Run[]> {
  const waitsFor = isNamed ? undefined : awaited(agent, queued);
  if (waitsFor && !(waitsFor instanceof Blocked)) return [];
  const assessed = waitsFor
    ? { queued, ledger: openLedger(agent, queued, false), result: blockedBy(waitsFor) }
    : await assessTask(agent, queued);
  return finishTask(agent, assessed, isNamed);
}

async function finishTask(agent: Agent, assessed: Assessed, isNamed: boolean): Promise<Run[]> {
  const run = recordProposal(agent, assessed, await propose(agent, assessed, { isNamed }));
  if (!run) return isNamed ? latestRuns(agent.store, 1, assessed.queued.record.key) : [];
  const others = run.outcome === 'applying' ? await applyJournal(agent, PATIENT_MS) : [];
  // A pass with Claude can be long, and a question should not wait for its end.
  if (assessed.ledger.isPaid()) await publishViews(agent);
  return [...others.filter(({ id }) => id !== run.id), runById(agent.store, run.id)];
}
