// `run --dry-run`: the same planning and the same gate as a pass, with nothing recorded.
import type { Claim } from '../core/evidence.js';
import type { Outcome, Task } from '../core/task.js';
import { refuseBrokenSettings } from '../home/settings.js';
import { closeSpend } from '../store/spend.js';
import type { Agent } from './agent.js';
import { assessTask, blockedBy } from './assess.js';
import type { Proposal } from './decide.js';
import { awaited, isDue } from './due.js';
import { namedTask } from './pass.js';
import { propose } from './propose.js';
import { ambiguityOf, claimsOf, type Offered, offeredOptions } from './question.js';
import { expectedOutcome } from './record.js';
import { type Queued, syncQueue } from './sync.js';

export interface Rehearsal {
  task: Task;
  outcome: Outcome;
  /** The ambiguity, or why the task can't go ahead. */
  remark?: string;
  options: Offered[];
  claims?: Claim[];
}

export async function rehearsePass(agent: Agent, named?: string): Promise<Rehearsal[]> {
  refuseBrokenSettings(agent.settingsProblems);
  const due = agent.store.rehearse(() => {
    const queued = syncQueue(agent);
    if (named !== undefined) return [{ queued: namedTask(agent, queued, named), waitsFor: undefined }];
    return queued
      .filter((each) => isDue(agent, each))
      .map((each) => ({ queued: each, waitsFor: awaited(agent, each) }));
  });

  const rehearsals: Rehearsal[] = [];
  for (const { queued, waitsFor } of due) {
    const { task } = queued;
    if (typeof waitsFor === 'string') {
      rehearsals.push({ task, outcome: 'deferred', remark: `It comes after "${waitsFor}".`, options: [] });
      continue;
    }
    const proposal = waitsFor ? blockedBy(waitsFor) : await rehearseTask(agent, queued, named !== undefined);
    const outcome = expectedOutcome(proposal);
    if ('safest' in proposal)
      rehearsals.push({
        task,
        outcome,
        remark: ambiguityOf(proposal),
        options: offeredOptions(agent, proposal),
        claims: claimsOf(proposal),
      });
    else
      rehearsals.push({
        task,
        outcome,
        remark: [
          proposal.reason,
          ...('questions' in proposal ? proposal.questions.map(({ text }) => text) : [proposal.fix]),
        ].join(' '),
        options: [],
        claims: proposal.claims,
      });
  }
  return rehearsals;
}

/** A model's calls are paid for in a dry run too. They count against the month, and not against the real run. */
async function rehearseTask(agent: Agent, queued: Queued, isNamed: boolean): Promise<Proposal> {
  const assessed = await assessTask(agent, queued, true);
  const proposal = await propose(agent, assessed, { isNamed });
  if (assessed.ledger.isPaid()) closeSpend(agent.store, queued.task.signature);
  return proposal;
}
