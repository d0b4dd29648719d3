import * as z from 'zod';
import { type Listed, SERVICES } from '../services/registry.js';
import type { Described, Editable, EffectKind, OutwardKind } from './kind.js';
import { archive } from './kinds/archive.js';
import { branch } from './kinds/branch.js';
import { compress } from './kinds/compress.js';
import { copy } from './kinds/copy.js';
import { create } from './kinds/create.js';
import { remove } from './kinds/delete.js';
import { deleteBranch } from './kinds/delete-branch.js';
import { edit } from './kinds/edit.js';
import { move } from './kinds/move.js';
import { tag } from './kinds/tag.js';

const LOCAL = { archive, branch, compress, copy, create, delete: remove, delete_branch: deleteBranch, edit, move, tag };
const OUTWARD = Object.fromEntries(SERVICES.flatMap(({ effects = {} }) => Object.entries(effects)));
const REMOTE = Object.fromEntries(SERVICES.flatMap(({ reversibleEffects = {} }) => Object.entries(reversibleEffects)));
const KINDS: Record<string, unknown> = { ...LOCAL, ...REMOTE, ...OUTWARD };

type ValueOf<Table> = Table extends unknown ? Table[keyof Table] : never;
type EffectOf<Kinds> = z.infer<Extract<ValueOf<Kinds>, { schema: unknown }>['schema']>;

/** What can be taken back: on this machine, or at a service such as a mailbox. */
export type LocalEffect =
  EffectOf<typeof LOCAL> | EffectOf<Extract<Listed, { reversibleEffects: object }>['reversibleEffects']>;
export type OutwardEffect = EffectOf<Extract<Listed, { effects: object }>['effects']>;
export type Effect = LocalEffect | OutwardEffect;

type Tagged = z.ZodObject<{ kind: z.ZodLiteral<string> }>;
const schemas = Object.values({ ...LOCAL, ...REMOTE, ...OUTWARD }).map((kind): unknown => kind.schema) as [
  Tagged,
  ...Tagged[],
];
export const Effect = z.discriminatedUnion('kind', schemas) as z.ZodType<unknown> as z.ZodType<Effect>;

export function isOutward(effect: Effect): effect is OutwardEffect {
  return effect.kind in OUTWARD;
}

/** Its `path` is an address, and not a file's. */
export function isAddressed({ kind }: Effect): boolean {
  return kind in OUTWARD || kind in REMOTE;
}

export function kindOf(effect: LocalEffect): EffectKind<Effect>;
export function kindOf(effect: OutwardEffect): OutwardKind<Effect>;
export function kindOf(effect: Effect): Described<Effect>;
export function kindOf(effect: Effect): Described<Effect> {
  return KINDS[effect.kind] as Described<Effect>;
}

export function editableOf(kind: string): Editable<Effect> | undefined {
  return (OUTWARD[kind] as OutwardKind<Effect> | undefined)?.editable;
}

export function destroys(effect: Effect): boolean {
  return kindOf(effect).takes === 'for good';
}

/** Its `path` is an address, so no folder is taken off the front. */
export function describeOutward(effect: Effect): string {
  return kindOf(effect).describe(effect, String);
}
