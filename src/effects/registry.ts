import { z } from 'zod';
import type { EffectKind } from './kind.js';
import { archive } from './kinds/archive.js';
import { branch } from './kinds/branch.js';
import { compress } from './kinds/compress.js';
import { copy } from './kinds/copy.js';
import { create } from './kinds/create.js';
import { remove } from './kinds/delete.js';
import { edit } from './kinds/edit.js';
import { move } from './kinds/move.js';

const KINDS = {
  archive,
  branch,
  compress,
  copy,
  create,
  delete: remove,
  edit,
  move,
};

export type Effect = z.infer<(typeof KINDS)[keyof typeof KINDS]['schema']>;

type Tagged = z.ZodObject<{ kind: z.ZodLiteral<string> }>;
const schemas = Object.values(KINDS).map((kind): unknown => kind.schema) as [Tagged, ...Tagged[]];
export const Effect = z.discriminatedUnion('kind', schemas) as z.ZodType<unknown> as z.ZodType<Effect>;

export function kindOf(effect: Effect): EffectKind<Effect> {
  return KINDS[effect.kind];
}
