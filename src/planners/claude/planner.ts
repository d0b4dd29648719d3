// The way in to the Claude planner. The SDK is slow to load, so it is imported only once there is work for it.

import type { Assessment, Contract, Reading } from '../../core/assessment.js';
import type { Plan } from '../../effects/plan.js';
import { requireConnectors } from '../../services/require.js';
import type { Declined, Request } from '../planner.js';
import { accountOf, hasKey } from './account.js';
import { requireBudget } from './budget.js';

export async function claudePlanner(request: Request): Promise<Assessment | Declined> {
  if (!hasKey(request.context)) return { declined: 'there is no API key' };
  requireConnectors(request.task, request.context.settings);
  requireBudget(request, accountOf(request.context));
  return (await import('./assess.js')).assess(request);
}

export interface BuildRequest {
  reading: Reading;
  contract: Contract;
  /** What the assessment found, if this run had one. */
  assessment: Assessment;
  /** Files that the person has taken back from this task. */
  spared: ReadonlySet<string>;
}

/** Does one open-ended reading in a staged view, and returns what was staged. */
export async function buildReading(request: Request, toBuild: BuildRequest): Promise<Plan> {
  requireConnectors(request.task, request.context.settings);
  requireBudget(request, accountOf(request.context));
  return (await import('./build.js')).build(request, toBuild);
}
