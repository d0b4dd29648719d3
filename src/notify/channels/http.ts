import { errorCode } from '../../core/refusal.js';
import { proxyRefusalIn } from '../../home/proxy.js';

export const TIMEOUT_MS = 10_000;

interface Init {
  method: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

/** Resolves only if the receiver accepted. */
export async function send(address: URL, init: Init): Promise<void> {
  const response = await exchange(address, init);
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}

/** Its errors never hold the address, which is often the secret. */
export function exchange(address: URL, init: Init): Promise<Response> {
  const url = new URL(address);
  const login =
    url.username || url.password
      ? `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`
      : undefined;
  Object.assign(url, { username: '', password: '' });
  const headers = {
    ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }),
    ...init.headers,
  };
  // A redirect would turn a POST into a GET, and a login page into a success.
  return fetch(url, {
    ...init,
    headers,
    redirect: 'manual',
    signal: init.signal ?? AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(
      error.name === 'TimeoutError'
        ? 'no answer in 10 seconds'
        : (proxyRefusalIn(error) ?? `no connection (${errorCode(error.cause) ?? 'failed'})`),
    );
  });
}
