// Records a task that got no further than planning.

import type { Option } from '../../core/entry.js';
import type { Stopped } from '../../core/halt.js';
import { hashOfData } from '../../core/hash.js';
import { isRefused } from '../../core/health.js';
import type { PlanningEvent } from '../../core/lifecycle.js';
import { liveEntries } from '../../outbox/entries.js';
import { hashOfAccounts } from '../../planners/ask.js';
import type { Run } from '../../store/runs.js';
import type { Agent } from '../agent.js';
import { type BlockedEntry, isRepeat, raiseBlocked } from '../entries/blocked.js';
import { keyAt } from '../entries/question.js';
import { remedyFor } from '../entries/remedy.js';
import { noteGrantsTried } from '../tasks/changed-grants.js';
import { slotTaken } from '../tasks/due.js';
import { openEntry } from '../transition.js';
import type { Assessed } from './assess.js';
import { recordRun } from './record-run.js';

const FIRST_BACKOFF_MS = 60_000;
const LONGEST_BACKOFF_MS = 3_600_000;
/** One lost call means nothing. This many in a row is worth knowing, even if the probe gets through. */
const FAILURES_THAT_COUNT = 3;

type Of<Verdict> = Extract<Stopped, { verdict: Verdict }>;

export function recordStopped(agent: Agent, assessed: Assessed, stopped: Stopped): Run | undefined {
  const { queued } = assessed;
  const wasPaidFor = assessed.ledger.isPaid();
  if (stopped.verdict === 'deferred') return defer(agent, assessed, stopped);
  if (stopped.verdict === 'ask') return ask(agent, assessed, stopped);

  const { task, record } = queued;
  const { verdict, reason, fix, claims, checks, missingDisk } = stopped;
  // A blocker that costs nothing to check leaves the task due, and is reported once. One that a model found does not.
  const staysDue = verdict === 'blocked' && (!wasPaidFor || stopped.isFreeToCheck === true);
  const remedy = verdict === 'blocked' && !missingDisk ? remedyFor(agent, task, stopped) : { fix };
  const blocked: BlockedEntry = { reason, ...remedy, claims, checks, missingDisk, retries: verdict === 'failed' };
  if (staysDue && !wasPaidFor && record.status === 'blocked' && isRepeat(agent, record, blocked)) return undefined;
  const slotMs = slotTaken(agent, queued);
  noteGrantsTried(agent, task, { key: record.key, slotMs });
  const event: PlanningEvent =
    verdict === 'failed' ? { type: 'failed', slotMs } : { type: 'blocked', slotMs, staysDue };
  const body = { summary: reason, claims, checks, hadErrors: verdict === 'failed' };
  return recordRun(agent, assessed, event, body, raiseBlocked(agent, record, blocked));
}

/** The task loses nothing: it stays due, and waits a little longer each time. */
function defer(agent: Agent, assessed: Assessed, stopped: Of<'deferred'>): Run {
  const {
    queued: { record },
    result,
  } = assessed;
  const { reason, fix, state, retryAfterMs = 0 } = stopped;
  const failures = (record.backoff?.failures ?? 0) + 1;
  const waitMs = Math.min(LONGEST_BACKOFF_MS, Math.max(retryAfterMs, FIRST_BACKOFF_MS * 2 ** (failures - 1)));
  const assessment = 'verdict' in result ? undefined : result;
  const backoff = { untilMs: agent.now() + (state ? waitMs : 0), failures, account: hashOfAccounts(agent), assessment };
  if (state && (isRefused(state) || failures >= FAILURES_THAT_COUNT)) assessed.ledger.found({ state, reason, fix });
  return recordRun(agent, assessed, { type: 'deferred', backoff }, { summary: `${reason} ${fix}` });
}

function ask(agent: Agent, assessed: Assessed, stopped: Of<'ask'>): Run {
  const { record } = assessed.queued;
  const { reason, fix, questions, choices, claims, lessons } = stopped;
  const options: Option[] = choices.map((text, index) => ({
    key: keyAt(index),
    text,
    ...(index === 0 && { recommended: true }),
  }));
  if (lessons) options.push({ key: 'go', text: 'Plan it all the same', recommended: true });
  else if (questions.length === 0) options.push({ key: 'retry', text: 'Try again', recommended: true });
  const ambiguity = questions.map(({ text }) => text).join(' ') || reason;
  const body = { task: record.text, ambiguity, reason, fix, questions, claims, details: lessons, options };
  const [type, topic] = ['clarification_needed' as const, hashOfData(body)];
  const same = liveEntries(agent.store, record.key).find((entry) => entry.topic === topic);
  const entryId = same?.id ?? openEntry(agent, { type, taskKey: record.key, topic, body });
  const event = { type: 'asked', slotMs: slotTaken(agent, assessed.queued), question: type } as const;
  return recordRun(agent, assessed, event, { summary: ambiguity, claims }, entryId);
}
