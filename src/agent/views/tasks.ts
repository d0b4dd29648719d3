// How every task stands, for `demur` and `demur check`. It changes nothing.

import type { Entry } from '../../core/entry.js';
import { Blocked } from '../../core/refusal.js';
import type { Routine } from '../../core/routine.js';
import type { Exchange, Task, TaskStatus } from '../../core/task.js';
import { roughly } from '../../core/time.js';
import { shellWord } from '../../core/words.js';
import type { Unfinished } from '../../digest/gather.js';
import { jobOfRun } from '../../effects/journal.js';
import { openEntries } from '../../outbox/entries.js';
import { askFreePlanners, lackOfPaidPlanner } from '../../planners/ask.js';
import { readGuide } from '../../planners/guidance.js';
import { sourcesOf } from '../../recipes/places.js';
import { requireServices } from '../../services/used.js';
import { latestRuns } from '../../store/runs.js';
import { tasksBackingOff } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { adviceFor } from '../entries/remedy.js';
import { wordingOf } from '../plan/wording.js';
import { awaited, type Wait } from '../tasks/after.js';
import { dueAt } from '../tasks/due.js';
import { isExpired, syncQueue } from '../tasks/sync-queue.js';

export interface TaskState {
  task: Task;
  key: number;
  status: TaskStatus | 'paused' | 'expired';
  dueMs: number | undefined;
  /** The task that it comes after, while that is not done. */
  waitsFor: Wait | undefined;
  answers: Exchange[];
  seenMs: number;
}

export function surveyTasks(agent: Agent): TaskState[] {
  return agent.store.rehearse(() =>
    syncQueue(agent).map((queued): TaskState => {
      const { task, record } = queued;
      const waitsFor = awaited(agent, queued);
      return {
        task,
        key: record.key,
        status: task.paused ? 'paused' : isExpired(agent, task) ? 'expired' : record.status,
        dueMs: dueAt(agent, queued),
        waitsFor: waitsFor instanceof Blocked ? undefined : waitsFor,
        answers: record.answers,
        seenMs: record.seenMs,
      };
    }),
  );
}

export interface Understanding {
  folders: string[];
  /** The narrowest reading, if the built-in planner has one. */
  reading?: string;
  routine?: Routine;
  /** The words that could make it ask or assume. */
  open: string[];
  /** Why the built-in planner declined. */
  declined?: string;
  blocked?: string;
}

/** How the task reads, from its words alone: no model is called and no file is selected. */
export async function understandTask(
  agent: Agent,
  task: Task,
  answers: readonly Exchange[],
  options: { withRules?: boolean } = {},
): Promise<Understanding> {
  const result = await readWords(agent, task, answers, options);
  if (!(result instanceof Blocked)) return result;
  return { folders: [], open: [], blocked: `${result.reason} ${adviceFor(agent, task, result)}` };
}

export async function readWords(
  agent: Agent,
  task: Task,
  answers: readonly Exchange[],
  { withRules = true } = {},
): Promise<Understanding | Blocked> {
  try {
    const wording = wordingOf(agent, task, answers);
    const { mandate, context } = wording;
    const folders = mandate.folders;
    for (const guide of task.guide) readGuide(guide, agent.home, mandate);
    const result = await askFreePlanners(
      withRules ? wording : { ...wording, context: { ...context, rulesIn: () => [] } },
    );
    if ('declined' in result || task.routine) requireServices(task, agent.settings);
    const lack = 'declined' in result && task.model ? lackOfPaidPlanner(context) : undefined;
    if (lack) return new Blocked(`This task needs its model, and ${lack.what}.`, lack.fix);
    if ('declined' in result) return { folders, open: [], declined: result.declined };
    const [narrowest] = result.readings.toSorted((a, b) => a.breadth - b.breadth);
    if (narrowest?.recipe) sourcesOf(narrowest.recipe, mandate);
    const open = result.doubts
      .filter(({ fine, term }) => !fine || term === 'subfolders')
      .map(({ question }) => question);
    return { folders, reading: narrowest?.text, routine: narrowest?.routine, open };
  } catch (error) {
    if (error instanceof Blocked) return error;
    throw error;
  }
}

/** The tasks that are due, and held up by `after`. */
export function heldUpTasks(agent: Agent): Unfinished[] {
  if (agent.readQueue().tasks.every(({ after }) => after.length === 0)) return [];
  return surveyTasks(agent).flatMap(({ task, dueMs = Infinity, waitsFor }) =>
    waitsFor && dueMs <= agent.now() ? { id: task.id, task: task.text, why: waitsFor.sentence } : [],
  );
}

/** The tasks that are waiting out a failed call. */
export function backingOffTasks(agent: Agent): Unfinished[] {
  if (tasksBackingOff(agent.store).length === 0) return [];
  return surveyTasks(agent).flatMap(({ task, status, dueMs = 0 }) => {
    const why = `Its last call failed. It is tried again in ${roughly(dueMs - agent.now())}, or now with \`demur run ${shellWord(task.id)}\`.`;
    return status === 'deferred' && dueMs > agent.now() ? { id: task.id, task: task.text, why } : [];
  });
}

/** Tasks that are not done and have no open entry to say so. */
export function unfinishedTasks(agent: Agent): Unfinished[] {
  const shown = openEntries(agent.store).filter(({ type }) => type !== 'assumption_made');
  return surveyTasks(agent).flatMap((state) => {
    const why = whyUnfinished(agent, state, shown);
    return why ? { id: state.task.id, task: state.task.text, why } : [];
  });
}

function whyUnfinished(
  agent: Agent,
  { task, key, status, dueMs, waitsFor }: TaskState,
  shown: readonly Entry[],
): string | undefined {
  if (shown.some(({ taskKey }) => taskKey === key)) return undefined;
  const isDue = dueMs !== undefined && dueMs <= agent.now();
  if (status === 'paused' || status === 'expired') return `Is ${status}.`;
  if (status === 'applying') {
    const [last] = latestRuns(agent.store, 1, key);
    return last && jobOfRun(agent.store, last.id)?.intent.unreadSinceMs
      ? last.body.summary
      : 'In progress; the next pass carries on.';
  }
  if (status === 'partial' || status === 'failed' || status === 'blocked' || (status === 'deferred' && !isDue)) {
    const last = latestRuns(agent.store, 5, key).find(({ body }) => body.problems?.length || body.answer === undefined);
    return `${last?.body.problems?.[0] ?? last?.body.summary ?? status} (\`demur log ${task.id}\`)`;
  }
  if (isDue) return waitsFor?.sentence ?? 'Due at the next pass: `demur run`';
  return undefined;
}
