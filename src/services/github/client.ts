// GitHub's REST API, or one like it. It waits out a rate limit across passes, and never sends anything twice by itself.

import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import * as z from 'zod';
import { shortHashOf } from '../../core/hash.js';
import { localTime } from '../../core/wall-clock.js';
import type { ServiceContext } from '../context.js';
import { boundedFetch, gist, NotDone, networkError, requirePrivate } from '../network.js';
import { GITHUB } from './setting.js';

type Parameters = Record<string, string | number>;

export interface Forge {
  request<T>(schema: z.ZodType<T>, route: string, parameters?: Parameters): Promise<{ data: T; expiry?: string }>;
  /** Every page of a list. */
  all<T>(schema: z.ZodType<T>, route: string, parameters?: Parameters): Promise<T[]>;
}

const Failure = z.object({
  status: z.number(),
  response: z.object({ headers: z.record(z.string(), z.unknown()), data: z.unknown() }),
});
const Complaint = z.object({ message: z.string(), errors: z.array(z.object({ message: z.string() })).catch([]) });

/** One that is being waited out, and how many came in a row. */
const RateLimit = z.object({ account: z.string(), untilMs: z.number(), times: z.number() });
const RATE_LIMIT = 'github rate limit';

const LARGEST_ANSWER_BYTES = 10_000_000;
const MOST_PAGES = 30;
const MINUTE_MS = 60_000;
const LONGEST_REST_MS = 61 * MINUTE_MS;

export function forgeOf({ memos, settings, now }: ServiceContext): Forge {
  const [github, { limits }] = [GITHUB.of(settings), settings];
  if (!github) throw new NotDone('"github" is not set in demur.yaml');
  const api = new URL(github.api);
  requirePrivate(api);
  const account = shortHashOf([github.api, github.token]);
  const silent = (): void => {};
  const bounded = boundedFetch(LARGEST_ANSWER_BYTES);
  const octokit = new (Octokit.plugin(paginateRest))({
    auth: github.token,
    baseUrl: github.api,
    userAgent: 'demur',
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: {
      fetch(address: string, init: RequestInit) {
        // The address of a next page comes from the server, and the token must not follow it elsewhere.
        if (new URL(address).origin !== api.origin) throw new NotDone('it points to another host');
        const headers = { ...init.headers, 'x-github-api-version': '2022-11-28' };
        const redirect = init.method === 'GET' ? 'follow' : 'manual';
        return bounded(address, { ...init, headers, redirect, signal: AbortSignal.timeout(limits.connectorMs) });
      },
    },
  });
  const limited = (untilMs: number): NotDone =>
    new NotDone(`the rate limit is used up until ${localTime(untilMs, settings.timezone)}`);

  const guarded = async <T>(work: () => Promise<T>): Promise<T> => {
    const stored = memos.read(RATE_LIMIT, RateLimit);
    const rest = stored?.account === account && stored.untilMs - now() <= LONGEST_REST_MS ? stored : undefined;
    if (rest && rest.untilMs > now()) throw limited(rest.untilMs);
    try {
      const result = await work();
      if (rest?.times) memos.write(RATE_LIMIT, { ...rest, times: 0 });
      return result;
    } catch (error) {
      if (error instanceof z.ZodError) throw new Error('something other than the API answered');
      const failure = Failure.safeParse(error).data;
      if (!failure) throw networkError(error instanceof Error && error.cause ? error.cause : error, limits.connectorMs);
      const complaint = Complaint.safeParse(failure.response.data).data;
      const said = gist([complaint?.message, ...(complaint?.errors ?? []).map(({ message }) => message)].join(' '));
      const waitMs = restAfter(failure, said, rest?.times ?? 0, now());
      if (waitMs !== undefined) {
        const untilMs = now() + Math.min(waitMs, LONGEST_REST_MS);
        memos.write(RATE_LIMIT, { account, untilMs, times: (rest?.times ?? 0) + 1 });
        throw limited(untilMs);
      }
      const words = `it answered ${failure.status}${said && ` (${said})`}`;
      throw failure.status < 500 ? new NotDone(words, failure.status) : new Error(words);
    }
  };

  return {
    request: (schema, route, parameters) =>
      guarded(async () => {
        const { data, headers } = await octokit.request(route, parameters);
        return { data: schema.parse(data), expiry: headers['github-authentication-token-expiration']?.toString() };
      }),
    all: (schema, route, parameters) =>
      guarded(async () => {
        const pages = [];
        for await (const { data } of octokit.paginate.iterator(route, { ...parameters, per_page: 100 })) {
          if (pages.push(z.array(schema).parse(data)) > MOST_PAGES) throw new Error(`it has over ${MOST_PAGES} pages`);
        }
        return pages.flat();
      }),
  };
}

/** As GitHub asks: retry-after first, then the reset time, else a minute that doubles. Undefined if it is no rate limit. */
function restAfter(
  { status, response: { headers } }: z.infer<typeof Failure>,
  said: string,
  times: number,
  nowMs: number,
): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (Number(headers['retry-after']) > 0) return Number(headers['retry-after']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0')
    return Math.max(MINUTE_MS, (Number(headers['x-ratelimit-reset']) || 0) * 1000 - nowMs);
  return status === 429 || /rate limit/i.test(said) ? MINUTE_MS * 2 ** times : undefined;
}
