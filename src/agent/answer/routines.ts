// What becomes of a routine and its memory when the person turns down its work, or asks to have it forgotten.
import type { Plan } from '../../effects/plan.js';
import { forgetMemory, saveMemory } from '../../store/task-memory.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { transition } from '../transition.js';

export function dropRoutine(agent: Agent, key: number): void {
  agent.store.transaction(() => {
    forgetMemory(agent.store, key);
    if (taskByKey(agent.store, key).remembered?.reading.routine) transition(agent, key, { type: 'routine dropped' });
  });
}

/** Claude's routine is written afresh, and the new one inherits what was sent. Any other remembers the run, so that it does not offer the same again. */
export function afterRejection(agent: Agent, key: number, { reading, memory }: Plan): void {
  if (reading.routine?.origin === 'claude') transition(agent, key, { type: 'routine dropped' });
  else if (reading.routine) saveMemory(agent.store, key, memory);
}
