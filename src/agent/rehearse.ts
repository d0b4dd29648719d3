// `run --dry-run`: the same planning and the same gate as a pass, with nothing recorded.
import { Blocked } from '../core/refusal.js';
import type { Outcome, Task } from '../core/task.js';
import { refuseBrokenSettings } from '../home/settings.js';
import type { Agent } from './agent.js';
import { awaited, isDue } from './due.js';
import { namedTask } from './pass.js';
import { blockedBy, propose } from './propose.js';
import { ambiguityOf, type Offered, offeredOptions } from './question.js';
import { expectedOutcome } from './record.js';
import { syncQueue } from './sync.js';

export interface Rehearsal {
  task: Task;
  outcome: Outcome;
  /** The ambiguity, or why the task can't go ahead. */
  remark?: string;
  options: Offered[];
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
    // As `run TASK` would, this looks again at files that were taken back.
    const spares = named === undefined && queued.record.standing !== 'new';
    const proposal = waitsFor instanceof Blocked ? blockedBy(waitsFor) : await propose(agent, queued, { spares });
    const outcome = expectedOutcome(proposal);
    if ('safest' in proposal)
      rehearsals.push({ task, outcome, remark: ambiguityOf(proposal), options: offeredOptions(proposal) });
    else rehearsals.push({ task, outcome, remark: `${proposal.reason} ${proposal.fix}`, options: [] });
  }
  return rehearsals;
}
