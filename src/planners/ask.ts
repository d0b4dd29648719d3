// Puts a task to the registered planners.

import type { Assessment } from '../core/assessment.js';
import { Blocked } from '../core/refusal.js';
import type { Plan } from '../effects/plan.js';
import { requireServices } from '../services/used.js';
import { builtin } from './builtin/planner.js';
import type {
  AccountContext,
  BuildRequest,
  Configured,
  Declined,
  Errand,
  Planner,
  Request,
  Wording,
} from './planner.js';
import { PLANNERS } from './registry.js';

/** Readings that name no planner are this one's, as all were in earlier releases. */
const FIRST_BUILDER = 'Claude';

export const PAID_PLANNERS = PLANNERS.filter((planner) => planner.isPaid);

export function isPaidPlannerReady(context: Configured): boolean {
  return lackOfPaidPlanner(context) === undefined;
}

/** What the first one lacks, if none is ready. */
export function lackOfPaidPlanner(context: Configured): { what: string; fix: string } | undefined {
  const lacks = PAID_PLANNERS.map((planner) => planner.lacks(context));
  return lacks.includes(undefined) ? undefined : lacks[0];
}

/** Changes when a key, an address or a model does, which ends any back-off. */
export function hashOfAccounts(context: AccountContext): string {
  return PAID_PLANNERS.map(({ credential }) => credential.hash(context)).join();
}

/** If all decline, the reason is the built-in planner's, which says what word stopped it. */
export async function askFreePlanners(wording: Wording): Promise<Assessment | Declined> {
  let declined = '';
  for (const planner of PLANNERS.filter((each) => !each.isPaid)) {
    const result = signed(await planner.assess(wording), planner);
    if (!('declined' in result)) return result;
    if (planner === builtin) declined = result.declined;
  }
  return { declined };
}

export async function askPlanners(request: Request): Promise<Assessment> {
  const free = await askFreePlanners(request);
  if (!('declined' in free)) return free;
  let [need, fix] = ['', ''];
  for (const planner of PAID_PLANNERS) {
    const lack = planner.lacks(request.context);
    if (!lack) requireServices(request.task, request.context.settings);
    if (!lack) await request.ledger.begin('assessment');
    const result = lack ? { declined: lack.what } : signed(await planner.assess(request), planner);
    if (!('declined' in result)) return result;
    [need, fix] = [`This task needs ${planner.name}, and ${result.declined}.`, lack?.fix ?? ''];
  }
  throw new Blocked(
    `${need} The built-in planner declined it: ${free.declined}.`,
    `${fix} Or reword it as a file chore; \`demur check\` shows how it reads.`,
  );
}

export function buildReading(request: Request, given: Omit<BuildRequest, 'askClaude'>): Promise<Plan> {
  const buildBy = async (name: string, errand: Errand = {}): Promise<Plan> => {
    const planner = PLANNERS.find((each) => each.name === name);
    if (!planner?.build) throw new Error(`No planner called ${name} can build a reading`);
    const lack = planner.isPaid ? planner.lacks(request.context) : undefined;
    if (lack) throw new Blocked(`This task needs ${name}, and ${lack.what}.`, lack.fix);
    if (planner.isPaid) await request.ledger.begin('build');
    return planner.build(request, { ...given, ...errand, askClaude: (next) => buildBy(FIRST_BUILDER, next) });
  };
  requireServices(request.task, request.context.settings);
  return buildBy(given.reading.planner ?? FIRST_BUILDER);
}

/** Says on each reading who is to build it. */
function signed(result: Assessment | Declined, planner: Planner): Assessment | Declined {
  if ('declined' in result || !planner.build || planner.name === FIRST_BUILDER) return result;
  return { ...result, readings: result.readings.map((reading) => ({ ...reading, planner: planner.name })) };
}
