// One pass: finish what was in flight, then take each due task through the gate.
import type { Problem } from '../core/problem.js';
import { Blocked, Refusal } from '../core/refusal.js';
import { DAY_MS } from '../core/time.js';
import { refuseBrokenSettings } from '../home/settings.js';
import { forgetSpared } from '../store/left-alone.js';
import { takeLock } from '../store/locks.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { latestRuns, type Run, runById } from '../store/runs.js';
import { taskByKey, updateTask } from '../store/tasks.js';
import type { Agent } from './agent.js';
import { applyJournal } from './applier.js';
import { awaited, isDue } from './due.js';
import { findTask } from './find.js';
import { blockedBy, propose } from './propose.js';
import { alertOnProblems, publishViews } from './publish.js';
import { recordProposal } from './record.js';
import { isExpired, type Queued, syncQueue } from './sync.js';

export interface PassOptions {
  /** Run this task now, even if it ran before, and no other. */
  named?: string;
  /** Look at this task alone, if it is due. */
  onlyKey?: number;
  /** The queue is still being typed in, so it is not read. */
  queueUnsettled?: boolean;
}

export interface PassResult {
  /** Another pass is running, so this one did nothing. */
  busy: boolean;
  runs: Run[];
  problems: Problem[];
  warnings: string[];
}

const APPLIER_WAIT_MS = 60_000;
/** Two passes that start in the same instant can each see the other's first touch of the lock. */
const PASS_WAIT_MS = 150;

export async function runPass(agent: Agent, options: PassOptions = {}): Promise<PassResult> {
  const release = await takeLock(agent.home, 'pass', PASS_WAIT_MS);
  if (!release) return { busy: true, runs: [], problems: [], warnings: [] };
  const result: PassResult = { busy: false, runs: [], problems: [], warnings: [] };
  try {
    checkIntegrityDaily(agent);
    alertOnProblems(agent, 'demur.yaml', agent.settingsProblems);
    try {
      refuseBrokenSettings(agent.settingsProblems);
      if (!options.queueUnsettled) await runTasks(agent, options, result);
      writeMeta(agent.store, 'lastPassMs', agent.now());
    } finally {
      result.warnings = await publishViews(agent);
    }
    return result;
  } finally {
    release();
  }
}

/** The task that `run TASK` means. */
export function namedTask(agent: Agent, queued: readonly Queued[], name: string): Queued {
  const { key } = findTask(
    queued.map(({ record }) => record),
    name,
  );
  const found = queued.find(({ record }) => record.key === key);
  if (found && !found.task.paused && !isExpired(agent, found.task)) return found;
  const [state, field] = found?.task.paused ? ['is paused', 'paused'] : ['has expired', 'expires'];
  throw new Refusal({
    reason: `That task ${state}.`,
    prevented: 'It was not run.',
    fix: `Change "${field}" in queue.yaml.`,
  });
}

async function runTasks(agent: Agent, { named, onlyKey }: PassOptions, result: PassResult): Promise<void> {
  const { store } = agent;
  const queue = agent.readQueue();
  const queued = syncQueue(agent, queue);
  result.problems = [...agent.settingsProblems, ...queue.problems];
  alertOnProblems(agent, 'queue.yaml', queue.problems);
  const add = (runs: readonly Run[]): void => {
    for (const run of runs) {
      agent.log.info({ task: run.taskId, run: run.id, outcome: run.outcome, entry: run.entryId }, run.body.summary);
      result.runs.push(run);
    }
  };

  const namedKey = named === undefined ? undefined : namedTask(agent, queued, named).record.key;
  add(await applyJournal(agent, APPLIER_WAIT_MS));
  if (namedKey !== undefined) {
    store.transaction(() => {
      forgetSpared(store, namedKey);
      updateTask(store, namedKey, { again: true });
    });
  }

  const only = namedKey ?? onlyKey;
  for (const { task, record } of queued.filter((each) => only === undefined || each.record.key === only)) {
    if (agent.signal.aborted) return;
    // Read again, since an answer or an earlier task of this pass may have moved it on.
    const current = { task, record: taskByKey(store, record.key) };
    if (current.record.signature !== task.signature || !isDue(agent, current)) continue;
    add(await runTask(agent, current, namedKey !== undefined));
  }
}

async function runTask(agent: Agent, queued: Queued, isNamed: boolean): Promise<Run[]> {
  const waitsFor = isNamed ? undefined : awaited(agent, queued);
  if (typeof waitsFor === 'string') return [];
  const proposal = waitsFor instanceof Blocked ? blockedBy(waitsFor) : await propose(agent, queued);
  const run = recordProposal(agent, queued, proposal);
  if (!run) return isNamed ? latestRuns(agent.store, 1, queued.record.key) : [];
  if (run.outcome !== 'applying') return [run];
  const others = (await applyJournal(agent, APPLIER_WAIT_MS)).filter(({ id }) => id !== run.id);
  return [...others, runById(agent.store, run.id)];
}

function checkIntegrityDaily(agent: Agent): void {
  if (Math.abs(agent.now() - (readMeta(agent.store, 'lastIntegrityCheckMs') ?? 0)) < DAY_MS) return;
  agent.store.checkIntegrity();
  writeMeta(agent.store, 'lastIntegrityCheckMs', agent.now());
}
