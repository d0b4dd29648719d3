// What each kind of answer sets off. All of it happens inside the one commit that saves the answer.

import {
  type Answer,
  describeAnswer,
  type Entry,
  type Option,
  recommendedOption,
  wouldSend,
} from '../../core/entry.js';
import { Blocked } from '../../core/refusal.js';
import type { Exchange, TaskStatus } from '../../core/task.js';
import { guardOf } from '../../effects/apply.js';
import { queueJob } from '../../effects/journal.js';
import { filePaths, loadPlan, type Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { lackOfRoom } from '../../effects/room.js';
import { withTheirUnits } from '../../effects/together.js';
import { mandateFor } from '../../fence/mandate.js';
import { tildePath } from '../../home/paths.js';
import { lastRejectionId } from '../../memory/rejections.js';
import { closeTaskEntries } from '../../outbox/entries.js';
import { refuseBrokenSettings } from '../../settings/read.js';
import { forgetDisk } from '../../store/disks.js';
import { releasePaths, sparePaths } from '../../store/left-alone.js';
import { insertRun, lastRunOfEntry, type Run, type RunBody } from '../../store/runs.js';
import { type TaskRecord, updateTask } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { undoneBefore } from '../tasks/after.js';
import { isExpired, type Queued } from '../tasks/sync-queue.js';
import { whereaboutsOf } from '../tasks/whereabouts.js';
import { requestUndo } from '../undo.js';
import { type Learnt, learnAlways, learnRejection } from './learn.js';
import { type Meaning, refusal } from './parse.js';

/** What saving an answer has set off. */
export interface Saved {
  runs: Run[];
  /** The task is to be planned again. */
  again?: boolean;
  learnt?: Learnt;
}

/** An answer, and what it is about. */
interface Case {
  agent: Agent;
  entry: Entry;
  record: TaskRecord;
  answer: Answer;
}

export function saveAnswer(about: Case, meaning: Meaning, line: Queued | undefined, always: boolean): Saved {
  const { agent, entry, record } = about;
  if (meaning.means !== 'no')
    updateTask(agent.store, record.key, {
      lastRejectionSeen:
        entry.type === 'blocked' || entry.type === 'report' ? record.lastRejectionSeen : lastRejectionId(agent.store),
    });
  noteRejection(about, meaning);
  const saved = save(about, meaning, line);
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
  if (entry.type === 'blocked' || !(meaning.means === 'no' || (isGuess && instead))) return;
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

function save(about: Case, meaning: Meaning, line: Queued | undefined): Saved {
  const { entry, record } = about;
  if (meaning.means === 'no') return reject(about);
  const keepsGuess = meaning.means === 'choose' && entry.type === 'assumption_made' && meaning.option.recommended;
  if (keepsGuess && about.answer.except?.length) {
    throw refusal(entry, 'That option is applied already, so there is nothing to strike out.');
  }
  if (meaning.means === 'ok' || keepsGuess) return accept(about);

  const current = runnableLine(about, line);
  const said = (text: string): Exchange[] => [...record.answers, { asked: questionOf(entry), text }];
  if (meaning.means !== 'choose')
    return requestReplan(about, { answers: said(about.answer.text), remembered: undefined });
  const { key, text, planId, reading } = meaning.option;
  if (planId !== undefined) return choose(about, meaning.option, planId, current);
  if (key === 'gone') forgetDisk(about.agent.store, entry.missingDisk ?? '');
  if (key === 'retry' || key === 'go' || key === 'gone') return requestReplan(about, {});
  if (key === 'both' && reading)
    return requestReplan(about, { remembered: { explicitScope: true, ...record.remembered, reading } });
  if (key === 'forget') return requestReplan(about, { answers: [], remembered: undefined });
  return requestReplan(about, { answers: said(text), remembered: reading && { reading, explicitScope: true } });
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
    // A run from before schema 3 has only its sentences.
    const accepted = [...(record.shortfalls?.accepted ?? []), ...(record.shortfalls?.open ?? problems)];
    updateTask(agent.store, record.key, {
      status: 'done',
      dueNow: false,
      shortfalls: { accepted, open: [], inUseSinceMs: {} },
    });
    return { runs: [note(about, 'done', 'Accepted as it is.')] };
  }
  const again = fellShort && record.status === 'failed';
  if (again) updateTask(agent.store, record.key, { dueNow: again });
  return { runs: [note(about, record.status === 'applying' ? 'deferred' : record.status, 'Closed.')], again };
}

function reject(about: Case): Saved {
  const { agent, entry, record } = about;
  const undo = undoGuess(about);
  for (const { planId } of entry.options) {
    sparePaths(agent.store, record.key, planId === undefined ? [] : filePaths(loadPlan(agent.store, planId).effects));
  }
  const forgets = entry.type === 'assumption_made' && { remembered: undefined };
  updateTask(agent.store, record.key, { status: 'rejected', dueNow: false, ...forgets });
  return {
    runs: [
      ...undo,
      note(
        about,
        'rejected',
        wouldSend(entry)
          ? 'Rejected. Nothing more goes out.'
          : 'Rejected. It is not tried again on those files unless you run it.',
      ),
    ],
  };
}

function requestReplan(about: Case, changes: Partial<Pick<TaskRecord, 'answers' | 'remembered'>>): Saved {
  const undo = undoGuess(about);
  updateTask(about.agent.store, about.record.key, {
    status: 'deferred',
    dueNow: true,
    backoff: undefined,
    ...changes,
  });
  return { runs: [...undo, note(about, 'deferred', 'The task goes round again.')], again: true };
}

function choose(about: Case, option: Option, planId: number, line: Queued): Saved {
  const { agent, entry, record, answer } = about;
  const { task } = line;
  const plan = loadPlan(agent.store, planId);
  const except = withTheirUnits(plan.effects, answer.except ?? []);
  // A longer keep_days takes nothing from what was shown.
  const keepDays = Math.max(entry.keepDays ?? 0, agent.settings.keepDays);
  requirePlace(about, plan);
  requireMandate(about, task, plan);
  const undone = undoneBefore(agent, line);
  if (undone)
    throw refusal(
      entry,
      `It comes after "${undone}", which has been undone since.`,
      `Run "${undone}" again first. Entry ${entry.id} stays open.`,
    );
  const lack = lackOfRoom(plan, { keepDays, except }, agent.home);
  if (lack) throw refusal(entry, lack.reason, `${lack.fix} Entry ${entry.id} stays open.`);
  const struck = except.flatMap((number) => plan.effects[number - 1] ?? []);
  if (struck.some(({ kind }) => kind === 'push') && !struck.some(({ kind }) => kind === 'pull_request'))
    throw refusal(about.entry, 'The pull request needs the push.', 'Strike out both, or neither.');
  if (plan.coupled && !struck.every(isOutward))
    throw refusal(
      about.entry,
      'These changes were built together, so none can be struck out.',
      'Say what to leave out in a sentence, and it is built again.',
    );
  const undo = undoGuess(about);
  releasePaths(agent.store, filePaths(plan.effects));
  sparePaths(agent.store, record.key, filePaths(struck));
  closeTaskEntries(agent.store, record.key, 'superseded', agent.now(), ['clarification_needed', 'approval_needed']);
  updateTask(agent.store, record.key, {
    status: 'applying',
    dueNow: false,
    remembered: {
      reading: plan.reading,
      explicitScope: true,
      isOwn: about.entry.type !== 'approval_needed' || record.remembered?.isOwn,
    },
  });
  const { claims, checks, reading } = plan;
  const run = note(about, 'applying', 'Approved, and not applied yet.', {
    reading: option.text,
    contract: reading.contract,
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

/** A yes is to the folders and disks that were shown. */
function requirePlace({ agent, entry, record }: Case, plan: Plan): void {
  const whereabouts = whereaboutsOf(agent, plan, record.signature);
  if (whereabouts instanceof Blocked)
    throw refusal(entry, whereabouts.reason, `Bring it back and answer again. Entry ${entry.id} stays open.`);
  const [shift] = whereabouts;
  if (!shift) return;
  const reason = `That plan was made for ${tildePath(shift.from)}, and the task's folder is now ${tildePath(shift.to)}.`;
  throw refusal(entry, reason, `\`demur run ${record.id}\` makes a new one.`);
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

/** An approval is not used up on a plan of which no step may go ahead. */
function requireMandate({ agent, entry }: Case, task: Queued['task'], { effects }: Plan): void {
  try {
    const guard = guardOf(mandateFor(task, agent.home, agent.settings));
    const barred = effects.find((effect) => isOutward(effect) && guard(effect) !== undefined);
    const first = barred ?? effects[0];
    if (!first || (!barred && effects.some((effect) => guard(effect) === undefined))) return;
    throw refusal(
      entry,
      `That plan is no longer allowed: ${first.path} ${guard(first)}.`,
      `\`demur run ${task.id}\` makes a new one.`,
    );
  } catch (error) {
    throw error instanceof Blocked
      ? refusal(entry, error.reason, `Bring it back and answer again. Entry ${entry.id} stays open.`)
      : error;
  }
}

function note(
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
