// Carries out one outward effect, at most once. Its start is on the disk before anything leaves, so a step that is
// found started is never tried again: its outcome is read from the other side, or else it is unknown.

import { errorWords } from '../core/refusal.js';
import type { HomeContext } from '../services/context.js';
import { NotDone } from '../services/network.js';
import { recordSteps, type StepResult } from './journal.js';
import type { Performed, SendContext } from './kind.js';
import { kindOf, type OutwardEffect } from './registry.js';

export interface Sending {
  context: SendContext & HomeContext;
  runId: number;
  number: number;
  effect: OutwardEffect;
}

export async function send(sending: Sending): Promise<StepResult> {
  const { context, effect } = sending;
  let performed: Performed;
  record(sending, { state: 'started' });
  try {
    performed = await kindOf(effect).perform(effect, context);
  } catch (error) {
    const why = context.redact(errorWords(error));
    return record(
      sending,
      error instanceof NotDone ? { state: 'failed', reason: `did not happen: ${why}` } : await lookInto(sending, why),
    );
  }
  const said = context.redact(performed.said);
  if (!performed.confirm) return record(sending, { state: 'done', receipt: { said } });
  record(sending, { state: 'started', said });
  const reason = await performed.confirm().then(
    (difference) => difference && `happened, but not as expected: ${difference}`,
    (error) => `happened (${said}), but could not be read back: ${errorWords(error)}`,
  );
  return record(
    sending,
    reason
      ? { state: 'differs', reason: context.redact(reason) }
      : { state: 'done', receipt: { said: `${said}, and it reads back as expected` } },
  );
}

/** For a step that a process which has since died left as started. */
export async function settle(sending: Sending, said: string | undefined): Promise<StepResult> {
  const { effect, context } = sending;
  const completing = said === undefined ? undefined : kindOf(effect).complete?.(effect, context);
  if (
    await completing?.then(
      () => true,
      () => false,
    )
  )
    return record(sending, { state: 'done', receipt: { said } });
  const result = await lookInto(sending, 'demur was stopped before it had the answer');
  const isUnread = said !== undefined && result.state === 'unknown';
  return record(
    sending,
    isUnread ? { state: 'differs', reason: 'happened, but demur was stopped before it was read back' } : result,
  );
}

/** True if the other side has acted on it, or may have. */
export function hasLeft(result: StepResult | undefined): boolean {
  return result?.state === 'done'
    ? result.receipt.said !== undefined
    : ['started', 'unknown', 'differs'].includes(result?.state ?? '');
}

async function lookInto({ context, effect }: Sending, why: string): Promise<StepResult> {
  const said = await kindOf(effect)
    .recognise?.(effect, context)
    .catch(() => undefined);
  return said ? { state: 'done', receipt: { said } } : { state: 'unknown', reason: `has an unknown outcome: ${why}` };
}

function record({ context, runId, number }: Sending, result: StepResult): StepResult {
  recordSteps(context.store, runId, new Map([[number, result]]));
  return result;
}
