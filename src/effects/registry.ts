import * as z from 'zod';
import { command } from '../services/command/effect.js';
import { pullRequest } from '../services/github/pull-request.js';
import { push } from '../services/github/push.js';
import { mail } from '../services/mail/effect.js';
import { toolCall } from '../services/mcp/effect.js';
import { request } from '../services/web/effect.js';
import type { Described, EffectKind, OutwardKind } from './kind.js';
import { archive } from './kinds/archive.js';
import { branch } from './kinds/branch.js';
import { compress } from './kinds/compress.js';
import { copy } from './kinds/copy.js';
import { create } from './kinds/create.js';
import { remove } from './kinds/delete.js';
import { edit } from './kinds/edit.js';
import { move } from './kinds/move.js';

const LOCAL = { archive, branch, compress, copy, create, delete: remove, edit, move };
const OUTWARD = { command, mail, pull_request: pullRequest, push, request, tool: toolCall };
const KINDS = { ...LOCAL, ...OUTWARD };

export type LocalEffect = z.infer<(typeof LOCAL)[keyof typeof LOCAL]['schema']>;
export type OutwardEffect = z.infer<(typeof OUTWARD)[keyof typeof OUTWARD]['schema']>;
export type Effect = LocalEffect | OutwardEffect;

type Tagged = z.ZodObject<{ kind: z.ZodLiteral<string> }>;
const schemas = Object.values(KINDS).map((kind): unknown => kind.schema) as [Tagged, ...Tagged[]];
export const Effect = z.discriminatedUnion('kind', schemas) as z.ZodType<unknown> as z.ZodType<Effect>;

export function isOutward(effect: Effect): effect is OutwardEffect {
  return effect.kind in OUTWARD;
}

export function kindOf(effect: LocalEffect): EffectKind<Effect>;
export function kindOf(effect: OutwardEffect): OutwardKind<Effect>;
export function kindOf(effect: Effect): Described<Effect>;
export function kindOf(effect: Effect): Described<Effect> {
  return KINDS[effect.kind];
}

/** Its `path` is an address, so no folder is taken off the front. */
export function describeOutward(effect: Effect): string {
  return kindOf(effect).describe(effect, String);
}
