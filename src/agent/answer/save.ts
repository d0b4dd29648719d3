// An answer is saved, with the work that it sets off, in one commit. Whoever acts on it later needs nothing more.

import { type AnswerSource, actionOf, asksIfItHappened, type Entry } from '../../core/entry.js';
import { localTime } from '../../core/wall-clock.js';
import { lastRejectionId } from '../../memory/rejections.js';
import { entryById } from '../../outbox/entries.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';
import { closeAlert, transition } from '../transition.js';
import { type Saved, setOff } from './consequences.js';
import { interpret, type Meaning, type Reply, refusal } from './parse.js';

export function saveAnswer(
  agent: Agent,
  queued: readonly Queued[],
  id: number,
  reply: Reply,
  source: AnswerSource,
): Saved {
  const { store } = agent;
  return store.transaction((): Saved => {
    const entry = openEntryById(agent, id);
    // A note is checked for conditions only where the answer could release a plan.
    const given = source.mayApprove ? reply : { ...reply, note: undefined };
    const meaning = withinPowers(entry, interpret(entry, given), reply, source);
    const text =
      meaning.means === 'choose' ? meaning.option.key : meaning.means === 'say' ? meaning.text : meaning.means;
    const answer = { text, note: reply.note, except: reply.except };
    if (entry.taskKey === undefined) {
      closeAlert(agent, entry, answer, source);
      return { runs: [] };
    }
    const record = taskByKey(store, entry.taskKey);
    const saysGoOn = meaning.means !== 'no' && entry.type !== 'blocked' && entry.type !== 'report';
    const lastRejectionSeen = saysGoOn ? lastRejectionId(store) : undefined;
    transition(agent, record.key, { type: 'answered', entryId: id, answer, source, lastRejectionSeen });
    const line = queued.find((each) => each.record.key === record.key);
    return setOff({ agent, entry, record, answer }, meaning, line, reply.always ?? false);
  });
}

/** The one place that holds an answer to what its source may do. From one that may not approve, a choice is only words. */
function withinPowers(
  entry: Entry,
  meaning: Meaning,
  { always }: Reply,
  { via, mayApprove, offered }: AnswerSource,
): Meaning {
  if (meaning.means === 'choose' && offered && !offered.includes(meaning.option.key))
    throw refusal(
      entry,
      'That message did not show all that this would do.',
      `Read it with \`demur show ${entry.id}\`.`,
    );
  if (mayApprove) return meaning;
  const does = meaning.means === 'choose' ? actionOf(meaning.option).does : undefined;
  const isWords = entry.type === 'clarification_needed' && !asksIfItHappened(entry);
  if (always || !isWords || meaning.means === 'ok')
    throw refusal(
      entry,
      `An answer by ${via} can only say what a task means, or turn it down.`,
      `Answer with \`demur resolve ${entry.id}\`.`,
    );
  return meaning.means === 'choose' && does === 'release' ? { means: 'say', text: meaning.option.text } : meaning;
}

export function findEntry(agent: Agent, id: number): Entry {
  const entry = entryById(agent.store, id);
  if (!entry) throw refusal({ id }, `There is no entry ${id}.`, '`demur outbox` lists the open ones.');
  return entry;
}

function openEntryById(agent: Agent, id: number): Entry {
  const entry = findEntry(agent, id);
  if (entry.status === 'open') return entry;
  const when = localTime(entry.closedMs ?? entry.sinceMs, agent.settings.timezone);
  const current = '`demur outbox` lists what is open now.';
  switch (entry.status) {
    case 'answered':
      throw refusal(
        entry,
        `Entry ${id} was already answered "${entry.answer?.text}" on ${when}.`,
        `\`demur log\` shows what came of it.`,
      );
    case 'suspended':
      throw refusal(
        entry,
        `Entry ${id} is suspended: its task is no longer in queue.yaml as it was.`,
        'Put the line back to answer it.',
      );
    case 'withdrawn':
      throw refusal(entry, `Entry ${id} was withdrawn on ${when}: its task was edited or has expired.`, current);
    case 'superseded':
      throw refusal(entry, `Entry ${id} was superseded on ${when} by a newer plan for its task.`, current);
    case 'cleared':
      throw refusal(entry, `Entry ${id} cleared by itself on ${when}.`, current);
  }
}
