import type { Assessment, Contract, Reading } from '../core/assessment.js';
import type { Premise } from '../core/premise.js';
import type { Recipe } from '../core/recipe.js';
import type { TaskMemory } from '../core/routine.js';
import type { Exchange, Task } from '../core/task.js';
import type { SentEffect } from '../effects/journal.js';
import type { Plan } from '../effects/plan.js';
import type { Mandate } from '../fence/mandate.js';
import type { Rejection } from '../memory/rejections.js';
import type { Rule } from '../memory/rules.js';
import type { ServiceContext } from '../services/context.js';
import type { Credential } from '../services/credential.js';
import type { Cost, Total } from '../store/spend.js';
import type { Numbered } from '../tools/evidence.js';

/**
 * Task in, readings out. A planner may read inside the mandate and changes nothing. It may throw Blocked or Halt. To add
 * one, write one of these and list it in registry.ts.
 */
export type Planner = FreePlanner | PaidPlanner;

interface AnyPlanner {
  /** As a sentence names it. Readings are stored with it, so it must not change. */
  name: string;
  /** Carries out one of its readings that has no recipe, in a staged view, and returns what was staged. */
  build?(request: Request, toBuild: BuildRequest): Promise<Plan>;
}

/** `demur check` asks it too, so it is quick and reads no file's content. */
export interface FreePlanner extends AnyPlanner {
  isPaid: false;
  assess(wording: Wording): Promise<Assessment | Declined>;
}

export interface PaidPlanner extends AnyPlanner {
  isPaid: true;
  /** What keeps it from working at all, and what to do about that. Undefined if it is ready. */
  lacks(context: Configured): { what: string; fix: string } | undefined;
  credential: Credential<AccountContext>;
  assess(request: Request): Promise<Assessment | Declined>;
}

export type Configured = Pick<ServiceContext, 'settings' | 'variables'>;
export type AccountContext = Pick<ServiceContext, 'settings' | 'variables' | 'redact' | 'signal'>;

/** It has no database, so planning can't write. */
export interface PlannerContext extends ServiceContext {
  /** The person's rules about meaning that hold in these folders, the nearest first. */
  rulesIn(folders: readonly string[]): Rule[];
  isPaused(): boolean;
}

export interface Wording {
  task: Task;
  /** What the person has said about it since, oldest first. */
  answers: readonly Exchange[];
  mandate: Mandate;
  context: PlannerContext;
  /** No paid planner is ready to take what this one declines. */
  isLastResort: boolean;
}

export interface Request extends Wording {
  /** What the person has turned down in tasks like this one. */
  rejections: readonly Rejection[];
  /** What the person changed in this task's earlier drafts, as diffs, oldest first. */
  edits: readonly string[];
  /** What has been sent lately, or may have been. */
  wentOut: readonly SentEffect[];
  ledger: Ledger;
  remembers: TaskMemory;
  cursors: TaskMemory['cursors'];
  /** False once a repair has failed, until the person asks for another try. */
  mayRepair: boolean;
  /** What a recipe would do today. Throws Blocked. */
  preview(recipe: Recipe): Promise<Plan>;
}

export interface BuildRequest extends Errand {
  reading: Reading;
  /** What the assessment found, if this run had one. */
  assessment: Assessment;
  /** Files that the person has taken back from this task. */
  spared: ReadonlySet<string>;
  /** Has Claude do this run. Throws Blocked if it can't. */
  askClaude(errand: Errand): Promise<Plan>;
}

/** What a routine needs Claude for: the error to repair, or what it has found and the reads that found it. */
export interface Errand {
  repair?: string;
  handedOver?: string;
  premises?: Premise[];
}

export interface ContractRequest extends BuildRequest {
  contract: Contract;
}

/** "Not mine", and why. The next planner is asked. */
export interface Declined {
  declined: string;
}

/** The record of paid work on one task. It is kept in the database, so caps hold across restarts and processes. */
export interface Ledger {
  /** The run that the work belongs to, which the first call opens. A dry run has none. */
  open(): number | undefined;
  /** A file's content, or a part of it, is going to the model. */
  sent(path: string): void;
  /** By this task since it last came to an outcome, and by all tasks in this month. */
  spent(): { task: Total; month: Total };
  /** Books the most that the next call can cost. Nothing else is booked while `most` works that out. */
  book<Most extends { dollars: number }>(
    payee: { credential: string; model: string },
    most: () => Most,
  ): Most & Booking;
  /** Paid work is about to begin. For a build, it waits until no other is under way. */
  begin(work: 'assessment' | 'build'): Promise<void>;
  /** The model has answered, so the account works. */
  reached(): void;
  /** Milliseconds spent so far in conversations about this task. */
  elapsedMs: number;
  /** What the assessment's tools showed, so that the build need not pay to read it again. */
  results: readonly Numbered[];
}

interface Booking {
  /** Undefined if the call was not billed. */
  correct(cost: Cost | undefined): void;
}
