// An answer is saved, with the work that it sets off, in one commit. Whoever then holds the applier lock does the work.
import type { Entry } from '../core/entry.js';
import { localTime } from '../core/time.js';
import { closeEntry, entryById } from '../outbox/entries.js';
import { type Run, runById } from '../store/runs.js';
import { taskByKey } from '../store/tasks.js';
import type { Agent } from './agent.js';
import { type Saved, saveAnswer } from './answer.js';
import { applyJournal } from './applier.js';
import type { Learnt } from './learn.js';
import { runPass } from './pass.js';
import { publishViews } from './publish.js';
import { interpret, type Reply, refusal } from './reply.js';
import { syncQueue } from './sync.js';

export interface Resolution {
  entry: Entry;
  /** What the answer led to, in order. One whose outcome is still `applying` is left to a pass that is busy. */
  runs: Run[];
  learnt?: Learnt;
  warnings: string[];
}

const APPLIER_WAIT_MS = 3000;

export async function resolveEntry(agent: Agent, id: number, reply: Reply): Promise<Resolution> {
  const { store } = agent;
  const queued = syncQueue(agent);
  const warnings = await publishViews(agent);
  const saved = store.transaction((): Saved => {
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
  agent.log.info({ entry: id }, 'answered');

  warnings.push(...(await publishViews(agent)));
  if (saved.runs.some(({ outcome }) => outcome === 'applying'))
    await applyJournal(
      agent,
      APPLIER_WAIT_MS,
      saved.runs.map((run) => run.id),
    );
  const entry = findEntry(agent, id);
  const further = saved.again ? (await runPass(agent, { onlyKey: entry.taskKey })).runs : [];
  warnings.push(...(await publishViews(agent)));
  return {
    entry,
    runs: [...saved.runs.map((run) => runById(store, run.id)), ...further],
    learnt: saved.learnt,
    warnings,
  };
}

export function findEntry(agent: Agent, id: number): Entry {
  const entry = entryById(agent.store, id);
  if (!entry) throw refusal({ id }, `There is no entry ${id}.`, '`demur outbox` lists the open ones.');
  return entry;
}

function openEntryById(agent: Agent, id: number): Entry {
  const entry = findEntry(agent, id);
  const when = localTime(entry.closedMs ?? entry.sinceMs, agent.settings.timezone);
  const current = '`demur outbox` lists what is open now.';
  switch (entry.status) {
    case 'open':
      return entry;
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
