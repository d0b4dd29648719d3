// The caps on money and turns. They are counted in the database, so they hold across restarts and between processes.
import { Halt } from '../../core/halt.js';
import { localDay } from '../../core/time.js';
import { formatDollars } from '../../core/words.js';
import { cancelSpend, correctSpend, monthSpend, openSpend, reserveSpend, type Tokens } from '../../store/spend.js';
import type { Request } from '../planner.js';
import type { Account } from './account.js';

const MOST_OUTPUT_TOKENS = 32_000;
/** With less room than this, an answer would be cut off before it said anything. */
const LEAST_OUTPUT_TOKENS = 2000;
const CACHE_WRITE = 1.25;
/** Sources give 0.05 to 0.1. A cap is kept with the dearer one. */
const CACHE_READ = 0.1;

export interface Reservation {
  maxTokens: number;
  /** Undefined if the call was not billed. */
  settle(tokens: Tokens | undefined): void;
}

function costOf({ price }: Account, { input, output, cacheWrite, cacheRead }: Tokens): number {
  return ((input + cacheWrite * CACHE_WRITE + cacheRead * CACHE_READ) * price.input + output * price.output) / 1e6;
}

/** How many tokens the next answer may have. Throws if a cap leaves no room for a useful one. */
export function requireBudget({ task, context }: Request, account: Account, inputTokens = 0): number {
  const { store, settings } = context;
  const used = openSpend(store, task.signature);
  const taskCap = task.budget ?? settings.budget.task;
  const spent = monthSpend(store, monthOf(context)).dollars;
  const inputCost = costOf(account, { input: 0, output: 0, cacheWrite: inputTokens, cacheRead: 0 });
  const room = (dollars: number): number => Math.floor(((dollars - inputCost) / account.price.output) * 1e6);

  if (room(settings.budget.month - spent) < LEAST_OUTPUT_TOKENS) {
    throw new Halt({
      verdict: 'blocked',
      isFreeToCheck: true,
      reason: `What is left of this month's budget of ${formatDollars(settings.budget.month)} is too little for it.`,
      fix: 'Raise budget.month in demur.yaml, or wait for next month. The task then runs by itself.',
    });
  }
  if (room(taskCap - used.dollars) < LEAST_OUTPUT_TOKENS) {
    const reason = `It has used ${formatDollars(used.dollars)}, and the next step would not fit its budget of ${formatDollars(taskCap)}.`;
    throw new Halt({
      verdict: 'failed',
      reason,
      fix: 'Nothing was applied. Narrow the task or raise its "budget", then retry.',
    });
  }
  if (used.calls >= settings.limits.turns) {
    const reason = `Claude had not finished after ${settings.limits.turns} turns.`;
    throw new Halt({
      verdict: 'failed',
      reason,
      fix: 'Nothing was applied. Narrow the task or raise limits.turns, then retry.',
    });
  }
  return Math.min(MOST_OUTPUT_TOKENS, room(settings.budget.month - spent), room(taskCap - used.dollars));
}

/** Books the most that the next call can cost. */
export function reserve(request: Request, account: Account, inputTokens: number): Reservation {
  const { context, task, ledger } = request;
  const { store } = context;
  return store.transaction(() => {
    const maxTokens = requireBudget(request, account, inputTokens);
    const id = reserveSpend(store, {
      month: monthOf(context),
      atMs: context.now(),
      signature: task.signature,
      runId: ledger.open(),
      model: account.model,
      dollars: costOf(account, { input: 0, output: maxTokens, cacheWrite: inputTokens, cacheRead: 0 }),
    });
    return {
      maxTokens,
      settle: (tokens) => (tokens ? correctSpend(store, id, costOf(account, tokens), tokens) : cancelSpend(store, id)),
    };
  });
}

function monthOf({ now, settings }: Request['context']): string {
  return localDay(now(), settings.timezone).slice(0, 7);
}
