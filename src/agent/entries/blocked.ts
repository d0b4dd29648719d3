// The one `blocked` entry of a task that could not start, failed or stopped short.

import type { Reading } from '../../core/assessment.js';
import type { Entry, EntryBody, Option } from '../../core/entry.js';
import type { Grant } from '../../core/grants.js';
import { hashOfData } from '../../core/hash.js';
import type { Shortfall } from '../../core/shortfall.js';
import { isDone } from '../../core/task.js';
import type { TaskRecord } from '../../core/task-record.js';
import { plural } from '../../core/words.js';
import type { Plan } from '../../effects/plan.js';
import { lastEntryOfType } from '../../outbox/entries.js';
import { latestRuns } from '../../store/runs.js';
import type { Agent } from '../agent.js';
import { openEntry } from '../transition.js';
import { describeOffer } from './remedy.js';

export interface BlockedEntry extends Pick<EntryBody, 'details' | 'claims' | 'checks' | 'missingDisk'> {
  reason: string;
  fix: string;
  /** False if demur will notice by itself when the cause has gone. */
  retries: boolean;
  /** What the person has accepted is not in it, so an earlier "ok" to the same words was about other files. */
  isAboutFiles?: true;
  /** The same chore, with numbered names where names are taken. */
  keepingBoth?: Reading;
  /** What the task's line names and it has not been granted. */
  offer?: Grant;
}

const MOST_DETAILS = 20;
const RUNS_LOOKED_AT = 20;

const REMEDIES: Record<NonNullable<Shortfall['cause']> | 'other', string> = {
  'in use': 'Close the program, and it is tried again by itself.',
  clash: 'Answer "both" to keep both, or rename one and retry.',
  'never settles': 'Reword or remove one of those tasks.',
  other: 'Retry once the cause is gone.',
};

export function shortfallEntry({ reading }: Plan, news: readonly Shortfall[]): BlockedEntry {
  const { recipe } = reading;
  const causes = new Set(news.map(({ cause }) => cause ?? ('other' as const)));
  const remedies = [...causes].map((cause) => REMEDIES[cause]).join(' ');
  return {
    reason: `${plural(news.length, 'thing')} could not be done. Nothing was lost.`,
    fix: `${remedies} Or answer "ok" to accept the result as done.`,
    details: news.slice(0, MOST_DETAILS).map(({ sentence }) => sentence),
    retries: true,
    isAboutFiles: true,
    keepingBoth: causes.has('clash') && recipe ? { ...reading, recipe: { ...recipe, keepBoth: true } } : undefined,
  };
}

/** True if the person has been told exactly this, and has either not answered or said that it is fine. */
export function isRepeat(agent: Agent, record: TaskRecord, blocked: BlockedEntry): boolean {
  return toldAlready(agent, record, blocked) !== undefined;
}

export function raiseBlocked(agent: Agent, record: TaskRecord, blocked: BlockedEntry): number {
  const { retries, keepingBoth, offer, isAboutFiles: _, ...words } = blocked;
  const options: Option[] = [];
  if (offer) options.push({ key: 'allow', text: describeOffer(offer), grant: offer, recommended: true });
  if (retries) options.push({ key: 'retry', text: 'Try again', ...(!keepingBoth && { recommended: true }) });
  if (keepingBoth)
    options.push({
      key: 'both',
      text: 'Keep both: give a numbered name where one is taken',
      reading: keepingBoth,
      recommended: true,
    });
  if (words.missingDisk) options.push({ key: 'gone', text: 'That disk is gone for good: use the folder as it is now' });
  if (record.answers.length > 0) options.push({ key: 'forget', text: 'Drop what I answered, and ask me again' });
  const body = { task: record.text, ...words, options };
  const entry = { type: 'blocked' as const, taskKey: record.key, topic: topicOf(record, blocked), body };
  return toldAlready(agent, record, blocked)?.id ?? openEntry(agent, entry);
}

function toldAlready(agent: Agent, record: TaskRecord, blocked: BlockedEntry): Entry | undefined {
  const entry = lastEntryOfType(agent.store, record.key, 'blocked');
  if (entry?.topic !== topicOf(record, blocked)) return undefined;
  if (entry.status === 'open') return entry;
  if (blocked.isAboutFiles) return undefined;
  const hasWorkedSince = latestRuns(agent.store, RUNS_LOOKED_AT, record.key).some(
    ({ outcome, atMs, body }) => isDone(outcome) && body.answer === undefined && atMs > (entry.closedMs ?? 0),
  );
  return entry.answer?.text === 'ok' && !hasWorkedSince ? entry : undefined;
}

function topicOf({ signature, answers }: TaskRecord, { reason, details, offer }: BlockedEntry): string {
  return hashOfData([signature, answers, details ?? reason, ...(offer ? [offer] : [])]);
}
