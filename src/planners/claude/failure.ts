// Whose fault a failed call is: the account's, the network's or the task's.
import { APIError } from '@anthropic-ai/sdk';
import type { Stopped } from '../../core/halt.js';
import type { CredentialState } from '../../core/health.js';
import { errorCode, errorWords } from '../../core/refusal.js';
import type { AccountContext } from '../planner.js';
import { isOtherModel, keyOf } from './account.js';

const OUT_OF_CREDIT = /credit balance|usage limits?|spend(ing)? limit|billing/i;
const LONGEST_QUOTE = 300;

/** Only the API's own errors are quoted. Anything else that answers, such as a captive portal, is the network. */
export function quoteOf(error: unknown, { redact }: AccountContext): string {
  return redact((error instanceof APIError && error.apiMessage) || '').slice(0, LONGEST_QUOTE);
}

export function diagnose(error: unknown, context: AccountContext): Stopped {
  const api = error instanceof APIError ? error : undefined;
  const status = api?.status;
  const code = api?.errorCode ?? '';
  const said = quoteOf(error, context);
  const server = isOtherModel(context) ? "The model's server" : 'Anthropic';
  const keyName = keyOf(context)?.name ?? 'ANTHROPIC_API_KEY';
  const account = (reason: string, fix: string, state: CredentialState = 'rejected'): Stopped => ({
    verdict: 'deferred',
    state,
    reason,
    fix,
  });

  if (code === 'organization_on_hold') {
    return account(`The Anthropic account is on hold: ${said}`, 'Sign in to the Claude Console to see why.');
  }
  if (said.includes('anthropic-workspace-id')) {
    return account(
      `Anthropic needs a workspace that this key may use: ${said}`,
      "Put ANTHROPIC_WORKSPACE_ID=wrkspc_... in the home's .env. The Claude Console lists the ids under Workspaces.",
    );
  }
  if (status === 402 || /spend_limit|billing/.test(code) || (status === 400 && OUT_OF_CREDIT.test(said))) {
    return account(
      'The Anthropic account is out of credit, or at its spending limit.',
      'Add credit or raise the limit.',
      'out_of_credit',
    );
  }
  if (status === 401 || (status === 403 && said)) {
    return account(
      `${server} rejected the API key (${status})${status === 403 ? `: ${said}` : '.'}`,
      `Put a working ${keyName} in the home's .env.`,
    );
  }
  if (status === 404 && said) {
    return account(`${server} does not know the model "${context.settings.model}".`, 'Correct "model" in demur.yaml.');
  }
  if (status === 413 || ((status === 400 || status === 422) && said)) {
    return {
      verdict: 'failed',
      reason: `${server} refused the request (${status}): ${said}`,
      fix: 'Nothing was applied. Narrow the task, then retry.',
    };
  }

  const seconds = Number(api?.headers?.get('retry-after'));
  const what = status
    ? `it answered ${status}`
    : context.redact(errorWords(error)).slice(0, LONGEST_QUOTE).replace(/\.$/, '');
  return {
    verdict: 'deferred',
    state: 'unreachable',
    reason: `Claude could not be reached: ${what}.`,
    fix: 'It is tried again by itself.',
    ...(seconds > 0 && { retryAfterMs: seconds * 1000 }),
  };
}

/** What a model that does not exist, or that the key may not use, is answered with. */
export function isAboutModel(error: unknown): boolean {
  return (
    error instanceof APIError && (error.status === 403 || error.status === 404) && /model/i.test(error.apiMessage ?? '')
  );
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
