import { send } from '../notify/channels/http.js';
import type { Settings } from '../settings/general.js';

/** The healthchecks.io convention: the address for "alive and well", and the address plus /fail otherwise. */
export async function ping({ heartbeat }: Settings, healthy: boolean): Promise<void> {
  if (!heartbeat.ping) return;
  const url = new URL(heartbeat.ping);
  if (!healthy) url.pathname = `${url.pathname.replace(/\/$/, '')}/fail`;
  await send(url, { method: 'GET' });
}
