// HTTP to granted hosts. Credentials are attached here, for the one host that they are set for.

import type { Settings } from '../../settings/general.js';
import { NotDone, networkError, requirePrivate } from '../network.js';
import { WEB } from './setting.js';

export interface Page {
  /** Where it came from, after any redirects. */
  url: string;
  status: number;
  type: string;
  headers: Record<string, string>;
  location: string | undefined;
  body: Buffer;
  isCut: boolean;
}

type Allows = (grant: string) => boolean;

export const LARGEST_PAGE_BYTES = 2_000_000;
const MOST_REDIRECTS = 5;

/** Throws NotDone unless it is a web address on a granted host. */
export function grantedUrl(address: string, allows: Allows, base?: string): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new NotDone('that is not a plain http or https address');
  if (!allows(`web:${url.host}`)) throw new NotDone(`the task is not allowed web:${url.host}`);
  url.hash = '';
  return url;
}

/** Follows redirects, as long as each stays on a granted host. */
export async function getPage(settings: Settings, address: string, allows: Allows): Promise<Page> {
  const signal = AbortSignal.timeout(settings.limits.connectorMs);
  let url = grantedUrl(address, allows);
  for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
    const page = await exchange(settings, url, { method: 'GET', signal });
    if (page.status < 300 || page.status > 399 || !page.location) return page;
    url = grantedUrl(page.location, allows, url.href);
  }
  throw new NotDone(`it redirects more than ${MOST_REDIRECTS} times`);
}

/** One request, with no redirect followed and no retry. */
export async function exchange(
  settings: Settings,
  url: URL,
  init: { method: string; headers?: Record<string, string>; body?: string; signal?: AbortSignal },
): Promise<Page> {
  const { limits } = settings;
  const own = Object.entries(WEB.of(settings)[url.host]?.headers ?? {});
  if (own.length > 0) requirePrivate(url);
  const headers = new Headers({ 'user-agent': 'demur' });
  for (const [name, value] of [...own, ...Object.entries(init.headers ?? {})]) headers.set(name, value);
  try {
    const signal = init.signal ?? AbortSignal.timeout(limits.connectorMs);
    const response = await fetch(url, { ...init, headers, signal, redirect: 'manual' });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > LARGEST_PAGE_BYTES) break;
    }
    return {
      url: url.href,
      status: response.status,
      type: response.headers.get('content-type') ?? '',
      // A cookie is a credential.
      headers: Object.fromEntries([...response.headers].filter(([name]) => name !== 'set-cookie')),
      location: response.headers.get('location') ?? undefined,
      body: Buffer.concat(chunks).subarray(0, LARGEST_PAGE_BYTES),
      isCut: bytes > LARGEST_PAGE_BYTES,
    };
  } catch (error) {
    throw networkError(error, limits.connectorMs);
  }
}

export function isSuccess({ status }: Page): boolean {
  return status >= 200 && status <= 299;
}

export function textOfPage({ type, body }: Page): string {
  const charset = /charset="?([\w-]+)/i.exec(`${type} ${body.toString('latin1', 0, 1024)}`)?.[1];
  try {
    return new TextDecoder(charset).decode(body);
  } catch {
    return body.toString();
  }
}
