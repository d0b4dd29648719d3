import * as z from 'zod';
import { Reading } from './assessment.js';
import { Check, Claim, Question } from './evidence.js';
import { Grant } from './grants.js';

export const EntryType = z.enum([
  'clarification_needed',
  'approval_needed',
  'assumption_made',
  'blocked',
  'report',
  'alert',
]);
export type EntryType = z.infer<typeof EntryType>;

export const EntryStatus = z.enum(['open', 'suspended', 'answered', 'superseded', 'withdrawn', 'cleared']);
export type EntryStatus = z.infer<typeof EntryStatus>;

/** One outward effect, in full. */
const Outgoing = z.object({
  /** Its number in the plan, for `--except`. */
  step: z.number(),
  kind: z.string(),
  summary: z.string(),
  fields: z.record(z.string(), z.string()),
  body: z.string().optional(),
});
export type Outgoing = z.infer<typeof Outgoing>;

/** An option's diff has its lines cut to this. */
export const OPTION_DIFF_COLUMNS = 300;

export const Option = z.object({
  key: z.string(),
  text: z.string(),
  count: z.number().optional(),
  bytes: z.number().optional(),
  sample: z.array(z.string()).optional(),
  /** The count and size in words. */
  consequence: z.string().optional(),
  /** What the plan leaves alone, and why. */
  notes: z.array(z.string()).optional(),
  checks: z.array(Check).optional(),
  /** The start of the plan's diff. */
  diff: z.array(z.string()).optional(),
  outward: z.array(Outgoing).optional(),
  /** What is read again before anything goes out, and when the oldest of it was read, as ISO text. */
  facts: z.object({ sources: z.array(z.string()), read: z.string().optional() }).optional(),
  recommended: z.literal(true).optional(),
  /** For open-ended work. If it has not been built, choosing it has it built. */
  reading: Reading.optional(),
  /** Choosing an option with a plan approves that plan. One without sends the task round again. */
  planId: z.number().optional(),
  /** Choosing it gives the task this, as a rule. */
  grant: Grant.optional(),
});
export type Option = z.infer<typeof Option>;

/** What choosing an option does. */
export type Action =
  /** `isFollowUp`: the plan is what is left of one that stopped. */
  | { does: 'release'; planId: number; isFollowUp: boolean }
  | { does: 'explain'; reading: Reading | undefined }
  | { does: 'amend'; reading: Reading }
  | { does: 'grant'; grant: Grant }
  | { does: 'retry' | 'replan' | 'drop answers' | 'forget disk' };

/** The one place that gives the keys their meaning. Stored entries have nothing else to go by. */
export function actionOf({ key, planId, reading, grant }: Option): Action {
  if (grant) return { does: 'grant', grant };
  if (planId !== undefined)
    return { does: 'release', planId, isFollowUp: ['happened', 'again', 'rest', 'anyway'].includes(key) };
  if (key === 'retry' || key === 'go') return { does: 'retry' };
  if (key === 'replan') return { does: 'replan' };
  if (key === 'forget') return { does: 'drop answers' };
  if (key === 'gone') return { does: 'forget disk' };
  return key === 'both' && reading ? { does: 'amend', reading } : { does: 'explain', reading };
}

/** False for an option that only moves the task on, and says nothing of what it means. */
export function settlesMeaning(option: Option): boolean {
  const action = actionOf(option);
  return action.does === 'explain' || (action.does === 'release' && !action.isFollowUp);
}

/** What an entry says. Its options never change: something new to ask is a new entry. */
export const EntryBody = z.object({
  task: z.string().optional(),
  ambiguity: z.string().optional(),
  /** Why the entry is there. */
  reason: z.string().optional(),
  /** The next step, in words. */
  fix: z.string().optional(),
  details: z.array(z.string()).optional(),
  /** The words of the task that were open, such as "old". */
  terms: z.array(z.string()).optional(),
  questions: z.array(Question).optional(),
  claims: z.array(Claim).optional(),
  checks: z.array(Check).optional(),
  options: z.array(Option),
  /** Whose routine made its plan, which can be made again for nothing. */
  routine: z.enum(['own', 'watch', 'claude']).optional(),
  /** It is the rest of a run that is remembered already, so no later run would bring it up again. */
  outlivesRuns: z.literal(true).optional(),
  /** The person made it by editing the drafts of entry `of`. `difference` is a lesson for the task's next draft. */
  edit: z.object({ of: z.number(), difference: z.string() }).optional(),
  /** A routine or Claude says that it should not wait for the day's message. */
  urgent: z.boolean().optional(),
  /** The run that applied the guess of an `assumption_made` entry. */
  runId: z.number().optional(),
  /** Later runs that kept to that guess. The entry lists them as they happen, since overturning it undoes them too. */
  laterRuns: z.array(z.object({ runId: z.number(), line: z.string() })).optional(),
  /** For how long it says that deleting can be undone. A yes is to those terms. */
  keepDays: z.number().optional(),
  /** Where the disk that a `blocked` entry waits for should be mounted. */
  missingDisk: z.string().optional(),
});
export type EntryBody = z.infer<typeof EntryBody>;

export const Answer = z.object({
  /** An option's key, `no`, `ok` or free text. */
  text: z.string(),
  note: z.string().optional(),
  except: z.array(z.number()).optional(),
});
export type Answer = z.infer<typeof Answer>;

/** Where an answer came from. */
export const AnswerSource = z.object({
  /** Such as `terminal`, `page` or `ticket`. */
  via: z.string(),
  /** Such as the login of a ticket comment's author. */
  who: z.string().optional(),
  /** Whether it can release a plan or make a rule. */
  mayApprove: z.boolean(),
  /** From a phone: the only options whose plans it has been shown in full. */
  offered: z.array(z.string()).optional(),
});
export type AnswerSource = z.infer<typeof AnswerSource>;

export interface Entry extends EntryBody {
  id: number;
  type: EntryType;
  status: EntryStatus;
  taskKey: number | undefined;
  taskId: string | undefined;
  /** Two entries with the same topic would say the same thing. */
  topic: string;
  /** When the matter first came up: an entry inherits this from the one that it supersedes. */
  sinceMs: number;
  closedMs: number | undefined;
  answer: Answer | undefined;
  source: AnswerSource | undefined;
}

export function recommendedOption(entry: EntryBody): Option | undefined {
  return entry.options.find((option) => option.recommended);
}

/** An outward effect's outcome is unknown, and only the person can find out. */
export function asksIfItHappened({ options }: EntryBody): boolean {
  return options.some(({ key }) => key === 'happened');
}

/** The person said yes, and then the plan's facts turned out to have changed. */
export function isAboutChangedFacts({ options }: EntryBody): boolean {
  return options.some(({ key }) => key === 'replan');
}

export function wouldSend({ options }: EntryBody): boolean {
  return options.some(({ outward }) => outward);
}

/** An entry's details, with all else that an answer to it would undo. */
export function detailsOf({ details, laterRuns = [] }: EntryBody): string[] | undefined {
  const later = laterRuns.map(({ line }) => `Any answer but "ok" also undoes ${line}`);
  return later.length > 0 ? [...later, ...(details ?? [])] : details;
}

export function describeAnswer({ text, note }: Answer): string {
  return [text, note].filter(Boolean).join(': ');
}
