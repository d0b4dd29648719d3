// Records what the gate decided: the run, its entry and, if something is to be applied, its place in the journal.

import { existsSync } from 'node:fs';
import type { EntryBody, EntryType, Option } from '../../core/entry.js';
import { describeQuestion } from '../../core/evidence.js';
import { hashOfData } from '../../core/hash.js';
import type { Outcome, TaskStatus } from '../../core/task.js';
import { queueJob } from '../../effects/journal.js';
import { itemsOf, loadPlan, measureItems, type Plan, planHash, savePlan, shortfallsOf } from '../../effects/plan.js';
import { allRules, countUse, describeRule } from '../../memory/rules.js';
import { closeTaskEntries, liveEntries, openEntry } from '../../outbox/entries.js';
import { rememberDisks } from '../../store/disks.js';
import { forgetSpared, sparePaths } from '../../store/left-alone.js';
import { insertRun, lastRunOfEntry, type Run, type RunBody, updateRun } from '../../store/runs.js';
import { closeSpend } from '../../store/spend.js';
import { type TaskRecord, taskByKey, updateTask } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { sortShortfalls } from '../apply/shortfalls.js';
import { raiseBlocked, shortfallEntry } from '../entries/blocked.js';
import { ambiguityOf, claimsOf, offeredOptions, openTerms, reasonFor } from '../entries/question.js';
import { missedSlots, slotTaken } from '../tasks/due.js';
import type { Queued } from '../tasks/sync-queue.js';
import { isInPlace, whereaboutsOf } from '../tasks/whereabouts.js';
import type { Assessed } from './assess.js';
import type { Proposal, Staged } from './decide.js';
import { recordStopped } from './record-stopped.js';

const QUESTIONS: readonly EntryType[] = ['clarification_needed', 'approval_needed'];

/** Writes the run, and moves the task to its outcome. */
export type Note = (outcome: TaskStatus, body: Omit<RunBody, 'task'>, entryId?: number) => Run;

/** The outcome that a proposal leads to, if applying it meets no trouble. */
export function expectedOutcome(proposal: Proposal, record: TaskRecord): Outcome {
  if (proposal.verdict === 'ask' || proposal.verdict === 'clarify' || proposal.verdict === 'approve') return 'waiting';
  if (!('safest' in proposal)) return proposal.verdict;
  if (proposal.safest.plan?.afterwards) return 'waiting';
  const { plan } = proposal.safest;
  if (plan && sortShortfalls(record, plan, shortfallsOf(plan), 0).problems.length > 0) return 'partial';
  return proposal.verdict === 'assume' ? 'done_on_assumption' : 'done';
}

/** Undefined when there is nothing new to record, or the task was edited or answered while it was being planned. */
export function recordProposal(agent: Agent, assessed: Assessed, proposal: Proposal): Run | undefined {
  const { queued, ledger } = assessed;
  const { store } = agent;
  const { task, record } = queued;
  const note: Note = (outcome, more, entryId) => {
    if (outcome !== 'deferred') {
      updateTask(store, record.key, {
        status: outcome,
        dueNow: false,
        backoff: undefined,
        slotMs: slotTaken(agent, queued),
      });
      closeSpend(store, task.signature);
    }
    const begun = ledger.run();
    const body = {
      ...begun?.body,
      task: task.text,
      missedSlots: (outcome !== 'deferred' && missedSlots(agent, queued)) || undefined,
      ...more,
    };
    return begun
      ? updateRun(store, { ...begun, outcome, entryId, body })
      : insertRun(store, { taskKey: record.key, atMs: agent.now(), outcome, entryId, body });
  };
  return store.transaction(() => {
    if (hashOfData(taskByKey(store, record.key)) !== hashOfData(record)) {
      ledger.note({ summary: 'Set aside, because the task was edited or answered meanwhile.' });
      return undefined;
    }
    return 'safest' in proposal
      ? recordStaged(agent, queued, proposal, note)
      : recordStopped(agent, assessed, proposal, note);
  });
}

