// Proves that a tap comes back.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Button } from './channels/channel.js';
import type { OpenChannel } from './channels/registry.js';

export interface Trial {
  button: Button;
  /** The person is there to tap it. Otherwise it is pressed from here, where that can be done. */
  isAttended: boolean;
  hasArrived(): Promise<boolean>;
}

const MESSAGE = {
  subject: 'demur: a test',
  text: 'Tap the button, to prove that your answers reach demur.',
  urgent: false,
};
const [ATTENDED_MS, UNATTENDED_MS, LOOK_MS] = [120_000, 10_000, 1000];

export async function tryRoundTrip(
  { replies, deliver }: OpenChannel,
  { button, isAttended, hasArrived }: Trial,
): Promise<{ result: 'ok' | 'warning' | 'failed'; detail: string }> {
  const unsafe = await replies?.whyUnsafe();
  await deliver(MESSAGE, unsafe ? [] : [button]);
  if (unsafe)
    return { result: 'failed', detail: `it gets no buttons, because ${unsafe}. Reserve the topic, and set "token"` };
  if (!isAttended && !replies?.press)
    return {
      result: 'warning',
      detail: 'accepted a test message. Tap its button, and the daemon or the next pass answers',
    };
  if (!isAttended) await replies?.press?.(button.code);
  for (
    const endMs = performance.now() + (isAttended ? ATTENDED_MS : UNATTENDED_MS);
    performance.now() < endMs;
    await sleep(LOOK_MS)
  )
    if (await hasArrived())
      return { result: 'ok', detail: isAttended ? 'your tap came back' : 'a tap, made from here, came back' };
  return { result: 'failed', detail: 'it accepted a test message, and no tap came back' };
}
