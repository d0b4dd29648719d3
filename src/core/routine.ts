import * as z from 'zod';

/** A small program that does one recurring task. */
export const Routine = z.discriminatedUnion('origin', [
  /** The person's own. It is read from its file at every run. */
  z.object({ origin: z.literal('own'), file: z.string() }),
  /** One that comes with demur, and what the task's words say of it. */
  z.object({ origin: z.literal('watch'), name: z.string(), settings: z.record(z.string(), z.unknown()) }),
  /** `definitions` are what Claude assumed, such as what counts as churn. */
  z.object({ origin: z.literal('claude'), code: z.string(), definitions: z.array(z.string()), isWatch: z.boolean() }),
]);
export type Routine = z.infer<typeof Routine>;

/** How far each source of "new since the last run" has been read. */
export const Cursors = z.record(z.string(), z.unknown());
export type Cursors = z.infer<typeof Cursors>;

/** What a task carries from one run to the next. It is saved only with a run that has worked. */
export const TaskMemory = z.object({
  routine: z
    .object({
      origin: z.enum(['own', 'watch', 'claude']),
      /** The code that it was saved by. */
      code: z.string(),
      /** `demur.memory`, as JSON. */
      json: z.string(),
      /** When that last changed. */
      sinceMs: z.number().optional(),
    })
    .optional(),
  cursors: Cursors.optional(),
  /** The rest is for runs that Claude does. */
  lastReport: z.object({ atMs: z.number(), lines: z.array(z.string()) }).optional(),
  assumptions: z.array(z.string()).optional(),
  note: z.string().optional(),
});
export type TaskMemory = z.infer<typeof TaskMemory>;

/** What a run has to tell, besides any claims. */
export const News = z.object({ lines: z.array(z.string()), urgent: z.boolean().optional() });
export type News = z.infer<typeof News>;

/** How to make a routine's plan again. */
export const Remaking = z.object({
  /** The memory and the time that it was made with. */
  json: z.string(),
  atMs: z.number(),
  cursors: Cursors.optional(),
  /** A hash of the code that made it. */
  code: z.string(),
  /** Hashes of steps that were sent or struck out before this part of the plan, and must not come back. */
  settled: z.array(z.string()),
});
export type Remaking = z.infer<typeof Remaking>;
