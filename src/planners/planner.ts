import type { Assessment } from '../core/assessment.js';
import type { Task } from '../core/task.js';
import type { Mandate } from '../home/mandate.js';

export interface Request {
  task: Task;
  /** What the person has said about it since, oldest first. */
  answers: readonly string[];
  mandate: Mandate;
}

/** "Not mine", and why. The next planner is asked. */
export interface Declined {
  declined: string;
}

/** Task in, assessment out. A planner may read inside the mandate and changes nothing. It may throw Blocked. */
export type Planner = (request: Request) => Promise<Assessment | Declined>;
