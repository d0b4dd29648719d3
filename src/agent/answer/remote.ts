// A ticket's questions go to the ticket as one comment, and a reply there from a listed login is the answer.

import { randomUUID } from 'node:crypto';
import type { Entry } from '../../core/entry.js';
import { describeQuestion } from '../../core/evidence.js';
import { errorWords, Refusal } from '../../core/refusal.js';
import { openEntries, setAlert } from '../../outbox/entries.js';
import { inertText, isOwnComment, QUESTION_MARK, type TicketComment, type Tracker } from '../../services/tracker.js';
import { trackerOf } from '../../services/used.js';
import { openThreads, saveThread, type Thread } from '../../store/threads.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';
import { saveAnswer } from './save.js';

const LONGEST_REPLY = 4000;

/** Posts the questions that are not posted yet. Replies are looked for `now`, `when due` by the tracker's pace, or `later`. */
export async function pollTicketReplies(
  agent: Agent,
  queued: readonly Queued[],
  look: 'now' | 'when due' | 'later',
): Promise<void> {
  const { store } = agent;
  const tickets = queued.filter(({ task }) => task.ticket !== undefined && !task.paused);
  const threads = openThreads(store);
  const failures: string[] = [];
  for (const entry of tickets.length > 0 ? openEntries(store).filter(isForTicket) : []) {
    const ticket = tickets.find(({ record }) => record.key === entry.taskKey)?.task.ticket;
    const tracker = ticket && trackerOf(ticket);
    if (!tracker || agent.signal.aborted) continue;
    const pollMs = { now: 0, 'when due': tracker.pollMs(agent.settings), later: Infinity }[look];
    let thread = threads.find(({ entryId }) => entryId === entry.id);
    thread ??= saveThread(store, {
      entryId: entry.id,
      marker: `${QUESTION_MARK}${randomUUID()} -->`,
      commentId: undefined,
      triedMs: 0,
      error: undefined,
    });
    if (thread.triedMs === 0 || Math.abs(agent.now() - thread.triedMs) >= pollMs)
      thread = saveThread(store, {
        ...(await exchange(agent, queued, entry, { tracker, ticket }, thread)),
        triedMs: agent.now(),
      });
    if (thread.error) failures.push(thread.error);
  }
  const fix = 'It is tried again by itself, and you can answer here with `demur resolve`.';
  const body = {
    reason: 'A ticket could not be reached, so a reply there would not be seen.',
    details: failures,
    fix,
    options: [],
  };
  setAlert(store, 'tickets', failures.length > 0 ? body : undefined, agent.now(), 'failing');
}

/** Questions about the work. One about demur's own trouble, or about what the person turned down, stays at home. */
function isForTicket({ type, questions = [], options }: Entry): boolean {
  return type === 'clarification_needed' && (questions.length > 0 || options.some(({ reading }) => reading));
}

async function exchange(
  agent: Agent,
  queued: readonly Queued[],
  entry: Entry,
  { tracker, ticket }: { tracker: Tracker; ticket: string },
  thread: Thread,
): Promise<Thread> {
  try {
    const { trusted, ...onTicket } = await tracker.open(agent, ticket);
    const comments = await onTicket.comments();
    const posted = thread.commentId ?? comments.find(({ body }) => body.includes(thread.marker))?.id;
    const commentId = posted ?? (await onTicket.post(agent.redact(commentOf(entry, thread, trusted)))).id;
    const isReply = ({ id, user, body }: TicketComment): boolean =>
      id > commentId && trusted.includes(user.toLowerCase()) && !isOwnComment(body);
    answer(agent, queued, entry, comments.filter(isReply));
    return { ...thread, commentId, error: undefined };
  } catch (error) {
    if (error instanceof Refusal && error.exitCode === 1) throw error;
    // The entry was answered in another way meanwhile.
    if (error instanceof Refusal) return thread;
    return { ...thread, error: `${ticket}: ${agent.redact(errorWords(error))}` };
  }
}

function answer(agent: Agent, queued: readonly Queued[], entry: Entry, replies: readonly TicketComment[]): void {
  // What a reply quotes may be a stranger's words, and one that starts by naming someone is meant for them.
  const said = replies
    .map(({ body }) => body.replace(/^\s*>.*$/gm, '').trim())
    .filter((text) => text !== '' && !/^@(?!demur\b)/i.test(text))
    .join('\n');
  if (said === '') return;
  const option = entry.options.find(({ key }) => key === said.toLowerCase().replace(/^option |[^a-z\d]/g, ''));
  const who = [...new Set(replies.map(({ user }) => user))].join(' and ');
  const words = option ? { answer: option.key } : { say: agent.redact(said).slice(0, LONGEST_REPLY) };
  const reply = { ...words, note: `on the ticket, from ${who}` };
  saveAnswer(agent, queued, entry.id, reply, { via: 'ticket', who, mayApprove: false });
}

function commentOf({ questions = [], options }: Entry, { marker }: Thread, trusted: readonly string[]): string {
  const choices = options.map(
    ({ key, text, recommended }) =>
      `- **${key}**: ${inertText(text)}${recommended && options.length > 1 ? ' (recommended)' : ''}`,
  );
  const paragraphs = [
    `demur needs ${questions.length > 1 ? 'these answers' : 'an answer'} before it works on this.`,
    questions.map((question, index) => `${index + 1}. ${inertText(describeQuestion(question))}`).join('\n'),
    choices.length > 0 && `Ways to go:\n\n${choices.join('\n')}`,
    trusted.length > 0 &&
      `A reply from ${trusted.map((login) => `@${login}`).join(' or ')} counts as the answer: ${choices.length > 0 ? 'a letter, or ' : ''}a sentence.`,
    marker,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}
