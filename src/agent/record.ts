// Records what the gate decided: the run, its entry and, if something is to be applied, its place in the journal.
import { existsSync } from 'node:fs';
import { digestOf } from '../core/digest.js';
import type { EntryBody, EntryType } from '../core/entry.js';
import type { Outcome, Standing } from '../core/task.js';
import { plural } from '../core/words.js';
import { queueJob } from '../effects/journal.js';
import { itemsOf, measureItems, planDigest, savePlan } from '../effects/plan.js';
import { closeTaskEntries, liveEntries, openEntry } from '../outbox/entries.js';
import { forgetSpared } from '../store/left-alone.js';
import { insertRun, type Run, type RunBody, updateRun } from '../store/runs.js';
import { taskByKey, updateTask } from '../store/tasks.js';
import type { Agent } from './agent.js';
import { slotTaken } from './due.js';
import type { Proposal, Staged, Stopped } from './propose.js';
import { ambiguityOf, offeredOptions } from './question.js';
import { isRepeat, raiseSetback, type Setback, shortfallSetback } from './setback.js';
import type { Queued } from './sync.js';

const QUESTIONS: readonly EntryType[] = ['clarification_needed', 'approval_needed'];

/** The outcome that a proposal leads to, if applying it meets no trouble. */
export function expectedOutcome(proposal: Proposal): Outcome {
  if (!('safest' in proposal)) return proposal.verdict;
  if (proposal.verdict === 'clarify' || proposal.verdict === 'approve') return 'waiting';
  if (proposal.safest.plan.shortfalls.length > 0) return 'partial';
  return proposal.verdict === 'assume' ? 'done_on_assumption' : 'done';
}

/** Undefined when there is nothing new to record, or the task was edited or answered while it was being planned. */
export function recordProposal(agent: Agent, queued: Queued, proposal: Proposal): Run | undefined {
  return agent.store.transaction(() => {
    if (digestOf(taskByKey(agent.store, queued.record.key)) !== digestOf(queued.record)) return undefined;
    return 'safest' in proposal ? recordStaged(agent, queued, proposal) : recordStopped(agent, queued, proposal);
  });
}

function recordStopped(agent: Agent, queued: Queued, { verdict, reason, fix }: Stopped): Run | undefined {
  const { record } = queued;
  const setback: Setback = { reason, fix, retries: verdict === 'failed' };
  // A blocker costs nothing to check, so the task stays due. It is reported once.
  const staysDue = verdict === 'blocked';
  if (staysDue && record.standing === 'blocked' && isRepeat(agent, record, setback)) return undefined;
  const entryId = raiseSetback(agent, record, setback);
  updateTask(agent.store, record.key, { standing: verdict, again: staysDue, slotMs: slotTaken(agent, queued) });
  const body = { task: record.text, summary: reason, hadErrors: verdict === 'failed' };
  return insertRun(agent.store, { taskKey: record.key, atMs: agent.now(), outcome: verdict, entryId, body });
}

function recordStaged(agent: Agent, queued: Queued, staged: Staged): Run {
  const { store } = agent;
  const { task, record } = queued;
  const { verdict, safest } = staged;
  const { plan } = safest;
  const ambiguity = ambiguityOf(staged);
  forgetSpared(store, record.key, (path) => !existsSync(path));
  const note = (outcome: Standing, body: Omit<RunBody, 'task'>, entryId?: number): Run => {
    updateTask(store, record.key, { standing: outcome, again: false, slotMs: slotTaken(agent, queued) });
    return insertRun(store, {
      taskKey: record.key,
      atMs: agent.now(),
      outcome,
      entryId,
      body: { task: task.text, ...body },
    });
  };

  if (verdict === 'clarify' || verdict === 'approve') {
    const type = verdict === 'clarify' ? 'clarification_needed' : 'approval_needed';
    const reason = reasonFor(agent, queued, staged);
    const entryId = raise(agent, queued, staged, type, { ambiguity, reason });
    closeTaskEntries(
      store,
      record.key,
      'superseded',
      agent.now(),
      QUESTIONS.filter((other) => other !== type),
    );
    closeTaskEntries(store, record.key, 'cleared', agent.now(), ['blocked']);
    return note('waiting', { summary: ambiguity ?? `${plan.reading.text}: ${measureItems(plan.effects)}.` }, entryId);
  }

  closeTaskEntries(store, record.key, 'superseded', agent.now(), QUESTIONS);
  if (verdict === 'nothing_to_change') {
    const problems = plan.shortfalls;
    const setbackId = problems.length > 0 ? raiseSetback(agent, record, shortfallSetback(problems, false)) : undefined;
    if (setbackId === undefined) closeTaskEntries(store, record.key, 'cleared', agent.now(), ['blocked']);
    const reportId = plan.found && raise(agent, queued, staged, 'report', { ambiguity });
    const summary = plan.found ? `Found ${measureItems(itemsOf(plan))}.` : nothingDone(staged);
    const body = { summary, reading: plan.reading.text, notes: plan.notes, problems };
    return note(expectedOutcome(staged), body, setbackId ?? reportId);
  }

  if (task.every) {
    const explicitScope = staged.assessment.explicitScope;
    updateTask(store, record.key, { remembered: { reading: plan.reading, explicitScope } });
  }
  const assumed = verdict === 'assume' ? ambiguity : undefined;
  const run = note('applying', { summary: 'Not applied yet.', reading: plan.reading.text, assumed });
  const intent = { signature: task.signature, approved: false, except: [], keepDays: agent.settings.keepDays };
  queueJob(store, run.id, savePlan(store, plan), intent);
  if (verdict !== 'assume') return run;
  // In the same commit as the journal, so that no crash can leave a guess applied and unreported.
  return updateRun(store, {
    ...run,
    entryId: raise(agent, queued, staged, 'assumption_made', { ambiguity, runId: run.id }),
  });
}

/** Opens an entry with its plans, unless the same question is open already. */
function raise(
  agent: Agent,
  { record }: Queued,
  staged: Staged,
  type: EntryType,
  words: Omit<EntryBody, 'options'>,
): number {
  const offered = offeredOptions(staged);
  const topic = digestOf([words, offered.map(({ plan }) => planDigest(plan))]);
  const same = liveEntries(agent.store, record.key).find((entry) => entry.type === type && entry.topic === topic);
  if (same) return same.id;
  const options = offered.map(({ option, plan }) => ({ ...option, planId: savePlan(agent.store, plan) }));
  const body = { task: record.text, ...words, options };
  return openEntry(agent.store, { type, taskKey: record.key, topic, body }, agent.now()).id;
}

function reasonFor(agent: Agent, { task }: Queued, { offers, verdict }: Staged): string | undefined {
  const kinds = new Set(
    offers.flatMap(({ reversible, plan }) => (reversible ? [] : plan.effects.map(({ kind }) => kind))),
  );
  const { keepDays } = agent.settings;
  if (kinds.has('delete'))
    return keepDays > 0
      ? `Deleting is for good, once ${plural(keepDays, 'day')} of undo are over.`
      : "Deleting can't be undone.";
  if (kinds.has('archive')) return 'Archiving on a guess is not safe.';
  if (verdict === 'clarify') return undefined;
  return `${task.review ? 'This task' : 'demur.yaml'} has "review: always".`;
}

function nothingDone({ safest: { plan } }: Staged): string {
  if (plan.shortfalls.length > 0) return 'Nothing could be done.';
  return plan.notes.length > 0 ? 'Done: nothing matched that needs or allows a change.' : 'Done: nothing matched.';
}