function recordStaged(agent: Agent, queued: Queued, staged: Staged, note: Note): Run | undefined {
  const { store } = agent;
  const { task, record } = queued;
  const { verdict, safest, assessment } = staged;
  const { plan, reading } = safest;
  const ambiguity = ambiguityOf(staged);
  const claims = claimsOf(staged);
  const words = {
    ambiguity,
    terms: openTerms(staged),
    details: staged.lessons.length > 0 ? staged.lessons : undefined,
    claims,
    questions: assessment.questions?.length ? assessment.questions : undefined,
  };
  const permission = verdict === 'apply' ? staged.permission?.rule.id : undefined;
  const evidence = {
    claims,
    checks: plan?.checks,
    rules: useRules(agent, [...(assessment.rulesUsed ?? []), permission]),
  };
  forgetSpared(store, record.key, (path) => !existsSync(path));
  sparePaths(store, record.key, plan?.putBack ?? []);
  rememberDisks(
    store,
    staged.offers.flatMap((offer) => offer.plan?.site?.disks ?? []),
  );

  if (verdict === 'clarify' || verdict === 'approve' || !plan) {
    const type = verdict === 'approve' ? 'approval_needed' : 'clarification_needed';
    const entryId = raise(agent, queued, staged, type, { ...words, reason: reasonFor(agent, staged, task.review) });
    closeTaskEntries(
      store,
      record.key,
      'superseded',
      agent.now(),
      QUESTIONS.filter((other) => other !== type),
    );
    closeTaskEntries(store, record.key, 'cleared', agent.now(), ['blocked']);
    const summary = ambiguity ?? (plan ? `${reading.text}: ${measureItems(itemsOf(plan))}.` : reading.text);
    return note('waiting', { summary, ...evidence }, entryId);
  }

  closeTaskEntries(store, record.key, 'superseded', agent.now(), QUESTIONS);
  if (task.every && (verdict !== 'nothing_to_change' || reading.fromModel)) {
    updateTask(store, record.key, {
      remembered: { reading, explicitScope: assessment.explicitScope, isOwn: record.remembered?.isOwn },
    });
  }
  if (verdict === 'nothing_to_change') {
    const { problems, news, notes, known, staysDue } = sortShortfalls(record, plan, shortfallsOf(plan), agent.now());
    const blockedId = news.length > 0 ? raiseBlocked(agent, record, shortfallEntry(plan, news)) : undefined;
    const isNoNews = record.dueNow && hashOfData(known ?? null) === hashOfData(record.shortfalls ?? null);
    if (staysDue && isNoNews && (blockedId === undefined || lastRunOfEntry(store, blockedId))) return undefined;
    if (blockedId === undefined) closeTaskEntries(store, record.key, 'cleared', agent.now(), ['blocked']);
    const isReport = plan.found !== undefined || reading.contract !== undefined;
    const reportId = isReport ? raise(agent, queued, staged, 'report', { ...words, checks: plan.checks }) : undefined;
    const summary = nothingChanged({ ...plan, shortfalls: problems, notes: [...plan.notes, ...notes] });
    const body = { summary, reading: reading.text, notes: [...plan.notes, ...notes], problems, ...evidence };
    const run = note(expectedOutcome(staged, record), body, blockedId ?? reportId);
    updateTask(store, record.key, { shortfalls: known, dueNow: staysDue });
    return run;
  }

  const assumed = verdict === 'assume' ? ambiguity : undefined;
  const decided = verdict === 'apply' ? (assessment.questions ?? []).map(describeQuestion) : [];
  const run = note('applying', {
    summary: 'Not applied yet.',
    reading: reading.text,
    assumed,
    notes: decided,
    ...evidence,
  });
  const intent = {
    signature: task.signature,
    approved: false,
    permission,
    except: [],
    keepDays: agent.settings.keepDays,
  };
  queueJob(store, run.id, savePlan(store, plan), intent);
  if (verdict !== 'assume') return run;
  // In the same commit as the journal, so that no crash can leave a guess applied and unreported.
  return updateRun(store, {
    ...run,
    entryId: raise(agent, queued, staged, 'assumption_made', { ...words, runId: run.id }),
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
  const offered = offeredOptions(agent, staged);
  const topic = hashOfData([words, offered.map(({ option, plan }) => (plan ? planHash(plan) : option.text))]);
  const same = liveEntries(agent.store, record.key).find((entry) => entry.type === type && entry.topic === topic);
  const isInItsPlace = ({ planId }: Option): boolean =>
    planId === undefined || isInPlace(whereaboutsOf(agent, loadPlan(agent.store, planId), record.signature));
  if (same?.options.every(isInItsPlace)) return same.id;
  const options = offered.map(({ option, plan }) => ({ ...option, planId: plan && savePlan(agent.store, plan) }));
  const deletes = offered.some(({ plan }) => plan?.effects.some(({ kind }) => kind === 'delete'));
  const body = { task: record.text, ...words, options, ...(deletes && { keepDays: agent.settings.keepDays }) };
  return openEntry(agent.store, { type, taskKey: record.key, topic, body }, agent.now()).id;
}

function useRules({ store, now }: Agent, ids: readonly (number | undefined)[]): string[] | undefined {
  const rules = ids.some(Boolean) ? allRules(store).filter(({ id }) => ids.includes(id)) : [];
  for (const { id } of rules) countUse(store, id, now());
  return rules.length > 0 ? rules.map((rule) => `Rule ${rule.id}: ${describeRule(rule)}`) : undefined;
}

function nothingChanged({ found, reading, shortfalls, notes }: Plan): string {
  if (found) return `Found ${measureItems(found)}.`;
  if (reading.contract && shortfalls.length > 0) return 'Not all of it could be done; the report has what was found.';
  if (reading.contract)
    return reading.contract.gives === 'answer'
      ? 'Answered, in a report.'
      : 'Nothing needed changing; the report says why.';
  if (shortfalls.length > 0) return 'Nothing could be done.';
  return notes.length > 0 ? 'Done: nothing matched but what is left alone.' : 'Done: nothing matched.';
}
