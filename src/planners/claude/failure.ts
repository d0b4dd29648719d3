// Whose fault a failed call is: the account's, the network's or the task's.
import { APIError } from '@anthropic-ai/sdk';
import type { Stopped } from '../../core/halt.js';
import type { CredentialState } from '../../core/health.js';
import { errorCode, errorWords } from '../../core/refusal.js';
import type { Redact } from '../../fence/redact.js';

const OUT_OF_CREDIT = /credit balance|usage limits?|spend(ing)? limit|billing/i;
const LONGEST_QUOTE = 200;

export function diagnose(error: unknown, model: string, redact: Redact): Stopped {
  const api = error instanceof APIError ? error : undefined;
  const status = api?.status;
  // Only the API's own errors are quoted. Anything else that answers, such as a captive portal, is the network.
  const said = redact(api?.apiMessage ?? '').slice(0, LONGEST_QUOTE);
  const account = (reason: string, fix: string, state: CredentialState = 'rejected'): Stopped => ({
    verdict: 'deferred',
    state,
    reason,
    fix,
  });

  if (status === 401 || (status === 403 && said)) {
    return account(
      `Anthropic rejected the API key (${status}).`,
      "Put a working ANTHROPIC_API_KEY in the home's .env.",
    );
  }
  if (
    status === 402 ||
    api?.errorCode === 'enforced_spend_limit_reached' ||
    (status === 400 && OUT_OF_CREDIT.test(said))
  ) {
    return account(
      'The Anthropic account is out of credit, or at its spending limit.',
      'Add credit or raise the limit.',
      'out_of_credit',
    );
  }
  if (status === 404 && said) {
    return account(`Anthropic does not know the model "${model}".`, 'Correct "model" in demur.yaml.');
  }
  if (status === 413 || ((status === 400 || status === 422) && said)) {
    return {
      verdict: 'failed',
      reason: `Anthropic refused the request (${status}): ${said}`,
      fix: 'Nothing was applied. Narrow the task, then retry.',
    };
  }

  const seconds = Number(api?.headers?.get('retry-after'));
  const what = status ? `it answered ${status}` : redact(errorWords(error)).slice(0, LONGEST_QUOTE).replace(/\.$/, '');
  return {
    verdict: 'deferred',
    state: 'unreachable',
    reason: `Claude could not be reached: ${what}.`,
    fix: 'It is tried again by itself.',
    ...(seconds > 0 && { retryAfterMs: seconds * 1000 }),
  };
}

/** Worth another try at once, since giving up would throw away the conversation so far. */
export function isPassing(error: unknown): boolean {
  if (!(error instanceof APIError)) return false;
  const { status = 0, type } = error;
  return (
    status === 408 ||
    status === 409 ||
    status === 429 ||
    status >= 500 ||
    type === 'overloaded_error' ||
    type === 'api_error'
  );
}

/** As when the server has closed a connection that lay idle during a long tool call. */
export function wasDropped(error: unknown): boolean {
  return (
    ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'].includes(errorCode(error) ?? '') ||
    (error instanceof Error && wasDropped(error.cause))
  );
}
