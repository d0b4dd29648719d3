// A task's routine and what it remembers, for `demur routine` and the page.

import type { Problem } from '../../core/problem.js';
import { Blocked } from '../../core/refusal.js';
import type { Routine, TaskMemory } from '../../core/routine.js';
import type { Task } from '../../core/task.js';
import { runScript } from '../../engine/run.js';
import { codeOf } from '../../planners/routine/source.js';
import { memoryOf } from '../../store/task-memory.js';
import { taskById } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { understandTask } from './tasks.js';

export interface RoutineView {
  id: string;
  task: string;
  routine:
    | (Pick<Routine, 'origin'> & { code: string; file?: string; settings?: unknown; definitions: string[] })
    | null;
  memory: unknown;
  /** What Claude remembers of runs that it does itself. */
  last_report?: string[];
  assumptions?: TaskMemory['assumptions'];
  note?: string;
}

export const ORIGINS = { own: 'your own', watch: 'built in', claude: 'written by Claude' };

export async function routineView(agent: Agent, task: Task): Promise<RoutineView> {
  const record = taskById(agent.store, task.id);
  const isCurrent = record?.signature === task.signature;
  const remembered = isCurrent ? record.remembered?.reading.routine : undefined;
  const routine =
    (await understandTask(agent, task, isCurrent ? record.answers : [])).routine ??
    (remembered?.origin === 'claude' ? remembered : undefined);
  const {
    routine: saved,
    lastReport,
    assumptions,
    note,
  } = isCurrent ? memoryOf(agent.store, record.key) : ({} as TaskMemory);
  return {
    id: task.id,
    task: task.text,
    routine: routine ? { definitions: [], ...routine, code: agent.redact(codeOrReason(agent, routine)) } : null,
    memory: JSON.parse(saved && saved.origin === routine?.origin ? saved.json : '{}'),
    last_report: lastReport?.lines,
    assumptions,
    note,
  };
}

export function remembersAnything({ routine, last_report, assumptions, note }: RoutineView): boolean {
  return Boolean(routine ?? last_report ?? note ?? assumptions?.length);
}

/** Of the person's own routines. None is run. */
export async function syntaxProblems(agent: Agent, tasks: readonly Task[]): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const { routine: file, line } of tasks) {
    if (file === undefined) continue;
    try {
      const code = codeOf({ origin: 'own', file }, agent.home);
      const ending = await runScript(
        { name: 'routine.js', form: 'syntax', code, given: {}, timezone: undefined, nowMs: agent.now() },
        { timeMs: agent.settings.limits.scriptMs, signal: agent.signal, answer: async () => ({ value: null }) },
      );
      const lack = /\bexport\b[^;]*\bdefault\b/.test(code)
        ? undefined
        : 'It needs "export default async function (demur) { ... }".';
      const message = 'error' in ending ? `${ending.error}.` : lack;
      if (message) problems.push({ file, line: ('line' in ending && ending.line) || 1, severity: 'error', message });
    } catch (error) {
      if (!(error instanceof Blocked)) throw error;
      problems.push({ file: 'queue.yaml', line, severity: 'error', message: error.reason });
    }
  }
  return problems;
}

function codeOrReason({ home }: Agent, routine: Routine): string {
  try {
    return codeOf(routine, home);
  } catch (error) {
    if (error instanceof Blocked) return `// ${error.reason}`;
    throw error;
  }
}
