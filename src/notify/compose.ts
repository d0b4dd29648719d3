// Decides what is worth a message. Alerts and deadlines go at once; questions go together, at most once a day.
import type { Entry } from '../core/entry.js';
import type { Task } from '../core/task.js';
import { addDays, DAY_MS, localTime, roughly } from '../core/time.js';
import { plural } from '../core/words.js';
import { isIncidentOngoing, openEntries, suspendedEntries } from '../outbox/entries.js';
import type { Desk } from '../planners/planner.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { isQuiet, queueMessage } from './deliveries.js';
import { textOf } from './message.js';
import { forgetNotice, isReminderDue, markTold, noticesOf } from './notices.js';
import { commandFor, entryLines, gistOf } from './wording.js';

const MOST_IN_A_BATCH = 20;
/** Days before a deadline on which it is raised. A date has no time of day, so it is raised in the morning. */
const DEADLINE_DAYS = [2, 0];
const MORNING = '08:00';

export function composeAlerts(desk: Desk): void {
  const { store } = desk;
  const told = noticesOf(store, 'alert');
  for (const entry of openEntries(store).filter(({ type }) => type === 'alert')) {
    const topic = `alert ${entry.topic.split(':')[0]}`;
    const notice = told.get(topic);
    if (notice && !isReminderDue('alert', notice, desk.now())) continue;
    const subject = notice
      ? `demur: still wrong after ${roughly(desk.now() - entry.sinceMs)}`
      : 'demur: something is wrong';
    queueMessage(desk, topic, {
      subject,
      text: textOf([...gistOf(entry), commandFor(desk.home, 'demur status')]),
      urgent: !notice,
    });
    markTold(store, topic, desk.now(), entry.reason);
  }
  for (const { topic, about } of told.values()) {
    if (isIncidentOngoing(store, topic.slice('alert '.length))) continue;
    queueMessage(desk, topic, {
      subject: 'demur: working again',
      text: textOf([`This is over: ${about}`]),
      urgent: false,
    });
    forgetNotice(store, topic);
  }
}

/** `unfinished` are the tasks that are not done. */
export function composeDeadlines(desk: Desk, unfinished: readonly Task[]): void {
  const { store, home } = desk;
  const [today = '', time = ''] = localTime(desk.now(), desk.settings.timezone).split(' ');
  const told = noticesOf(store, 'deadline');
  for (const { id, text, due } of unfinished) {
    const stage = DEADLINE_DAYS.findLast(
      (days) => due !== undefined && `${today} ${time}` >= `${addDays(due, -days)} ${MORNING}`,
    );
    const topic = `deadline ${id} ${due} ${stage}`;
    if (stage === undefined || due === undefined || told.has(topic)) continue;
    const entries = openEntries(store).filter(({ taskId, type }) => taskId === id && type !== 'assumption_made');
    const lines = entries.flatMap((entry) => entryLines(home, entry, desk.now()));
    const subject =
      due < today ? 'demur: a task is past its date' : `demur: a task is due ${due === today ? 'today' : `on ${due}`}`;
    queueMessage(desk, `deadline ${id}`, {
      subject,
      text: textOf([
        `Due ${due}, and not done: ${text}`,
        '',
        ...(lines.length > 0 ? lines : [commandFor(home, 'demur')]),
      ]),
      urgent: true,
    });
    markTold(store, topic, desk.now());
    for (const entry of entries) markTold(store, topicOf(entry), desk.now());
  }
}

/** With `inDigest`, a digest that lists them all has just gone, and stands for the batch. */
export function composeQuestions(desk: Desk, inDigest: boolean): void {
  const { store, home } = desk;
  const nowMs = desk.now();
  const told = noticesOf(store, 'question');
  const entries = openEntries(store).filter(({ type }) => type !== 'alert' && type !== 'assumption_made');
  const live = new Set([...entries, ...suspendedEntries(store)].map(topicOf));
  for (const topic of told.keys()) if (!live.has(topic)) forgetNotice(store, topic);

  const due = entries.filter((entry) => {
    const notice = told.get(topicOf(entry));
    return !notice || (entry.type !== 'report' && isReminderDue('question', notice, nowMs));
  });
  const isTooSoon = Math.abs(nowMs - (readMeta(store, 'lastBatchMs') ?? -Infinity)) < DAY_MS;
  if (due.length === 0 || (!inDigest && (isTooSoon || isQuiet(desk)))) return;
  for (const entry of due) markTold(store, topicOf(entry), nowMs);
  writeMeta(store, 'lastBatchMs', nowMs);
  if (inDigest) return;

  const shown = due.slice(0, MOST_IN_A_BATCH);
  const others = entries.length - shown.length;
  const rest = others > 0 ? [`${others} more in the outbox: ${commandFor(home, 'demur outbox')}`] : [];
  const subject = `demur: ${plural(due.length, 'thing')} ${due.every((entry) => told.has(topicOf(entry))) ? 'still waiting ' : ''}for you`;
  queueMessage(desk, 'questions', {
    subject,
    text: textOf([...shown.flatMap((entry) => entryLines(home, entry, nowMs)), ...rest]),
    urgent: false,
  });
}

/** An entry that supersedes another has the same one, and so inherits its reminders. */
function topicOf({ taskKey, type, sinceMs }: Entry): string {
  return `question ${taskKey} ${type} ${sinceMs}`;
}
