// Records what the gate decided: the run, its entry and, if something is to be applied, its place in the journal.

import { existsSync } from 'node:fs';
import type { Entry, EntryBody, EntryType, Option } from '../../core/entry.js';
import { describeQuestion } from '../../core/evidence.js';
import { hashOfData } from '../../core/hash.js';
import type { PlanningEvent } from '../../core/lifecycle.js';
import type { Outcome } from '../../core/task.js';
import type { Remembered, TaskRecord } from '../../core/task-record.js';
import { queueJob } from '../../effects/journal.js';
import { loadPlan, measureTally, type Plan, savePlan, shortfallsOf, tallyOfPlan } from '../../effects/plan.js';
import { destroys } from '../../effects/registry.js';
import { allRules, countUse, describeRule } from '../../memory/rules.js';
import { liveEntries } from '../../outbox/entries.js';
import { rememberDisks } from '../../store/disks.js';
import { forgetSpared, sparePaths } from '../../store/left-alone.js';
import { lastRunOfEntry, type Run, type RunBody, updateRun } from '../../store/runs.js';
import { saveMemory } from '../../store/task-memory.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { sortShortfalls } from '../apply/shortfalls.js';
import { raiseBlocked, shortfallEntry } from '../entries/blocked.js';
import { raiseNews, routinePart } from '../entries/news.js';
import { ambiguityOf, claimsOf, offeredOptions, openTerms, reasonFor } from '../entries/question.js';
import { hasEditAtStake, slotTaken } from '../tasks/due.js';
import type { Queued } from '../tasks/sync-queue.js';
import { isInPlace, whereaboutsOf } from '../tasks/whereabouts.js';
import { openEntry } from '../transition.js';
import type { Assessed } from './assess.js';
import type { Proposal, Staged } from './decide.js';
import { recordRun } from './record-run.js';
import { recordStopped } from './record-stopped.js';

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
  return agent.store.transaction(() => {
    const { key, dueNow } = queued.record;
    const wasDraftEdited = !dueNow && hasEditAtStake(agent, key);
    if (wasDraftEdited || hashOfData(taskByKey(agent.store, key)) !== hashOfData(queued.record)) {
      ledger.note({ summary: 'Set aside, because the task was edited or answered meanwhile.' });
      return undefined;
    }
    return 'safest' in proposal ? recordStaged(agent, assessed, proposal) : recordStopped(agent, assessed, proposal);
  });
}

/** What the entry and the run of a staged proposal say, whichever way the gate went. */
interface Findings {
  staged: Staged;
  words: Omit<EntryBody, 'options'>;
  evidence: Pick<RunBody, 'claims' | 'checks' | 'rules' | 'routine'>;
}

function recordStaged(agent: Agent, assessed: Assessed, staged: Staged): Run | undefined {
  const { store } = agent;
  const { key } = assessed.queued.record;
  const { verdict, assessment, lessons, offers } = staged;
  const { plan } = staged.safest;
  const claims = claimsOf(staged);
  const words = {
    ambiguity: ambiguityOf(staged),
    terms: openTerms(staged),
    details: lessons.length > 0 ? lessons : undefined,
    claims,
    questions: assessment.questions?.length ? assessment.questions : undefined,
  };
  const rules = useRules(agent, [...(assessment.rulesUsed ?? []), permissionUsed(staged)]);
  forgetSpared(store, key, (path) => !existsSync(path));
  sparePaths(store, key, plan?.putBack ?? []);
  rememberDisks(
    store,
    offers.flatMap((offer) => offer.plan?.site?.disks ?? []),
  );

  const findings = {
    staged,
    words,
    evidence: { claims, checks: plan?.checks, rules, routine: plan && routinePart(plan) },
  };
  if (verdict === 'clarify' || verdict === 'approve' || !plan) return recordQuestion(agent, assessed, findings);
  return (verdict === 'nothing_to_change' ? recordNoChange : recordJob)(agent, assessed, findings, plan);
}

function recordQuestion(agent: Agent, assessed: Assessed, { staged, words, evidence }: Findings): Run {
  const { queued } = assessed;
  const { plan, reading } = staged.safest;
  const question = staged.verdict === 'approve' ? 'approval_needed' : 'clarification_needed';
  const reason = reasonFor(agent, staged, queued.task.review);
  // Claude's own claims are in the question. A routine's plan has none.
  const routine = plan?.claims?.length ? undefined : reading.routine?.origin;
  if (plan?.news?.lines.length) raiseNews(agent, queued.record, { ...plan, claims: [] });
  const entryId = raise(agent, queued, staged, question, {
    ...words,
    reason,
    routine,
    urgent: plan?.news?.urgent && !plan.news.lines.length ? true : undefined,
  });
  const summary = words.ambiguity ?? (plan ? `${reading.text}: ${measureTally(tallyOfPlan(plan))}.` : reading.text);
  // A routine that has been paid for is kept while its first plan waits.
  const keeps = reading.routine && staged.verdict === 'approve' ? readingToKeep(queued, staged) : undefined;
  const event = { type: 'asked', slotMs: slotTaken(agent, queued), question, keeps } as const;
  return recordRun(agent, assessed, event, { summary, ...evidence }, entryId);
}

