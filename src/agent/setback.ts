// The one `blocked` entry of a task that could not start, failed or stopped short.
import { digestOf } from '../core/digest.js';
import type { Entry, Option } from '../core/entry.js';
import { plural } from '../core/words.js';
import { entryById, openEntry } from '../outbox/entries.js';
import { latestRuns } from '../store/runs.js';
import type { TaskRecord } from '../store/tasks.js';
import type { Agent } from './agent.js';

export interface Setback {
  reason: string;
  fix: string;
  details?: string[];
  /** False if demur will notice by itself when the cause has gone. */
  retries: boolean;
}

const MOST_DETAILS = 20;

export function shortfallSetback(problems: readonly string[], done: number): Setback {
  return {
    reason: `${plural(problems.length, 'file')} could not be handled${done > 0 ? '; the rest is done' : ''}. Nothing was lost.`,
    fix: 'Put right what is named here and retry, or answer "ok" to leave it so.',
    details: problems.slice(0, MOST_DETAILS),
    retries: true,
  };
}

/** True if the person has been told exactly this, and has either not answered or said that it is fine. */
export function isRepeat(agent: Agent, record: TaskRecord, setback: Setback): boolean {
  return toldAlready(agent, record, setback) !== undefined;
}

export function raiseSetback(agent: Agent, record: TaskRecord, setback: Setback): number {
  const { reason, fix, details, retries } = setback;
  const options: Option[] = [];
  if (retries) options.push({ key: 'retry', text: 'Try again', recommended: true });
  if (record.answers.length > 0) options.push({ key: 'forget', text: 'Drop what I answered, and ask me again' });
  const body = { task: record.text, reason, fix, details, options };
  const entry = { type: 'blocked' as const, taskKey: record.key, topic: topicOf(record, setback), body };
  return (toldAlready(agent, record, setback) ?? openEntry(agent.store, entry, agent.now())).id;
}

function toldAlready(agent: Agent, record: TaskRecord, setback: Setback): Entry | undefined {
  const last = latestRuns(agent.store, 2, record.key).find(({ outcome }) => outcome !== 'applying');
  const entry = last?.entryId === undefined ? undefined : entryById(agent.store, last.entryId);
  const stands = entry?.status === 'open' || entry?.answer?.text === 'ok';
  return stands && entry?.topic === topicOf(record, setback) ? entry : undefined;
}

function topicOf({ signature, answers }: TaskRecord, { reason, details }: Setback): string {
  return digestOf([signature, answers, details ?? reason]);
}
