// An answer is saved, with the work that it sets off, in one commit.
import type { Entry } from '../../core/entry.js';
import { localTime } from '../../core/time.js';
import { closeEntry, entryById } from '../../outbox/entries.js';
import { taskByKey } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import type { Queued } from '../tasks/sync-queue.js';
import { type Saved, saveAnswer } from './consequences.js';
import { interpret, type Reply, refusal } from './parse.js';

export function saveReply(agent: Agent, queued: readonly Queued[], id: number, reply: Reply): Saved {
  const { store } = agent;
  return store.transaction((): Saved => {
    const entry = openEntryById(agent, id);
    const meaning = interpret(entry, reply);
    const text =
      meaning.means === 'choose' ? meaning.option.key : meaning.means === 'say' ? meaning.text : meaning.means;
    const answer = { text, note: reply.note, except: reply.except };
    closeEntry(store, id, 'answered', agent.now(), answer);
    if (entry.taskKey === undefined) return { runs: [] };
    const line = queued.find(({ record }) => record.key === entry.taskKey);
    return saveAnswer(
      { agent, entry, record: taskByKey(store, entry.taskKey), answer },
      meaning,
      line,
      reply.always ?? false,
    );
  });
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
      throw refusal(entry, `Entry ${id} was superseded on ${when} by a newer run of its task.`, current);
    case 'cleared':
      throw refusal(entry, `Entry ${id} cleared by itself on ${when}.`, current);
  }
}
