// Tools and what they show, in the shapes of the API.
import type Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import type { Media, Tool } from '../../tools/tool.js';

export function definitionOf({ name, description, input }: Tool<unknown>): Anthropic.Tool {
  return { name, description, input_schema: jsonSchemaOf(input) };
}

export function blockOf({ type, base64: data }: Media): Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam {
  return type === 'application/pdf'
    ? { type: 'document', source: { type: 'base64', media_type: type, data } }
    : { type: 'image', source: { type: 'base64', media_type: type, data } };
}

/** Without what only costs tokens, and with anyOf, which the API takes where it does not take oneOf. */
function jsonSchemaOf(schema: z.ZodType): Anthropic.Tool.InputSchema {
  const noise = ['$schema', 'pattern', 'maximum', 'minLength', 'propertyNames', 'default'];
  const text = JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), (key, value) =>
    noise.includes(key) ? undefined : value,
  );
  return JSON.parse(text.replaceAll('"oneOf":', '"anyOf":'));
}
