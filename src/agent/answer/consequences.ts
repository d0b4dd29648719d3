// What each kind of answer sets off. All of it happens inside the one commit that saves the answer.

import {
  actionOf,
  asksIfItHappened,
  describeAnswer,
  type Entry,
  isAboutChangedFacts,
  type Option,
  recommendedOption,
  wouldSend,
} from '../../core/entry.js';
import type { Grant } from '../../core/grants.js';
import type { TaskEvent } from '../../core/lifecycle.js';
import type { Exchange, TaskStatus } from '../../core/task.js';
import { queueJob } from '../../effects/journal.js';
import { filePaths, loadPlan, pathsToSpare } from '../../effects/plan.js';
import { describeRule } from '../../memory/rules.js';
import { refuseBrokenSettings } from '../../settings/read.js';
import { forgetDisk } from '../../store/disks.js';
import { releasePaths, sparePaths } from '../../store/left-alone.js';
import { insertRun, lastRunOfEntry, type Run, type RunBody } from '../../store/runs.js';
import { isExpired, type Queued } from '../tasks/sync-queue.js';
import { transition } from '../transition.js';
import { requestUndo } from '../undo.js';
import { type Learnt, learnAlways, learnRejection } from './learn.js';
import { type Meaning, refusal } from './parse.js';
import { type Case, termsOfRelease } from './release.js';
import { afterRejection } from './routines.js';
import { makeRule } from './rules.js';

/** What saving an answer has set off. */
export interface Saved {
  runs: Run[];
  /** The task is to be planned again. */
  replans?: boolean;
  learnt?: Learnt;
}

export function setOff(about: Case, meaning: Meaning, line: Queued | undefined, always: boolean): Saved {
  const { agent, entry } = about;
  noteRejection(about, meaning);
  const saved = consequencesOf(about, meaning, line);
  const answer =
    meaning.means === 'say' ? meaning.text : meaning.means === 'choose' ? meaning.option : recommendedOption(entry);
  return always && answer ? { ...saved, learnt: learnAlways(agent, entry, runnableLine(about, line), answer) } : saved;
}

/** A no turns down all that was offered. Any other answer to an assumption, except keeping it, turns down the guess. */
function noteRejection({ agent, entry, record, answer }: Case, meaning: Meaning): void {
  const isGuess = entry.type === 'assumption_made';
  const instead =
    meaning.means === 'say'
      ? meaning.text
      : meaning.means === 'choose' && !meaning.option.recommended
        ? meaning.option.text
        : undefined;
  // A plan that the facts have overtaken was not a bad one.
  if (entry.type === 'blocked' || isAboutChangedFacts(entry) || !(meaning.means === 'no' || (isGuess && instead)))
    return;
  const options = entry.options.filter(({ recommended }) => recommended || !isGuess);
  learnRejection(agent, {
    task: record.text,
    plans: options.flatMap(({ planId }) => (planId === undefined ? [] : loadPlan(agent.store, planId))),
    unbuilt: options.flatMap(({ planId, reading }) => (planId === undefined && reading ? reading.text : [])),
    reason: instead ? 'The guess was overturned.' : 'The answer was no.',
    note: answer.note,
    instead,
  });
}

function consequencesOf(about: Case, meaning: Meaning, line: Queued | undefined): Saved {
  const { entry } = about;
  if (meaning.means === 'no') return reject(about);
  const keepsGuess = meaning.means === 'choose' && entry.type === 'assumption_made' && meaning.option.recommended;
  if (keepsGuess && about.answer.except?.length) {
    throw refusal(entry, 'That option is applied already, so there is nothing to strike out.');
  }
  if (meaning.means === 'ok' || keepsGuess) return accept(about);

  const current = runnableLine(about, line);
  const said = (text: string): Exchange => ({ asked: questionOf(entry), text });
  if (meaning.means !== 'choose') return requestReplan(about, { type: 'explained', said: said(about.answer.text) });
  const action = actionOf(meaning.option);
  switch (action.does) {
    case 'release':
      return release(about, meaning.option, action.planId, current);
    case 'explain':
      return requestReplan(about, { type: 'explained', said: said(meaning.option.text), reading: action.reading });
    case 'amend':
      return requestReplan(about, { type: 'amended', reading: action.reading });
    case 'grant':
      return allow(about, action.grant, current);
    case 'drop answers':
      return requestReplan(about, { type: 'answers dropped' });
    case 'forget disk':
      forgetDisk(about.agent.store, entry.missingDisk ?? '');
      return requestReplan(about, { type: 'retried' });
    case 'replan':
      return requestReplan(about, { type: 'replan requested' });
    case 'retry':
      return requestReplan(about, { type: 'retried' });
  }
}

/** What the person was looking at, so that "the second one, but shorter" means something to a model. */
function questionOf({ type, ambiguity, reason, options }: Entry): string {
  const lead = type === 'assumption_made' ? 'This was assumed, and has now been undone.' : '';
  return [lead, ambiguity ?? reason, ...options.map(({ key, text }) => `(${key}) ${text}`)].filter(Boolean).join(' ');
}

