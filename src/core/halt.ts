import type { Check, Claim, Question } from './evidence.js';
import type { CredentialState } from './health.js';
import type { LackingKey } from './refusal.js';

/** Why a task got no further than planning. Nothing has been applied. */
export type Stopped = {
  reason: string;
  fix: string;
  claims?: Claim[];
  checks?: Check[];
} /** `isFreeToCheck`: whether the cause is still there can be told without a model. */ & (
  | { verdict: 'blocked' | 'failed'; isFreeToCheck?: true; missingDisk?: string; lacks?: LackingKey }
  /** Not the task's fault: it stays due. `state` is what the call showed of the key; absent, demur itself was stopped. */
  | { verdict: 'deferred'; state?: CredentialState; retryAfterMs?: number }
  | { verdict: 'ask'; questions: Question[]; choices: string[]; lessons?: string[] }
);

export class Halt extends Error {
  constructor(readonly stopped: Stopped) {
    super(stopped.reason);
  }
}
