import type { Agent } from '../agent/agent.js';
import { type TaskState, understandTask } from '../agent/views/tasks.js';
import { scheduleRemark } from '../core/line-schedule.js';
import { nextSlot } from '../core/schedule.js';
import type { Schedule } from '../core/task.js';
import { localTime } from '../core/wall-clock.js';
import { tildePath } from '../home/paths.js';
import { taskById } from '../store/tasks.js';
import { type Output, styled } from './output.js';
import { INDENT } from './print-entry.js';
import { statusTag } from './print-run.js';

const RUNS_SHOWN = 3;

/** A task as it is understood, from its words alone. */
export async function printTask(out: Output, agent: Agent, state: TaskState): Promise<void> {
  const { task, status } = state;
  const { folders, reading, open, declined, blocked } = await understandTask(agent, task, state.answers);
  const row = (label: string, text: string | undefined | false): void => {
    if (text) out.line(INDENT, styled('dim', label.padEnd(10)), text);
  };
  out.gap();
  out.line(
    styled('bold', task.text),
    '  ',
    status === 'paused' || status === 'expired' ? `[${status}]` : statusTag(status),
  );
  row('id', `${task.id} (line ${task.line})`);
  row('in', folders.map(tildePath).join(', '));
  row('reads as', reading);
  row('unclear', open.join('. '));
  row('model', task.model);
  const hasRoutine = taskById(agent.store, task.id)?.remembered?.reading.routine?.origin === 'claude';
  row('routine', declined && hasRoutine && `written by Claude; \`demur routine ${task.id}\` shows it.`);
  row('needs', declined && !hasRoutine && `Claude; the built-in planner declined it: ${declined}.`);
  row('blocked', blocked);
  row('allowed', task.allow.join(', '));
  row('unasked', task.preapproved.join(', '));
  row('after', task.after.join(', '));
  row('review', (task.review || agent.settings.review) && 'always');
  row('every', task.every && `${task.every.text}; next: ${describeNext(agent, state, task.every)}`);
  row('schedule', scheduleRemark(task));
  for (const key of ['due', 'expires'] as const)
    row(key, [task[key], task.relativeDays?.[key]?.replace(/.+/, '("$&")')].join(' ').trim());
}

function describeNext(agent: Agent, state: TaskState, schedule: Schedule): string {
  const times = nextRuns(agent, state, schedule).map((ms) =>
    ms <= agent.now() ? 'now' : localTime(ms, agent.settings.timezone),
  );
  return times.join(', ') || (schedule.timing.kind === 'change' ? 'once its folders have changed and settled' : 'none');
}

export function nextRuns(agent: Agent, { dueMs, seenMs }: TaskState, schedule: Schedule): number[] {
  const runs: number[] = [];
  for (let ms = dueMs; ms !== undefined && ms < Infinity && runs.length < RUNS_SHOWN; ) {
    runs.push(ms);
    ms = nextSlot(schedule, Math.max(ms, agent.now()), agent.settings.timezone, seenMs);
  }
  return runs;
}
