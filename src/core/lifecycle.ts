// A task's life cycle: all that can happen to it, and what becomes of it and of its entries. agent/transition.ts stores
// the result, and nothing else writes either.
import type { Reading } from './assessment.js';
import type { Answer, AnswerSource, Entry, EntryStatus, EntryType } from './entry.js';
import { type Exchange, isFinished, type Outcome, type TaskStatus } from './task.js';
import type { Backoff, KnownShortfalls, Remembered, TaskRecord } from './task-record.js';

/** How a run ended that had nothing more to ask. `isBlocked`: it has opened or kept a `blocked` entry. */
interface Ending {
  outcome: Outcome;
  shortfalls: KnownShortfalls | undefined;
  staysDue: boolean;
  isBlocked: boolean;
}

type FromQueue =
  | { type: 'edited'; id: string; signature: string; text: string; recurs: boolean; nowMs: number }
  | { type: 'removed'; nowMs: number }
  /** Its line is there: back after an absence, or with another id or schedule. */
  | { type: 'returned'; id: string; recurs: boolean }
  /** Another task has taken its id. */
  | { type: 'displaced' }
  | { type: 'expired' };

/** `slotMs` is the slot of the schedule that the run uses up. `keeps` is a reading for later runs to keep to. */
export type PlanningEvent =
  | { type: 'asked'; slotMs: number; question: 'clarification_needed' | 'approval_needed'; keeps?: Remembered }
  | { type: 'blocked'; slotMs: number; staysDue: boolean }
  | { type: 'failed'; slotMs: number }
  | { type: 'deferred'; backoff: Backoff }
  | { type: 'journalled'; slotMs: number; keeps?: Remembered }
  | ({ type: 'needed no change'; slotMs: number; keeps?: Remembered } & Ending);

/** `isAwaited`: the task has been neither edited nor undone since the plan was journalled. */
type FromApplying =
  | ({ type: 'finished' } & Ending)
  | { type: 'dropped'; runId: number; wasApproved: boolean; isAwaited: boolean }
  | { type: 'had no room' }
  | { type: 'undone'; runId: number; wasGuess: boolean; isSameLine: boolean; isLatest: boolean; hasMoreToSend: boolean }
  | { type: 'undo failed'; outcome: TaskStatus };

/** Every answer is first `answered`, and then what it means. */
type FromPerson =
  | { type: 'answered'; entryId: number; answer: Answer; source: AnswerSource; lastRejectionSeen?: number }
  | { type: 'approved'; reading: Reading; wasChoice: boolean }
  | { type: 'rejected'; wasGuess: boolean }
  /** `problems` are the run's sentences, for one from before schema 3. */
  | { type: 'accepted'; problems: string[] }
  | { type: 'retried' }
  /** The reading may have been right only for the old facts. */
  | { type: 'replan requested' }
  /** `said` has joined what the task means. It goes with a reading if the person picked one. */
  | { type: 'explained'; said: Exchange; reading?: Reading }
  | { type: 'amended'; reading: Reading }
  | { type: 'answers dropped' }
  | { type: 'routine dropped' }
  | { type: 'run requested' };

type FromElsewhere =
  /** The task's own memory of an answer now rests on these rules. `isLastSaid`: the first is made of its last words. */
  | { type: 'rules made'; ids: number[]; isLastSaid: boolean }
  | { type: 'rule removed'; id: number; keepsOwnAnswers: boolean }
  /** A new rule bears on the reading that it had guessed. */
  | { type: 'meaning changed' }
  /** What it asked or reported may no longer hold. `entryId` is an entry that must not be answered meanwhile. */
  | { type: 'outdated'; entryId?: number }
  /** `entryId` is the question that was asked on it. */
  | { type: 'ticket closed'; entryId: number }
  | { type: 'credential recovered'; nowMs: number }
  | { type: 'clock set back'; nowMs: number }
  | { type: 'clock returned'; slotMs: number; seenMs: number };

export type TaskEvent = FromQueue | PlanningEvent | FromApplying | FromPerson | FromElsewhere;

const PLANNED = { dueNow: false, backoff: undefined };
const TO_BE_PLANNED = { status: 'deferred', dueNow: true } as const;
const QUESTIONS: readonly EntryType[] = ['clarification_needed', 'approval_needed'];
const OF_A_RUN: readonly TaskEvent['type'][] = [
  'asked',
  'deferred',
  'journalled',
  'approved',
  'needed no change',
  'finished',
];

