// What a call costs.

import type { Tokens } from '../../store/spend.js';

/** Dollars per million tokens. */
interface Rates {
  input: number;
  output: number;
}

export interface Price extends Rates {
  /** What the whole call costs once its prompt has more than `overTokens`. */
  long?: Rates & { overTokens: number };
}

export const FREE: Price = { input: 0, output: 0 };

const CACHE_WRITE = 1.25;
/** It is 0.1 or less, by model. A cap is kept with the dearest. */
const CACHE_READ = 0.1;

const PRICE_LIST: [models: string[], price: Price][] = [
  [['fable-5-1', 'fable-5', 'mythos-5-1'], { input: 10, output: 50 }],
  [['opus-5-6', 'opus-5-5'], { input: 4, output: 20 }],
  [['opus-5', 'opus-4-8', 'opus-4-7', 'opus-4-6'], { input: 5, output: 25 }],
  [['sonnet-5-6', 'sonnet-5-5', 'sonnet-5'], { input: 2, output: 10 }],
  [['sonnet-4-6'], { input: 3, output: 15 }],
  [['haiku-5-5'], { input: 0.1, output: 0.5, long: { overTokens: 100_000, input: 0.5, output: 2.5 } }],
  [['haiku-4-5', 'haiku-4-5-20251001'], { input: 1, output: 5 }],
];

/** Prices change, so those `given` in demur.yaml come first. */
export function priceOf(model: string, given: Record<string, Price>): Price | undefined {
  if (Object.hasOwn(given, model)) return given[model];
  return PRICE_LIST.find(([models]) => models.some((each) => model === `claude-${each}`))?.[1];
}

export function ratesFor(price: Price, promptTokens: number): Rates {
  return price.long && promptTokens > price.long.overTokens ? price.long : price;
}

export function costOf(price: Price, { input, output, cacheWrite, cacheRead }: Tokens): number {
  const rates = ratesFor(price, input + cacheWrite + cacheRead);
  return ((input + cacheWrite * CACHE_WRITE + cacheRead * CACHE_READ) * rates.input + output * rates.output) / 1e6;
}
