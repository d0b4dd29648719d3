// What is settled once about a line: the days that its dates stand for, and that its schedule has been announced.
import { scheduleRemark } from '../../core/line-schedule.js';
import type { Task } from '../../core/task.js';
import type { TaskRecord } from '../../core/task-record.js';
import { DAY_MS } from '../../core/time.js';
import { localTime } from '../../core/wall-clock.js';
import { type LineNotes, readLineNotes, writeLineNotes } from '../../queue/as-remembered.js';
import type { Agent } from '../agent.js';

/** Fixes "thursday" to the day that it means now. A line that has been gone for a day starts afresh. */
export function fixDays({ store, now }: Agent, tasks: readonly Task[], records: readonly TaskRecord[]): void {
  const before = readLineNotes(store);
  const notes: LineNotes = {};
  for (const { signature, absentMs = Infinity } of records) {
    const note = before[signature];
    if (note) notes[signature] = now() - absentMs > DAY_MS ? { isAnnounced: note.isAnnounced } : note;
  }
  // Words that a line no longer has are forgotten, so that they mean a new day if they come back.
  for (const { signature } of tasks)
    if (notes[signature]) notes[signature] = { isAnnounced: notes[signature].isAnnounced };
  for (const task of tasks) {
    for (const key of ['due', 'expires'] as const) {
      const [words, day, note] = [task.relativeDays?.[key], task[key], notes[task.signature]];
      if (words && day) notes[task.signature] = { ...note, days: { ...note?.days, [words]: day } };
    }
  }
  if (JSON.stringify(notes) !== JSON.stringify(before)) writeLineNotes(store, notes);
}

/** The tasks whose lines mention a schedule, each the first time that a pass meets it. */
export function takeUnannounced<Line extends { task: Task }>({ store }: Agent, lines: readonly Line[]): Line[] {
  const mentioning = lines.filter(({ task }) => (task.inLine ? task.every : task.unclearSchedule));
  if (mentioning.length === 0) return [];
  return store.transaction(() => {
    const notes = readLineNotes(store);
    const fresh = mentioning.filter(({ task }) => !notes[task.signature]?.isAnnounced);
    for (const { task } of fresh) notes[task.signature] = { ...notes[task.signature], isAnnounced: true };
    if (fresh.length > 0) writeLineNotes(store, notes);
    return fresh;
  });
}

export function announcementOf({ now, settings }: Agent, task: Task, dueMs = 0): string[] {
  const remark = scheduleRemark(task);
  const next = dueMs > now() && dueMs < Infinity ? ` It is next due on ${localTime(dueMs, settings.timezone)}.` : '';
  return remark ? [`"${task.text}": ${remark}${next}`] : [];
}
