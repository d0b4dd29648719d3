import { APIError } from '@anthropic-ai/sdk';
import type { Finding } from '../../core/health.js';
import type { AccountContext } from '../planner.js';
import { clientFor } from './call.js';
import { diagnose } from './failure.js';

const PATIENCE_MS = 15_000;

/** Counting tokens is free, and needs a working key and a known model. */
export async function probeAccount(context: AccountContext): Promise<Finding> {
  const { model, limits } = context.settings;
  try {
    const signal = AbortSignal.any([context.signal, AbortSignal.timeout(Math.min(PATIENCE_MS, limits.silenceMs))]);
    const count = await clientFor(context).messages.countTokens(
      { model, messages: [{ role: 'user', content: 'ping' }] },
      { signal },
    );
    // A captive portal answers 200 too.
    if (typeof count?.input_tokens !== 'number') throw new Error('something other than the API answered');
    return { state: 'ok' };
  } catch (error) {
    const stopped = diagnose(error, model, context.redact);
    const isUnsupported = error instanceof APIError && error.status === 404 && !/model/i.test(error.apiMessage ?? '');
    if (stopped.verdict !== 'deferred' || !stopped.state || isUnsupported) {
      return { state: 'unknown', reason: 'The API at this address gave no usable answer to the probe.' };
    }
    return { state: stopped.state, reason: stopped.reason, fix: stopped.fix };
  }
}
