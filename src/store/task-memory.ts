import * as z from 'zod';
import { TaskMemory } from '../core/routine.js';
import { json, type Store } from './database.js';

export function memoryOf(store: Store, taskKey: number): TaskMemory {
  const Row = z.object({ body: json(TaskMemory) });
  return store.get(Row, 'SELECT body FROM task_memory WHERE task_key = ?', taskKey)?.body ?? {};
}

export function saveMemory(store: Store, taskKey: number, memory: TaskMemory | undefined): void {
  if (memory) store.run('INSERT OR REPLACE INTO task_memory VALUES (?, ?)', taskKey, JSON.stringify(memory));
}

export function forgetMemory(store: Store, taskKey: number): void {
  store.run('DELETE FROM task_memory WHERE task_key = ?', taskKey);
}