export function next(task: TaskRecord, event: TaskEvent): TaskRecord {
  return { ...task, ...changesOf(task, event) };
}

/** What becomes of one of the task's open or suspended entries. `task` is as it was before the event. */
export function nextOfEntry(
  entry: Pick<Entry, 'id' | 'type' | 'status' | 'runId' | 'outlivesRuns' | 'edit'>,
  task: TaskRecord,
  event: TaskEvent,
): EntryStatus {
  if (entry.outlivesRuns && OF_A_RUN.includes(event.type)) return entry.status;
  // A yes to the rest of an earlier run does not take the person's edits with it.
  if (entry.edit && event.type === 'approved') return entry.status;
  const isQuestion = QUESTIONS.includes(entry.type);
  const isBlocked = entry.type === 'blocked';
  const when = (holds: boolean, status: EntryStatus): EntryStatus => (holds ? status : entry.status);
  switch (event.type) {
    case 'edited':
      return 'withdrawn';
    case 'removed':
      return 'suspended';
    case 'returned':
      return 'open';
    case 'expired':
      return when(isQuestion || isBlocked, 'withdrawn');
    case 'asked':
      return isBlocked ? 'cleared' : when(isQuestion && entry.type !== event.question, 'superseded');
    case 'deferred':
      return when(isBlocked, 'cleared');
    case 'journalled':
    case 'approved':
      return when(isQuestion, 'superseded');
    case 'needed no change':
      return isQuestion ? 'superseded' : when(isBlocked && !event.isBlocked, 'cleared');
    case 'finished':
      return when(isBlocked && !event.isBlocked, 'cleared');
    case 'dropped':
      return when(entry.runId === event.runId, 'withdrawn');
    case 'undone':
      if (entry.runId === event.runId) return 'answered';
      if (entry.type === 'approval_needed') return when(withdrawsTheRest(task, event), 'withdrawn');
      return when(isBlocked && endsAsUndone(task, event), 'cleared');
    case 'answered':
      return when(entry.id === event.entryId, 'answered');
    case 'outdated':
      return when(entry.id === event.entryId, 'superseded');
    case 'ticket closed':
      return when(entry.id === event.entryId, 'withdrawn');
    default:
      return entry.status;
  }
}