function recordNoChange(agent: Agent, assessed: Assessed, findings: Findings, plan: Plan): Run | undefined {
  const { queued } = assessed;
  const { record } = queued;
  const { staged, words, evidence } = findings;
  const { reading } = staged.safest;
  const { problems, news, known, staysDue, ...sorted } = sortShortfalls(record, plan, shortfallsOf(plan), agent.now());
  const blockedId = news.length > 0 ? raiseBlocked(agent, record, shortfallEntry(plan, news)) : undefined;
  const isAsBefore = record.dueNow && hashOfData(known ?? null) === hashOfData(record.shortfalls ?? null);
  if (staysDue && isAsBefore && (blockedId === undefined || lastRunOfEntry(agent.store, blockedId))) return undefined;

  const isReport = plan.found !== undefined || (reading.contract !== undefined && plan.news === undefined);
  const reportId = isReport
    ? raise(agent, queued, staged, 'report', { ...words, checks: plan.checks })
    : raiseNews(agent, record, plan, words);
  if (problems.length === 0) saveMemory(agent.store, record.key, plan.memory);
  const notes = [...plan.notes, ...sorted.notes];
  const summary = nothingChanged({ ...plan, shortfalls: problems, notes });
  const event: PlanningEvent = {
    type: 'needed no change',
    slotMs: slotTaken(agent, queued),
    keeps: reading.fromModel && readingToKeep(queued, staged),
    outcome: expectedOutcome(staged, record),
    shortfalls: known,
    staysDue,
    isBlocked: blockedId !== undefined,
  };
  const body = { summary, reading: reading.text, notes, problems, ...evidence };
  return recordRun(agent, assessed, event, body, blockedId ?? reportId);
}

function recordJob(agent: Agent, assessed: Assessed, { staged, words, evidence }: Findings, plan: Plan): Run {
  const { store, settings } = agent;
  const { queued } = assessed;
  const isGuess = staged.verdict === 'assume';
  const event = { type: 'journalled', slotMs: slotTaken(agent, queued), keeps: readingToKeep(queued, staged) } as const;
  const run = recordRun(agent, assessed, event, {
    summary: 'Not applied yet.',
    reading: staged.safest.reading.text,
    assumed: isGuess ? words.ambiguity : undefined,
    notes: isGuess ? [] : (staged.assessment.questions ?? []).map(describeQuestion),
    ...evidence,
  });
  queueJob(store, run.id, savePlan(store, plan), {
    signature: queued.task.signature,
    approved: false,
    permission: permissionUsed(staged),
    ...(staged.isPreapproved && { isPreapproved: true, checkedMs: agent.now() }),
    except: [],
    keepDays: settings.keepDays,
  });
  if (!isGuess) return run;
  // In the same commit as the journal, so that no crash can leave a guess applied and unreported.
  const entryId = raise(agent, queued, staged, 'assumption_made', { ...words, runId: run.id });
  return updateRun(store, { ...run, entryId });
}

function permissionUsed({ verdict, permission }: Staged): number | undefined {
  return verdict === 'apply' ? permission?.rule.id : undefined;
}

function readingToKeep({ task }: Queued, { safest, assessment }: Staged): Remembered | undefined {
  return task.every && { reading: safest.reading, explicitScope: assessment.explicitScope };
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
  const plans = offered.map(({ option, plan, hash }) => (plan ? topicOf(plan, hash) : option.text));
  const topic = hashOfData([words, plans]);
  const deletes = offered.some(({ plan }) => plan?.effects.some(destroys));
  // The reason states terms only for a delete or a caution. Otherwise a release may reword it, and the question stands.
  const statesTerms = deletes || offered.some(({ plan }) => plan?.cautions);
  const isSame = ({ topic: was, reason }: Entry): boolean =>
    was === topic || (!statesTerms && was === hashOfData([{ ...words, reason }, plans]));
  const same = liveEntries(agent.store, record.key).find((entry) => entry.type === type && isSame(entry));
  const isInItsPlace = ({ planId }: Option): boolean =>
    planId === undefined || isInPlace(whereaboutsOf(agent, loadPlan(agent.store, planId), record.signature));
  if (same?.options.every(isInItsPlace)) return same.id;
  const options = offered.map(({ option, plan }) => ({ ...option, planId: plan && savePlan(agent.store, plan) }));
  const body = { task: record.text, ...words, options, ...(deletes && { keepDays: agent.settings.keepDays }) };
  return openEntry(agent, { type, taskKey: record.key, topic, body });
}

/** The same steps on other facts are a new question. */
function topicOf({ premises }: Plan, planHash: string): unknown {
  return premises ? [planHash, premises.map(({ hash }) => hash)] : planHash;
}

function useRules({ store, now }: Agent, ids: readonly (number | undefined)[]): string[] | undefined {
  const rules = ids.some(Boolean) ? allRules(store).filter(({ id }) => ids.includes(id)) : [];
  for (const { id } of rules) countUse(store, id, now());
  return rules.length > 0 ? rules.map((rule) => `Rule ${rule.id}: ${describeRule(rule)}`) : undefined;
}

function nothingChanged(plan: Plan): string {
  const { found, reading, shortfalls, notes, news } = plan;
  if (found) return `Found ${measureTally(tallyOfPlan(plan))}.`;
  if (news !== undefined && shortfalls.length > 0) return 'Not all of it could be checked.';
  if (news !== undefined) return news ? (news.lines[0] ?? 'Answered, in a report.') : 'Nothing new.';
  if (reading.contract && shortfalls.length > 0) return 'Not all of it could be done; the report has what was found.';
  if (reading.contract)
    return reading.contract.gives === 'answer'
      ? 'Answered, in a report.'
      : 'Nothing needed changing; the report says why.';
  if (shortfalls.length > 0) return 'Nothing could be done.';
  return notes.length > 0 ? 'Done: nothing matched but what is left alone.' : 'Done: nothing matched.';
}
