// Claude takes its time, so the due tasks that need it are assessed a few at once. Staging and applying stay in the
// queue's order, one task at a time.

import pLimit from 'p-limit';
import { isPaidPlannerReady } from '../../planners/ask.js';
import { strikesOf } from '../../store/strikes.js';
import { type Agent, watched } from '../agent.js';
import { type Assessed, assessTask } from '../plan/assess.js';
import { openLedger } from '../plan/paid-run.js';
import { understandTask } from '../views/tasks.js';
import { awaited } from './after.js';
import type { Queued } from './sync-queue.js';

const AT_ONCE = 3;

/** By task key. */
export type Ahead = Map<number, Promise<Assessed>>;

export async function assessAhead(agent: Agent, due: readonly Queued[]): Promise<Ahead> {
  const ahead: Ahead = new Map();
  if (!isPaidPlannerReady(agent) || due.length < 2) return ahead;
  const limit = pLimit(AT_ONCE);
  for (const queued of due.filter(
    (each) =>
      !each.record.remembered && strikesOf(agent.store, each.record.key) === 0 && awaited(agent, each) === undefined,
  )) {
    const { declined } = await understandTask(agent, queued.task, queued.record.answers);
    if (!declined) continue;
    const assessed = limit(() =>
      watched(agent, queued.record.key, () => assessTask(agent, queued, openLedger(agent, queued, false))),
    );
    // It is awaited when its turn comes; until then a failure must not count as unhandled.
    assessed.catch(() => {});
    ahead.set(queued.record.key, assessed);
  }
  return ahead;
}
