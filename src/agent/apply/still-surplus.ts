// "All but the newest 2" was true of the folder when the plan was made. By the yes, those two may have gone.

import { choresOf } from '../../core/recipe.js';
import { Blocked } from '../../core/refusal.js';
import type { Task } from '../../core/task.js';
import type { Guard } from '../../effects/apply.js';
import type { Plan } from '../../effects/plan.js';
import { destroys } from '../../effects/registry.js';
import type { Mandate } from '../../fence/mandate.js';
import { planRecipe } from '../../recipes/plan.js';
import { keepsSome } from '../../recipes/ranking.js';
import { runById } from '../../store/runs.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { surroundingsOf } from '../plan/surroundings.js';

/** Refuses to delete what the recipe would keep today. */
export async function guardWhatMustStay(
  agent: Agent,
  runId: number,
  { reading }: Plan,
  granted: { task: Task; mandate: Mandate },
): Promise<Guard | undefined> {
  const { recipe } = reading;
  if (!recipe || !choresOf(recipe).some(({ select }) => keepsSome(select))) return undefined;
  const record = taskByKey(agent.store, runById(agent.store, runId).taskKey);
  const world = surroundingsOf(agent, granted, [reading], { record, spared: new Set(), isNamed: true });
  const today = await planRecipe(reading, recipe, world).catch((error) => {
    if (!(error instanceof Blocked)) throw error;
  });
  const surplus = new Set(today?.effects.map(({ path }) => path));
  return (effect) =>
    destroys(effect) && !surplus.has(effect.path) && world.snapshot.inspect(effect.path)
      ? 'is now among those that the task keeps'
      : undefined;
}
