// One paid call: budgeted before, bounded in time, and booked at its real usage after, however it ends.
import { setTimeout as sleep } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import { Halt } from '../../core/halt.js';
import { roughly } from '../../core/time.js';
import type { Tokens } from '../../store/spend.js';
import type { AccountContext, Request } from '../planner.js';
import { accountOf } from './account.js';
import { reserve } from './budget.js';
import { diagnose, isPassing, wasDropped } from './failure.js';

export type Prompt = Pick<Anthropic.MessageCreateParams, 'system' | 'tools' | 'messages'>;

const RETRY_WAITS_MS = [500, 2000];
const LONGEST_WAIT_MS = 10_000;
/** Fewer than usual, since a reservation must not come out short. */
const BYTES_PER_TOKEN = 2.5;
const TOKENS_PER_IMAGE = 5000;
const PDF_BYTES_PER_TOKEN = 20;

const Count = z.number().nonnegative();
const Usage = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_creation_input_tokens: Count.nullish(),
  cache_read_input_tokens: Count.nullish(),
});

export async function callClaude(request: Request, prompt: Prompt, deadline: AbortSignal): Promise<Anthropic.Message> {
  const { context, ledger } = request;
  const account = accountOf(context);
  const client = clientFor(context);
  const signal = AbortSignal.any([context.signal, deadline]);
  const inputTokens = estimateTokens(prompt);

  for (let attempt = 0; ; attempt++) {
    const { maxTokens, settle } = reserve(request, account, inputTokens);
    let [begun, streamedBytes]: [Tokens | undefined, number] = [undefined, 0];
    try {
      const params = {
        ...prompt,
        model: account.model,
        max_tokens: maxTokens,
        cache_control: { type: 'ephemeral' },
      } as const;
      const stream = client.messages.stream(params, { signal }).on('streamEvent', (event, { usage }) => {
        begun = tokensOf(usage);
        if (event.type === 'content_block_delta') streamedBytes += JSON.stringify(event.delta).length;
      });
      const message = await stream.finalMessage();
      // An answer that does not say what it used stays booked at the most that it could have cost.
      const tokens = tokensOf(message.usage);
      if (tokens) settle(tokens);
      ledger.reached();
      return message;
    } catch (error) {
      settle(broken(begun, Math.min(maxTokens, streamedBytes / BYTES_PER_TOKEN)));
      if (context.signal.aborted) throw stoppedBySignal();
      if (deadline.aborted) throw outOfTime(context);
      const stopped = diagnose(error, account.model, context.redact);
      const isNetwork = stopped.verdict === 'deferred' && stopped.state === 'unreachable';
      const waitMs =
        isNetwork &&
        (isPassing(error) || (prompt.messages.length > 1 && wasDropped(error))) &&
        RETRY_WAITS_MS[attempt] &&
        (stopped.retryAfterMs ?? RETRY_WAITS_MS[attempt]);
      if (!waitMs || waitMs > LONGEST_WAIT_MS) throw new Halt(stopped);
      await sleep(waitMs);
    }
  }
}

/** The SDK's own retries would obey any retry-after, even an hour's. */
export function clientFor({ variables, settings }: Pick<AccountContext, 'variables' | 'settings'>): Anthropic {
  const { silenceMs } = settings.limits;
  const [apiKey, baseURL = null] = [variables.ANTHROPIC_API_KEY?.trim() ?? '', variables.ANTHROPIC_BASE_URL];
  return new Anthropic({
    apiKey,
    baseURL,
    maxRetries: 0,
    timeout: silenceMs,
    streamIdleTimeout: silenceMs,
    logLevel: 'off',
  });
}

export function outOfTime({ settings }: AccountContext): Halt {
  const reason = `Claude had not finished after ${roughly(settings.limits.timeMs)}.`;
  return new Halt({
    verdict: 'failed',
    reason,
    fix: 'Nothing was applied. Narrow the task or raise limits.time, then retry.',
  });
}

export function stoppedBySignal(): Halt {
  return new Halt({
    verdict: 'deferred',
    reason: 'demur was stopped or paused.',
    fix: 'The next pass starts it again.',
  });
}

/** A stream that breaks has been billed for what it sent, which it never got round to reporting. */
function broken(begun: Tokens | undefined, outputTokens: number): Tokens | undefined {
  return begun && { ...begun, output: Math.max(begun.output, Math.ceil(outputTokens)) };
}

function tokensOf(usage: unknown): Tokens | undefined {
  const { data } = Usage.safeParse(usage);
  return (
    data && {
      input: data.input_tokens,
      output: data.output_tokens,
      cacheWrite: data.cache_creation_input_tokens ?? 0,
      cacheRead: data.cache_read_input_tokens ?? 0,
    }
  );
}

function estimateTokens(prompt: Prompt): number {
  let media = 0;
  const text = JSON.stringify(prompt, (_key, value) => {
    if (value?.type !== 'base64') return value;
    media += TOKENS_PER_IMAGE + (value.media_type === 'application/pdf' ? value.data.length / PDF_BYTES_PER_TOKEN : 0);
    return '';
  });
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN + media);
}
