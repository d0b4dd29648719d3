// A service's part of demur.yaml. By itself a setting grants nothing.
import * as z from 'zod';
import type { Settings } from '../settings/general.js';

export interface Setting<Value = unknown> {
  key: string;
  /** One sentence, which editors show. */
  about: string;
  schema: z.ZodType<Value>;
  of(settings: Settings): Value;
}

export function setting<Value>(key: string, about: string, schema: z.ZodType<Value>): Setting<Value> {
  // settings/schema.ts has parsed this key with this schema.
  return { key, about, schema, of: (settings) => Reflect.get(settings, key) };
}

export const Values = z.record(z.string(), z.string('needs a line of text'), 'takes { NAME: value }').default({});
export const HeaderValues = Values.refine(
  (headers) => Object.entries(headers).every(([name, value]) => /^[\w-]+$/.test(name) && /^[ -~]*$/.test(value)),
  'needs header names and values in plain ASCII, each on one line',
);

export function named<T>(entry: z.ZodType<T>, expected: string): z.ZodType<Record<string, T>> {
  return z
    .record(z.string(), entry, expected)
    .refine((entries) => Object.keys(entries).every((name) => /^\S+$/.test(name)), 'has a name with a space in it')
    .default({});
}
