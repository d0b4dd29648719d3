import type Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import { Denied } from '../sandbox/view.js';

/** What a tool call shows. With a `source`, it is evidence that a claim can cite. */
export interface Shown {
  text: string;
  source?: string;
  /** Words that the model supplied itself, which prove nothing by coming back. */
  echoes?: string;
  media?: Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam;
}

export interface Tool<Ending = never> {
  definition: Anthropic.Tool;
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
    definition: { name, description, input_schema: jsonSchemaOf(spec.input) },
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

/** Without what only costs tokens, and with anyOf, which the API takes where it does not take oneOf. */
function jsonSchemaOf(schema: z.ZodType): Anthropic.Tool.InputSchema {
  const noise = ['$schema', 'pattern', 'maximum', 'minLength', 'propertyNames'];
  const text = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), (key, value) =>
    noise.includes(key) ? undefined : value,
  );
  return JSON.parse(text.replaceAll('"oneOf":', '"anyOf":'));
}