function accept(about: Case): Saved {
  const { agent, entry, record } = about;
  const fellShort = entry.type === 'blocked' && entry.options.every(({ planId }) => planId === undefined);
  const problems = fellShort ? lastRunOfEntry(agent.store, entry.id)?.body.problems : undefined;
  if (problems?.length && (record.status === 'partial' || record.status === 'failed')) {
    transition(agent, record.key, { type: 'accepted', problems });
    return { runs: [recordAnswer(about, 'done', 'Accepted as it is.')] };
  }
  const replans = fellShort && record.status === 'failed';
  if (replans) transition(agent, record.key, { type: 'outdated' });
  return { runs: [recordAnswer(about, record.status === 'applying' ? 'deferred' : record.status, 'Closed.')], replans };
}

function reject(about: Case): Saved {
  const { agent, entry, record } = about;
  const undo = undoGuess(about);
  for (const { planId } of entry.options) {
    sparePaths(
      agent.store,
      record.key,
      planId === undefined ? [] : pathsToSpare(loadPlan(agent.store, planId).effects),
    );
  }
  const planId = entry.options.find((option) => option.planId !== undefined)?.planId;
  if (planId !== undefined && entry.type !== 'blocked' && !isAboutChangedFacts(entry) && !asksIfItHappened(entry))
    afterRejection(agent, record.key, loadPlan(agent.store, planId));
  transition(agent, record.key, { type: 'rejected', wasGuess: entry.type === 'assumption_made' });
  const summary = wouldSend(entry)
    ? 'Rejected. Nothing more goes out.'
    : planId === undefined && record.recurs && entry.type === 'blocked'
      ? 'Rejected for now. It is tried again at its next time, unless you pause or remove its line.'
      : 'Rejected. It is not tried again on those files unless you run it.';
  return { runs: [...undo, recordAnswer(about, 'rejected', summary)] };
}

function requestReplan(about: Case, event: TaskEvent): Saved {
  const undo = undoGuess(about);
  transition(about.agent, about.record.key, event);
  return { runs: [...undo, recordAnswer(about, 'deferred', 'The task will be planned again.')], replans: true };
}

function allow(about: Case, grant: Grant, { task }: Queued): Saved {
  const { agent, entry, record } = about;
  const body = { kind: 'grant' as const, ...grant, taskKey: record.key, signature: record.signature };
  const rule = makeRule(agent, { body, entryId: entry.id, task: task.text });
  const learnt = {
    rules: [rule],
    remarks: [`Rule ${rule.id}: ${describeRule(rule)} Revoke it with \`demur rules rm ${rule.id}\`.`],
  };
  // It was blocked ahead of its first slot, and keeps to its schedule.
  if (record.status === 'new')
    return { runs: [recordAnswer(about, 'new', 'Allowed. It runs on its schedule.')], replans: true, learnt };
  return { ...requestReplan(about, { type: 'retried' }), learnt };
}

function release(about: Case, option: Option, planId: number, line: Queued): Saved {
  const { agent, entry, record } = about;
  const { task } = line;
  const plan = loadPlan(agent.store, planId);
  const { except, keepDays } = termsOfRelease(about, line, plan);
  const undo = undoGuess(about);
  releasePaths(agent.store, filePaths(plan.effects));
  sparePaths(agent.store, record.key, pathsToSpare(except.flatMap((number) => plan.effects[number - 1] ?? [])));
  transition(agent, record.key, {
    type: 'approved',
    reading: plan.reading,
    wasChoice: entry.type !== 'approval_needed',
  });
  const { claims, checks, reading } = plan;
  const run = recordAnswer(about, 'applying', 'Approved, and not applied yet.', {
    reading: option.text,
    contract: reading.contract,
    routine: reading.routine && 'ran',
    claims,
    checks,
  });
  queueJob(agent.store, run.id, planId, {
    signature: task.signature,
    approved: true,
    except,
    keepDays,
  });
  return { runs: [...undo, run] };
}

/** The later runs that the entry shows have kept to the guess, so they are taken back with it. */
function undoGuess({ agent, entry: { runId, laterRuns = [] }, record }: Case): Run[] {
  if (runId === undefined) return [];
  return [...laterRuns.map((later) => later.runId), runId].map((id) => requestUndo(agent, record, id));
}

function runnableLine({ agent, entry }: Case, line: Queued | undefined): Queued {
  refuseBrokenSettings(agent.settingsProblems);
  const stays = `Entry ${entry.id} stays open.`;
  if (!line)
    throw refusal(
      entry,
      "The task's line in queue.yaml can't be read.",
      `Correct it; \`demur check\` says where. ${stays}`,
    );
  if (line.task.paused) throw refusal(entry, 'The task is paused.', `Remove "paused" in queue.yaml. ${stays}`);
  if (isExpired(agent, line.task))
    throw refusal(entry, 'The task has expired.', `Change "expires" in queue.yaml. ${stays}`);
  return line;
}

function recordAnswer(
  { agent, entry, record, answer }: Case,
  outcome: TaskStatus,
  summary: string,
  more: Partial<RunBody> = {},
): Run {
  const body = {
    task: record.text,
    summary,
    ...more,
    answer: describeAnswer(answer),
    answered: entry.id,
  };
  return insertRun(agent.store, { taskKey: record.key, atMs: agent.now(), outcome, entryId: entry.id, body });
}
