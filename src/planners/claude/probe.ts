import { APIError } from '@anthropic-ai/sdk';
import type { Finding } from '../../core/health.js';
import type { AccountContext } from '../planner.js';
import { isOtherModel } from './account.js';
import { clientFor } from './client.js';
import { diagnose, quoteOf } from './failure.js';

const PATIENCE_MS = 15_000;

/** The request is free and as small as can be, so if it is refused, the account is at fault. */
export async function probeAccount(context: AccountContext): Promise<Finding> {
  try {
    // A captive portal answers 200 too.
    if (!(await isAnswered(context))) throw new Error('something other than the API answered');
    return { state: 'ok' };
  } catch (error) {
    if (isUnsupported(error))
      return { state: 'unknown', reason: 'The API at this address gave no usable answer to the probe.' };
    const stopped = diagnose(error, context);
    if (stopped.verdict === 'deferred' && stopped.state)
      return { state: stopped.state, reason: stopped.reason, fix: stopped.fix };
    return {
      state: 'rejected',
      reason: `Anthropic refuses every request from this account: ${quoteOf(error, context)}`,
      fix: "Check the account in the Claude Console, or put another key in the home's .env.",
    };
  }
}

async function isAnswered(context: AccountContext): Promise<boolean> {
  const { model, limits } = context.settings;
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(Math.min(PATIENCE_MS, limits.silenceMs))]);
  const client = clientFor(context);
  if (isOtherModel(context)) return typeof (await client.get('/v1/models', { signal })) === 'object';
  const count = await client.messages.countTokens({ model, messages: [{ role: 'user', content: 'ping' }] }, { signal });
  return typeof count?.input_tokens === 'number';
}

/** A gateway may pass on messages and nothing else. */
function isUnsupported(error: unknown): boolean {
  if (!(error instanceof APIError)) return false;
  const said = error.apiMessage ?? '';
  return (error.status === 404 && !/model\b/i.test(said)) || /count.?tokens|token count/i.test(said);
}
