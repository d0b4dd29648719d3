// Decides when tasks are worth a message. Deadlines go at once; questions go together, at most once a day.
import type { Entry } from '../core/entry.js';
import type { Task } from '../core/task.js';
import { addDays, DAY_MS } from '../core/time.js';
import { localTime } from '../core/wall-clock.js';
import { plural } from '../core/words.js';
import { openEntries, suspendedEntries } from '../outbox/entries.js';
import type { HomeContext } from '../services/context.js';
import { readMeta, writeMeta } from '../store/meta.js';
import { isQuiet, isWaitingToGo, queueMessage } from './deliveries.js';
import { textOf } from './message.js';
import { forgetNotice, isReminderDue, markTold, noticesOf } from './notices.js';
import { commandFor, entryLines } from './wording.js';

const MOST_IN_A_BATCH = 20;
/** Days before a deadline on which it is raised. A date has no time of day, so it is raised in the morning. */
const DEADLINE_DAYS = [2, 0];
const MORNING = '08:00';

/** `unfinished` are the tasks that are not done. All that come near their date together go in one message. */
export function composeDeadlines(context: HomeContext, unfinished: readonly Task[]): void {
  const { store, home } = context;
  const [today = '', time = ''] = localTime(context.now(), context.settings.timezone).split(' ');
  const told = noticesOf(store, 'deadline');
  const near = unfinished.flatMap(({ id, text, due = '' }) => {
    const stage = DEADLINE_DAYS.findLast(
      (days) => due !== '' && `${today} ${time}` >= `${addDays(due, -days)} ${MORNING}`,
    );
    const topic = `deadline ${id} ${due} ${stage}`;
    return stage === undefined || told.has(topic) ? [] : { id, text, due, topic };
  });
  const [soonest] = near.map(({ due }) => due).sort();
  if (soonest === undefined) return;

  const lines = near.flatMap(({ id, text, due, topic }) => {
    const entries = openEntries(store).filter(({ taskId, type }) => taskId === id && type !== 'assumption_made');
    for (const each of [topic, ...entries.map(topicOf)]) markTold(store, each, context.now());
    const next =
      entries.length > 0
        ? entries.flatMap((entry) => entryLines(home, entry, context.now()))
        : [commandFor(home, 'demur'), ''];
    return [`Due ${due}, and not done: ${text}`, ...next];
  });
  const when = soonest < today ? 'overdue' : soonest === today ? 'due today' : `due on ${soonest}`;
  const subject = `demur: ${near.length > 1 ? `${near.length} tasks are` : 'a task is'} ${when}`;
  queueMessage(context, `deadlines ${near.map(({ id }) => id)}`, { subject, text: textOf(lines), urgent: true });
}

/** With `inDigest`, a digest that lists them all has just gone, and stands for the batch. */
export function composeQuestions(context: HomeContext, inDigest: boolean): void {
  const { store, home } = context;
  const nowMs = context.now();
  const told = noticesOf(store, 'question');
  const entries = openEntries(store).filter(({ type }) => type !== 'alert' && type !== 'assumption_made');
  const live = new Set([...entries, ...suspendedEntries(store)].map(topicOf));
  for (const topic of told.keys()) if (!live.has(topic)) forgetNotice(store, topic);

  const due = entries.filter((entry) => {
    const notice = told.get(topicOf(entry));
    return !notice || (entry.type !== 'report' && isReminderDue('question', notice, nowMs));
  });
  const isTooSoon = Math.abs(nowMs - (readMeta(store, 'lastBatchMs') ?? -Infinity)) < DAY_MS;
  if (due.length === 0 || (!inDigest && (isTooSoon || isQuiet(context)))) return;
  for (const entry of due) markTold(store, topicOf(entry), nowMs);
  writeMeta(store, 'lastBatchMs', nowMs);
  if (inDigest) return;

  // It replaces a batch that never arrived, so it has to say what that one said too.
  const listed = isWaitingToGo(store, 'questions') ? entries : due;
  const shown = listed.slice(0, MOST_IN_A_BATCH);
  const others = entries.length - shown.length;
  const rest = others > 0 ? [`${others} more in the outbox: ${commandFor(home, 'demur outbox')}`] : [];
  const subject = `demur: ${plural(listed.length, 'thing')} ${due.every((entry) => told.has(topicOf(entry))) ? 'still waiting ' : ''}for you`;
  queueMessage(context, 'questions', {
    subject,
    text: textOf([...shown.flatMap((entry) => entryLines(home, entry, nowMs)), ...rest]),
    urgent: false,
  });
}

/** An entry that supersedes another has the same one, and so inherits its reminders. */
function topicOf({ taskKey, type, sinceMs }: Entry): string {
  return `question ${taskKey} ${type} ${sinceMs}`;
}