function changesOf(task: TaskRecord, event: TaskEvent): Partial<TaskRecord> {
  const kept = (reading: Remembered | undefined): Remembered | undefined =>
    reading ? { ...reading, isOwn: task.remembered?.isOwn } : task.remembered;
  const ended = ({ outcome, shortfalls, staysDue }: Ending): Partial<TaskRecord> => ({
    status: outcome,
    shortfalls,
    dueNow: staysDue,
  });
  const replanned = { ...TO_BE_PLANNED, backoff: undefined };
  switch (event.type) {
    case 'edited': {
      const { id, signature, text, recurs, nowMs } = event;
      const forgotten = { slotMs: undefined, answers: [], remembered: undefined, shortfalls: undefined };
      return {
        ...PLANNED,
        ...forgotten,
        id,
        signature,
        text,
        recurs,
        status: 'new',
        seenMs: nowMs,
        absentMs: undefined,
      };
    }
    case 'removed':
      return { absentMs: event.nowMs };
    case 'returned':
      return { id: event.id, recurs: event.recurs, absentMs: undefined };
    case 'displaced':
      return { id: `${task.id}~${task.key}` };
    case 'expired':
      // It is due again if the date is ever put back.
      return task.status === 'waiting' || task.status === 'failed' ? TO_BE_PLANNED : {};

    case 'asked':
      return { ...PLANNED, slotMs: event.slotMs, status: 'waiting', remembered: kept(event.keeps) };
    case 'blocked':
      return { ...PLANNED, slotMs: event.slotMs, status: 'blocked', dueNow: event.staysDue };
    case 'failed':
      return { ...PLANNED, slotMs: event.slotMs, status: 'failed' };
    case 'deferred':
      return { ...TO_BE_PLANNED, backoff: event.backoff };
    case 'journalled':
      return { ...PLANNED, slotMs: event.slotMs, status: 'applying', remembered: kept(event.keeps) };
    case 'needed no change':
      return { ...PLANNED, slotMs: event.slotMs, ...ended(event), remembered: kept(event.keeps) };

    case 'finished':
      return ended(event);
    case 'dropped':
      return event.isAwaited ? { ...TO_BE_PLANNED, remembered: event.wasApproved ? task.remembered : undefined } : {};
    case 'had no room':
      return { status: 'failed', dueNow: false };
    case 'undone':
      return {
        ...(event.isSameLine && event.wasGuess && { remembered: undefined }),
        ...(endsAsUndone(task, event) && { status: 'undone', dueNow: false }),
      };
    case 'undo failed':
      return task.status === 'undone' && isFinished(event.outcome) ? { status: event.outcome } : {};

    case 'answered':
      return { lastRejectionSeen: event.lastRejectionSeen ?? task.lastRejectionSeen };
    case 'approved': {
      const isOwn = event.wasChoice || task.remembered?.isOwn;
      return { status: 'applying', dueNow: false, remembered: { reading: event.reading, explicitScope: true, isOwn } };
    }
    case 'rejected':
      return { status: 'rejected', dueNow: false, remembered: event.wasGuess ? undefined : task.remembered };
    case 'accepted': {
      const { accepted = [], open = event.problems } = task.shortfalls ?? {};
      return {
        status: 'done',
        dueNow: false,
        shortfalls: { accepted: [...accepted, ...open], open: [], inUseSinceMs: {} },
      };
    }
    case 'retried':
      return replanned;
    case 'replan requested':
      return { ...replanned, remembered: task.remembered?.reading.routine && task.remembered };
    case 'explained': {
      const { said, reading } = event;
      return {
        ...replanned,
        answers: [...task.answers, said],
        remembered: reading && { reading, explicitScope: true },
      };
    }
    case 'amended':
      return { ...replanned, remembered: { explicitScope: true, ...task.remembered, reading: event.reading } };
    case 'answers dropped':
      return { ...replanned, answers: [], remembered: undefined };
    case 'routine dropped':
      return { remembered: undefined, backoff: undefined };
    case 'run requested':
      return { dueNow: true, backoff: undefined };

    case 'rules made':
      return restingOn(task, event);
    case 'rule removed':
      return withoutRule(task, event);
    case 'meaning changed':
      return { remembered: undefined };
    case 'outdated':
      return { dueNow: true };
    case 'ticket closed':
      // Planning finds it closed, at no cost, and blocks the task until it is reopened.
      return task.status === 'waiting' ? replanned : {};
    case 'credential recovered':
      return { backoff: task.backoff && { ...task.backoff, untilMs: event.nowMs } };
    case 'clock set back':
      return {
        slotMs: task.slotMs && Math.min(task.slotMs, event.nowMs),
        seenMs: Math.min(task.seenMs, event.nowMs),
        backoff: task.backoff && { ...task.backoff, untilMs: event.nowMs },
      };
    case 'clock returned':
      return {
        slotMs: Math.max(task.slotMs ?? 0, event.slotMs) || undefined,
        seenMs: Math.max(task.seenMs, event.seenMs),
      };
  }
}

type Of<Type> = Extract<TaskEvent, { type: Type }>;

/** The branch is being taken back, so the push that waits for a yes goes with it. */
function withdrawsTheRest({ status }: TaskRecord, { isLatest, hasMoreToSend }: Of<'undone'>): boolean {
  return hasMoreToSend && isLatest && status === 'waiting';
}

/** If the line was edited since, the run belongs to the old wording, and the new one is left to take its course. */
function endsAsUndone(task: TaskRecord, event: Of<'undone'>): boolean {
  return event.isSameLine && event.isLatest && (task.status !== 'waiting' || withdrawsTheRest(task, event));
}

function restingOn({ remembered, answers }: TaskRecord, { ids, isLastSaid }: Of<'rules made'>): Partial<TaskRecord> {
  const rules = [...(remembered?.reading.rules ?? []), ...ids];
  return {
    remembered: remembered && { ...remembered, reading: { ...remembered.reading, rules }, isOwn: true },
    answers: answers.map((each) => (isLastSaid && each === answers.at(-1) ? { ...each, rule: ids[0] } : each)),
  };
}

/** What rested on the rule is forgotten with it, or a recurring task would keep to it for good. */
function withoutRule(task: TaskRecord, { id, keepsOwnAnswers }: Of<'rule removed'>): Partial<TaskRecord> {
  const { remembered, backoff } = task;
  const answers = keepsOwnAnswers ? task.answers : task.answers.filter(({ rule }) => rule !== id);
  const restsOnIt = remembered?.reading.rules?.includes(id) && !(keepsOwnAnswers && remembered.isOwn);
  return {
    answers,
    remembered: restsOnIt || answers.length < task.answers.length ? undefined : remembered,
    backoff: backoff && { ...backoff, assessment: undefined },
  };
}
