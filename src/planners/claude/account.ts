// Which model is called, with what key, and at what price.

import { shortHashOf } from '../../core/hash.js';
import { Blocked } from '../../core/refusal.js';
import type { Configured } from '../planner.js';
import { FREE, type Price, priceOf } from './prices.js';

export interface Account {
  model: string;
  price: Price;
}

export const CREDENTIAL_NAME = 'anthropic';
export const KEY_ADVICE = "Put ANTHROPIC_API_KEY=... in the home's .env, and the task runs by itself.";

/** A key and a token are sent in the same way. */
export function keyOf({ variables }: Configured): { name: string; value: string } | undefined {
  return ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN']
    .map((name) => ({ name, value: variables[name]?.trim() ?? '' }))
    .find(({ value }) => value);
}

/** A model that is not Claude, behind a server such as Ollama. Those count no tokens, and drop PDFs without a word. */
export function isOtherModel({ settings, variables }: Configured): boolean {
  return Boolean(variables.ANTHROPIC_BASE_URL) && !/claude/i.test(settings.model);
}

export function canCall(context: Configured): boolean {
  return keyOf(context) !== undefined || isOtherModel(context);
}

/** Throws Blocked if there is no key, or no price to enforce a cap with. */
export function accountOf(context: Configured): Account {
  const { model, prices } = context.settings;
  if (!canCall(context)) throw new Blocked('This task needs Claude, and there is no API key.', KEY_ADVICE);
  // With no key there is nobody to bill.
  const price = priceOf(model, prices) ?? (keyOf(context) ? undefined : FREE);
  if (!price) {
    const ifFree = isOtherModel(context) ? ' Both are 0 for a model on your own machine.' : '';
    throw new Blocked(
      `The price of the model "${model}" is not known, so no budget could be kept.`,
      `Check the name, or look up its dollars per million tokens and add them to demur.yaml: prices: { "${model}": { input: DOLLARS, output: DOLLARS } }.${ifFree}`,
    );
  }
  return { model, price };
}

/** Changes when the key, address, model or workspace does, which ends any back-off. The key can't be worked out from it. */
export function accountHash(context: Configured): string {
  const { ANTHROPIC_BASE_URL: address, ANTHROPIC_WORKSPACE_ID: workspace } = context.variables;
  return shortHashOf([keyOf(context)?.value, address, context.settings.model, ...(workspace ? [workspace] : [])]);
}
