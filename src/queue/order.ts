import type { Task } from '../core/task.js';
import type { Fault } from './layout.js';

/** Puts each task behind those that it comes `after`. Tasks in a cycle are left out, with the cycle named. */
export function orderTasks(tasks: readonly Task[]): { ordered: Task[]; faults: Fault[] } {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const finished = new Set<Task>();
  const circular = new Set<Task>();
  const faults: Fault[] = [];

  const visit = (task: Task, trail: readonly Task[]): void => {
    if (finished.has(task)) return;
    if (trail.includes(task)) {
      const cycle = trail.slice(trail.indexOf(task));
      for (const member of cycle) circular.add(member);
      const names = [...cycle, task].map(({ id }) => id).join(' -> ');
      faults.push({ line: task.line, message: `These tasks wait for each other: ${names}. Remove one "after".` });
      return;
    }
    for (const earlier of task.after.flatMap((id) => byId.get(id) ?? [])) visit(earlier, [...trail, task]);
    finished.add(task);
  };

  for (const task of tasks) visit(task, []);
  return { ordered: [...finished].filter((task) => !circular.has(task)), faults };
}
