import * as z from 'zod';

/** Something that was read to make a plan: how to read it again, and what it said. */
export const Premise = z.object({
  tool: z.string(),
  input: z.unknown(),
  /** Such as "read invoices.csv". */
  source: z.string(),
  /** Of what it said, which is kept under this hash unless it is long. */
  hash: z.string(),
  atMs: z.number(),
  /** Of what it will say once the plan's own changes to files have been made. */
  after: z.string().optional(),
  /** The model did not ask for it, so only its gist must hold. */
  byGist: z.literal(true).optional(),
  /** What the plan's claims quote from it. */
  quotes: z.array(z.string()).optional(),
});
export type Premise = z.infer<typeof Premise>;

/** A premise that says something else now. `now` is the same read, as it stands. */
export interface Change {
  was: Premise;
  now: Premise;
}

/** "invoices.csv", for "read invoices.csv". */
export function plainSource(source: string): string {
  return source
    .replace(/^(read|inspect|GET) /, '')
    .replace(/^list \.$/, "the folder's list of files")
    .replace(/^list /, 'the list of files in ');
}
