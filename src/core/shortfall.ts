import * as z from 'zod';

/** Something that a task asks for and a run can't do. */
export const Shortfall = z.object({
  sentence: z.string(),
  /** Where the cause has a remedy of its own. */
  cause: z.enum(['in use', 'clash', 'never settles']).optional(),
  /** Tells the file from a later one of the same name. */
  file: z.string().optional(),
});
export type Shortfall = z.infer<typeof Shortfall>;

/** Why one file can't go. `why` finishes a sentence about its path. */
export interface Obstacle {
  why: string;
  cause?: Shortfall['cause'];
}
