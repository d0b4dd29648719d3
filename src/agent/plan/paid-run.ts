// Paid work gets its run before its first call, so that the steps, the spend and what was sent survive a crash.

import type { Finding } from '../../core/health.js';
import { localDay } from '../../core/wall-clock.js';
import { noteCall } from '../../health/credential-probes.js';
import { tildePath } from '../../home/paths.js';
import type { Ledger } from '../../planners/planner.js';
import { insertRun, type Run, type RunBody, updateRun } from '../../store/runs.js';
import { cancelSpend, correctSpend, monthSpend, openSpend, reserveSpend } from '../../store/spend.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';

export interface RunLedger extends Ledger {
  /** The run, if any paid work has begun. */
  run(): Run | undefined;
  /** Adds to the run's record now, if there is or comes to be one. */
  note(body: Partial<RunBody>): void;
  /** True once a call has been booked, in a dry run too. */
  isPaid(): boolean;
  /** What the last call has shown of the credential that paid for it. */
  found(finding: Finding): void;
  /** Settles once the task has turned to the model. */
  needsModel: Promise<void>;
  /** Its plan has been applied or stored, so the next build may begin. */
  end(): void;
}

export function openLedger(
  agent: Agent,
  { task, record }: Queued,
  isDry: boolean,
  { notesHealth = !isDry } = {},
): RunLedger {
  const { store } = agent;
  const sent = new Set<string>();
  let body: RunBody = {
    task: record.text,
    summary: 'Claude was working on it, and has not come to an end. Nothing was applied.',
  };
  let run: Run | undefined;
  let paidWith: string | undefined;
  const month = (): string => localDay(agent.now(), agent.settings.timezone).slice(0, 7);
  const save = (): void => {
    body = { ...body, sentFiles: [...sent] };
    if (run) run = updateRun(store, { ...run, body });
  };
  const open = (): number | undefined => {
    if (!isDry) run ??= insertRun(store, { taskKey: record.key, atMs: agent.now(), outcome: 'deferred', body });
    save();
    return run?.id;
  };
  const found = (finding: Finding): void => {
    if (paidWith && notesHealth) noteCall(agent, paidWith, finding);
  };
  let turn: Promise<() => void> | undefined;
  let [turnedToModel, answered] = [(): void => {}, (): void => {}];
  return {
    needsModel: new Promise((resolve) => {
      turnedToModel = resolve;
    }),
    async begin(work) {
      turnedToModel();
      if (work === 'build') turn ??= agent.lane?.turnToBuild();
      await turn;
    },
    end() {
      answered();
      void turn?.then((end) => end());
    },
    elapsedMs: 0,
    results: [],
    run: () => run,
    isPaid: () => paidWith !== undefined,
    sent: (path) => void sent.add(tildePath(path)),
    reached() {
      answered();
      found({ state: 'ok' });
    },
    found,
    open,
    note(more) {
      body = { ...body, ...more };
      save();
    },
    spent: () => ({ task: openSpend(store, task.signature), month: monthSpend(store, month()) }),
    book: ({ credential, model }, most) =>
      store.transaction(() => {
        const booked = most();
        paidWith = credential;
        answered();
        answered = agent.lane?.timeCall() ?? answered;
        const row = { month: month(), atMs: agent.now(), signature: task.signature, runId: open(), model };
        const id = reserveSpend(store, { ...row, dollars: booked.dollars });
        return { ...booked, correct: (cost) => (cost ? correctSpend(store, id, cost) : cancelSpend(store, id)) };
      }),
  };
}
