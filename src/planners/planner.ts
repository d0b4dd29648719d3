import type { Assessment } from '../core/assessment.js';
import type { Exchange, Task } from '../core/task.js';
import type { SentEffect } from '../effects/journal.js';
import type { ApplyContext } from '../effects/steps.js';
import type { Mandate } from '../fence/mandate.js';
import type { Rejection } from '../memory/rejections.js';
import type { Rule } from '../memory/rules.js';
import type { Variables } from '../settings/env.js';

/** What a planner needs from the agent. */
export interface HomeContext extends ApplyContext {
  variables: Variables;
}

/** The record of paid work on one task. */
export interface Ledger {
  /** The run that the work belongs to, which the first call opens. A dry run has none. */
  open(): number | undefined;
  /** A file's content, or a part of it, is going to the model. */
  sent(path: string): void;
  /** The model has answered, so the account works. */
  reached(): void;
  /** Milliseconds spent so far in conversations about this task. */
  elapsedMs: number;
}

export interface Request {
  task: Task;
  /** What the person has said about it since, oldest first. */
  answers: readonly Exchange[];
  mandate: Mandate;
  /** The person's rules about meaning that hold in the task's folders. */
  rules: readonly Rule[];
  /** What they have turned down in tasks like this one. */
  rejections: readonly Rejection[];
  /** What has been sent lately, or may have been. */
  wentOut: readonly SentEffect[];
  context: HomeContext;
  ledger: Ledger;
}

/** "Not mine", and why. The next planner is asked. */
export interface Declined {
  declined: string;
}

/** Task in, assessment out. A planner may read inside the mandate and changes nothing. It may throw Blocked or Halt. */
export type Planner = (request: Request) => Promise<Assessment | Declined>;
