import type { Exchange, Task } from '../../core/task.js';
import { mandateFor } from '../../fence/mandate-for.js';
import { rulesFor } from '../../memory/rules.js';
import { isPaidPlannerReady } from '../../planners/ask.js';
import type { Wording } from '../../planners/planner.js';
import { isPaused } from '../../store/pause.js';
import type { Agent } from '../agent.js';

/** What every planner is given. It is put together field by field, so that the database stays behind. */
export function wordingOf(agent: Agent, task: Task, answers: readonly Exchange[]): Wording {
  const { home, variables, memos, redact, progress, signal, now, store, foresight } = agent;
  const settings = { ...agent.settings, model: task.model ?? agent.settings.model };
  return {
    task: task.inLine ? { ...task, text: task.inLine.rest } : task,
    answers,
    mandate: { ...mandateFor(task, home, settings), ...(foresight && { isFolder: foresight.isFolder }) },
    isLastResort: !isPaidPlannerReady({ settings, variables }),
    context: {
      ...{ home, settings, variables, memos, redact, progress, signal, now },
      rulesIn: (folders) => rulesFor(store, folders),
      isPaused: () => isPaused(store),
    },
  };
}
