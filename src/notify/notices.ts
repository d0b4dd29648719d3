// What the person has been told, and when it is time to say it again.
import * as z from 'zod';
import { DAY_MS } from '../core/time.js';
import type { Store } from '../store/database.js';

const Notice = z.object({ topic: z.string(), lastMs: z.number(), times: z.number(), about: z.string() });
export type Notice = z.infer<typeof Notice>;

/** Days until the next reminder, after the first telling, the second and so on. The last repeats. */
const REMINDER_DAYS = { alert: [1, 3, 7, 14, 28], question: [3, 7, 14, 28, 56] };

export function noticesOf(
  store: Store,
  kind: 'alert' | 'over' | 'question' | 'deadline' | 'prompt' | 'resent',
): Map<string, Notice> {
  const notices = store.all(
    Notice,
    'SELECT topic, last_ms AS lastMs, times, about FROM notices WHERE topic LIKE ?',
    `${kind} %`,
  );
  return new Map(notices.map((notice) => [notice.topic, notice]));
}

export function isReminderDue(kind: keyof typeof REMINDER_DAYS, { lastMs, times }: Notice, nowMs: number): boolean {
  const days = REMINDER_DAYS[kind];
  return nowMs - lastMs >= (days[Math.min(times, days.length) - 1] ?? 0) * DAY_MS;
}

export function markTold(store: Store, topic: string, nowMs: number, about = ''): void {
  const sql =
    'INSERT INTO notices VALUES (?, ?, 1, ?) ON CONFLICT DO UPDATE SET last_ms = excluded.last_ms, times = times + 1, about = excluded.about';
  store.run(sql, topic, nowMs, about);
}

export function forgetNotice(store: Store, topic: string): void {
  store.run('DELETE FROM notices WHERE topic = ?', topic);
}

/** After the clock has been set back. */
export function pullNoticesBack(store: Store, nowMs: number): void {
  store.run('UPDATE notices SET last_ms = min(last_ms, ?)', nowMs);
}
