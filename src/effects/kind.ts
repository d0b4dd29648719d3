import { z } from 'zod';
import type { Blobs } from '../store/blobs.js';
import { compareWith, Fingerprint } from './fingerprint.js';

/** What reading the world back found. Undo compares with it, to spare later edits. */
export const Receipt = z.object({ after: Fingerprint.optional(), commit: z.string().optional() });
export type Receipt = z.infer<typeof Receipt>;

/** What the journal lends to one effect. */
export interface Step {
  /** The same on every try of this step, so that a crash's leftovers can be found by name. */
  tag: string;
  /** Where to store what the effect removes. Absent when `keep_days` is 0. */
  keepAt: string | undefined;
  blobs: Blobs;
}

export interface Item {
  path: string;
  was: { type: string; bytes: number };
}

export interface Scope {
  /** The task draws the line round its files itself, or the person chose this reading. */
  explicit: boolean;
}

/** Everything about one kind of effect. To add a kind, write one of these and list it in registry.ts. */
export interface EffectKind<E> {
  schema: z.ZodType<E>;
  /** For "3 files moved". */
  past(effect: E): string;
  isReversible(effect: E, scope: Scope): boolean;
  /** One line. `show` shortens a path. */
  describe(effect: E, show: (path: string) => string): string;
  diff?(effect: E, show: (path: string) => string, blobs: Blobs): string[];
  /** The files to count it as, if not the one at its path. */
  items?(effect: E): Item[];
  /** The paths that it creates, changes or removes. */
  writes(effect: E): string[];
  /** Paths that the mandate must allow it to change, although it leaves them as they are on disk. */
  covers?(effect: E): string[];
  /** The paths that it only reads. */
  reads?(effect: E): string[];
  /** Throws Skip, with nothing changed, if the world is no longer as planned. */
  apply(effect: E, step: Step): Promise<void>;
  /** After a crash: finishes or rolls back a half-done step. True if the effect has happened. */
  recover(effect: E, step: Step): Promise<boolean>;
  /** Undefined unless the world shows that the effect has happened. */
  readBack(effect: E, step: Step): Receipt | undefined;
  /** Safe to repeat after a crash. Throws Skip rather than touch something that has changed since. */
  undo(effect: E, receipt: Receipt, step: Step): Promise<void>;
}

/** The effect was deliberately not carried out. The message finishes a sentence about the effect's path. */
export class Skip extends Error {}

export function requireUnchanged(path: string, was: Fingerprint): void {
  const state = compareWith(path, was);
  if (state !== 'same') throw new Skip(state === 'gone' ? 'is no longer there' : 'has changed since');
}

/** The fields of an effect that takes one file or folder to another path. */
export const TRANSFER = { path: z.string(), to: z.string(), was: Fingerprint };
export interface Transfer {
  path: string;
  to: string;
  was: Fingerprint;
}
