import { shortHashOf } from '../../core/hash.js';
import { Blocked } from '../../core/refusal.js';
import type { AccountContext } from '../planner.js';

export interface Account {
  model: string;
  /** Dollars per million tokens. */
  price: { input: number; output: number };
}

/** Prices change, so `prices` in demur.yaml comes first. A model with tiered prices is left to that setting. */
const PRICES: Record<string, Account['price']> = {
  'claude-sonnet-5-6': { input: 2, output: 10 },
  'claude-opus-5-5': { input: 4, output: 20 },
};

export const CREDENTIAL_NAME = 'anthropic';

type Configured = Pick<AccountContext, 'settings' | 'variables'>;

export function hasKey({ variables }: Pick<AccountContext, 'variables'>): boolean {
  return Boolean(variables.ANTHROPIC_API_KEY?.trim());
}

/** Throws Blocked if there is no key, or no price to enforce a cap with. */
export function accountOf({ settings, variables }: Configured): Account {
  const { model, prices } = settings;
  const price = { ...PRICES, ...prices }[model];
  if (!hasKey({ variables })) throw new Blocked('This task needs Claude, and there is no API key.', KEY_ADVICE);
  if (!price?.output) {
    throw new Blocked(
      `The price of the model "${model}" is not known, so no budget could be kept.`,
      `Check the name, or add its dollars per million tokens to demur.yaml: prices: { ${model}: { input: 2, output: 10 } }`,
    );
  }
  return { model, price };
}

export const KEY_ADVICE = "Put ANTHROPIC_API_KEY=... in the home's .env, and the task runs by itself.";

/** Changes when the key, address or model does, which ends any back-off. The key can't be worked out from it. */
export function accountHash({ settings, variables }: Configured): string {
  return shortHashOf([variables.ANTHROPIC_API_KEY, variables.ANTHROPIC_BASE_URL, settings.model]);
}
