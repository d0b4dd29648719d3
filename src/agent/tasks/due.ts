import { nextSlot } from '../../core/schedule.js';
import { liveEntries } from '../../outbox/entries.js';
import { hashOfAccounts } from '../../planners/ask.js';
import { latestRuns } from '../../store/runs.js';
import { runSpend } from '../../store/spend.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { settledAt } from './on-change.js';
import { isExpired, type Queued } from './sync-queue.js';

const MINUTE_MS = 60_000;
const MOST_COUNTED = 2000;

/** When the task is next due; undefined if it is not going to be unless something changes. */
export function dueAt(agent: Agent, { task, record }: Queued): number | undefined {
  if (task.paused || isExpired(agent, task) || record.status === 'applying') return undefined;
  if (record.dueNow) return record.backoff?.account === hashOfAccounts(agent) ? record.backoff.untilMs : agent.now();
  // Asking a model the same question again would cost money and add nothing, and what may have gone out must not go twice.
  if (record.status === 'waiting' && replanWouldCostOrResend(agent, record.key)) return undefined;
  if (hasEditAtStake(agent, record.key)) return undefined;
  if (!task.every) return record.status === 'new' ? agent.now() : undefined;
  if (task.every.timing.kind === 'change') return settledAt(agent, { task, record });
  if (record.slotMs === undefined && task.every.startsAtOnce) return agent.now();
  return nextSlot(task.every, record.slotMs ?? record.seenMs, agent.settings.timezone, record.seenMs);
}

export function isDue(agent: Agent, queued: Queued): boolean {
  return (dueAt(agent, queued) ?? Infinity) <= agent.now();
}

/** Due, and not edited since its line was read. */
export function isReady(agent: Agent, queued: Queued): boolean {
  return queued.record.signature === queued.task.signature && isDue(agent, queued);
}

/** It waits for the first slot of the schedule in its line, and is new, just answered or known to be blocked. */
export function needsCheckAhead(agent: Agent, { task, record: { key, status } }: Queued, isFresh: boolean): boolean {
  if (!task.inLine || task.every !== task.inLine.schedule || status !== 'new') return false;
  const record = taskByKey(agent.store, key);
  const isAhead = record.status === 'new' && (dueAt(agent, { task, record }) ?? 0) > agent.now();
  return isAhead && (isFresh || liveEntries(agent.store, key).length > 0);
}

/** The slot that a run starting now uses up. Every earlier one goes with it, so a long sleep gives one catch-up. */
export function slotTaken(agent: Agent, { task, record }: Queued): number {
  const nowMs = agent.now();
  if (task.every?.timing.kind !== 'interval') return nowMs;
  // Intervals keep to a grid, or each run would start a little later than the last and in the end miss a tick.
  const { everyMs } = task.every.timing;
  const anchorMs = record.slotMs ?? nowMs - (nowMs % Math.min(everyMs, MINUTE_MS));
  return anchorMs + Math.floor((nowMs - anchorMs) / everyMs) * everyMs;
}

/** The person has edited a waiting plan, and another run would replace it with the unedited one. */
export function hasEditAtStake({ store }: Agent, key: number): boolean {
  return liveEntries(store, key).some(({ edit, outlivesRuns }) => edit && !outlivesRuns);
}

export function replanWouldCostOrResend({ store }: Agent, key: number): boolean {
  const [last] = latestRuns(store, 1, key);
  const questions = liveEntries(store, key).filter(
    ({ type }) => type === 'approval_needed' || type === 'clarification_needed',
  );
  if (!last || (questions.length > 0 && questions.every(({ routine }) => routine))) return false;
  return runSpend(store, last.id).calls > 0 || last.body.contract !== undefined || last.body.routine !== undefined;
}

/** How many slots have passed since the last run, apart from the one that is being served. */
export function missedSlots(agent: Agent, { task: { every }, record }: Queued): number {
  if (!every) return 0;
  let [slotMs, count] = [record.slotMs ?? record.seenMs, 0];
  if (every.timing.kind === 'interval')
    return Math.max(0, Math.floor((agent.now() - slotMs) / every.timing.everyMs) - 1);
  for (; count <= MOST_COUNTED; count++) {
    slotMs = nextSlot(every, slotMs, agent.settings.timezone, record.seenMs);
    if (slotMs > agent.now()) break;
  }
  return Math.max(0, count - 1);
}
