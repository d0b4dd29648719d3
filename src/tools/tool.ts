import * as z from 'zod';
import type { Task } from '../core/task.js';
import type { Mandate } from '../fence/mandate.js';
import { Denied } from '../sandbox/view.js';
import type { ServiceContext } from '../services/context.js';

/** What the tools know of the task that they serve. */
export interface ToolRequest {
  task: Task;
  mandate: Mandate;
  context: ServiceContext;
  /** Told of each file or source whose content a tool hands out. */
  ledger: { sent(source: string): void };
}

/** What a tool call shows. With a `source`, it is evidence that a claim can cite. */
export interface Shown {
  text: string;
  source?: string;
  /** Words that the model supplied itself, which prove nothing by coming back. */
  echoes?: string;
  media?: { type: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp' | 'application/pdf'; base64: string };
}

export interface Tool<Ending = never> {
  name: string;
  description: string;
  input: z.ZodType;
  /** True for a tool that can end the conversation. */
  ends: boolean;
  /** Throws Denied with words for the model. */
  call(input: unknown): Promise<Shown | { ending: Ending }>;
}

/** One schema gives the definition that the model sees, the validator and the type. */
export function tool<Input, Ending = never>(spec: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  ends?: true;
  run(input: Input): Shown | { ending: Ending } | Promise<Shown | { ending: Ending }>;
}): Tool<Ending> {
  const { name, description } = spec;
  return {
    name,
    description,
    input: spec.input,
    ends: spec.ends ?? false,
    async call(input) {
      const parsed = spec.input.safeParse(input);
      if (!parsed.success) throw new Denied(`The input does not fit the schema:\n${z.prettifyError(parsed.error)}`);
      return spec.run(parsed.data);
    },
  };
}

export const WINDOW = 24_000;
export const Offset = z.int().min(0).optional();

/** One part of a long text, which must have been masked whole. */
export function windowOf(text: string, offset = 0): string {
  const end = offset + WINDOW;
  return (text.slice(offset, end) || '(empty)') + (end < text.length ? `\n[cut: read on with offset ${end}.]` : '');
}
