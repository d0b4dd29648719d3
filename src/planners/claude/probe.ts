import { APIError } from '@anthropic-ai/sdk';
import * as z from 'zod';
import type { Finding } from '../../core/health.js';
import { abridge } from '../../core/words.js';
import type { AccountContext } from '../planner.js';
import { isOtherModel } from './account.js';
import { clientFor } from './client.js';
import { diagnose, quoteOf } from './failure.js';

const PATIENCE_MS = 15_000;
const Models = z.object({
  data: z
    .array(z.object({ id: z.string() }))
    .nullish()
    .transform((all) => all ?? []),
});

/** The request is free and as small as can be, so if it is refused, the account is at fault. */
export async function probeAccount(context: AccountContext): Promise<Finding> {
  try {
    return await askAccount(context);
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

async function askAccount(context: AccountContext): Promise<Finding> {
  const { model, limits } = context.settings;
  const signal = AbortSignal.any([context.signal, AbortSignal.timeout(Math.min(PATIENCE_MS, limits.silenceMs))]);
  const client = clientFor(context);
  if (!isOtherModel(context)) {
    const count = await client.messages.countTokens(
      { model, messages: [{ role: 'user', content: 'ping' }] },
      { signal },
    );
    if (typeof count?.input_tokens === 'number') return { state: 'ok' };
  } else {
    const names = Models.safeParse(await client.get('/v1/models', { signal })).data?.data.map(({ id }) => id);
    // Ollama adds ":latest". llama.cpp answers to any name, so one that is not listed may still work.
    if (names?.some((name) => name === model || name === `${model}:latest`)) return { state: 'ok' };
    if (names)
      return { state: 'unknown', reason: `The server does not list "${model}". It has ${abridge(names) || 'none'}.` };
  }
  // A captive portal answers 200 too.
  throw new Error('something other than the API answered');
}

/** A gateway may pass on messages and nothing else. */
function isUnsupported(error: unknown): boolean {
  if (!(error instanceof APIError)) return false;
  const said = error.apiMessage ?? '';
  return (error.status === 404 && !/model\b/i.test(said)) || /count.?tokens|token count/i.test(said);
}
