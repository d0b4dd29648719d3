// What must hold before a yes releases a plan. A yes that is refused here is not used up.

import type { Answer, Entry } from '../../core/entry.js';
import { Blocked } from '../../core/refusal.js';
import type { TaskRecord } from '../../core/task-record.js';
import { guardOf } from '../../effects/apply.js';
import type { Intent } from '../../effects/journal.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward, kindOf } from '../../effects/registry.js';
import { lackOfRoom } from '../../effects/room.js';
import { withTheirUnits } from '../../effects/together.js';
import { mandateFor } from '../../fence/mandate-for.js';
import { tildePath } from '../../home/paths.js';
import type { Agent } from '../agent.js';
import { undoneBefore } from '../tasks/after.js';
import type { Queued } from '../tasks/sync-queue.js';
import { whereaboutsOf } from '../tasks/whereabouts.js';
import { refusal } from './parse.js';

/** An answer, and what it is about. */
export interface Case {
  agent: Agent;
  entry: Entry;
  record: TaskRecord;
  answer: Answer;
}

export function termsOfRelease(about: Case, line: Queued, plan: Plan): Pick<Intent, 'except' | 'keepDays'> {
  const { agent, entry, answer } = about;
  const except = withTheirUnits(plan.effects, answer.except ?? []);
  // A longer keep_days takes nothing from what was shown.
  const keepDays = Math.max(entry.keepDays ?? 0, agent.settings.keepDays);
  const stays = `Entry ${entry.id} stays open.`;
  requirePlace(about, plan);
  requireMandate(about, line.task, plan);
  const undone = undoneBefore(agent, line);
  if (undone)
    throw refusal(
      entry,
      `It comes after "${undone}", which has been undone since.`,
      `Run "${undone}" again first. ${stays}`,
    );
  const lack = lackOfRoom(plan, { keepDays, except }, agent.home);
  if (lack) throw refusal(entry, lack.reason, `${lack.fix} ${stays}`);
  requireStrikable(entry, plan, except);
  return { except, keepDays };
}

function requireStrikable(entry: Entry, { effects, coupled }: Plan, except: readonly number[]): void {
  const struck = except.flatMap((number) => effects[number - 1] ?? []);
  for (const effect of effects.filter(isOutward).filter((each) => !struck.includes(each))) {
    const { needs } = kindOf(effect);
    if (needs && struck.some(({ kind }) => kind === needs.kind))
      throw refusal(entry, needs.sentence, 'Strike out both, or neither.');
  }
  if (coupled && !struck.every(isOutward))
    throw refusal(
      entry,
      'These changes were built together, so none can be struck out.',
      'Say what to leave out in a sentence, and it is built again.',
    );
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
