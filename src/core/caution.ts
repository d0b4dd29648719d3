import * as z from 'zod';

/** What a plan may do that undo can't make good, or that breaks something meanwhile. Each finishes "even where it". */
export const Harm = z.enum([
  'breaks a link',
  'parts companions',
  'takes what a program knows by its place',
  'splits hard links',
  'drops extended attributes',
]);
export type Harm = z.infer<typeof Harm>;

/** A plan with any waits for a yes. */
export const Caution = z.object({ harm: Harm, sentence: z.string() });
export type Caution = z.infer<typeof Caution>;
