import * as z from 'zod';
import { isTemplate, TEMPLATE_HELP } from './template.js';
import { Day, Span } from './time.js';

export const Kind = z.enum([
  'screenshots',
  'photos',
  'images',
  'videos',
  'audio',
  'PDFs',
  'documents',
  'spreadsheets',
  'presentations',
  'archives',
  'installers',
]);
export type Kind = z.infer<typeof Kind>;

/** Passes a name that fits any one of its parts. `anyCase` is for the globs; the others never mind capitals. */
export const NameTest = z.object({
  kinds: z.array(Kind).default([]),
  /** Without the dot. */
  extensions: z.array(z.string().min(1)).default([]),
  globs: z.array(z.string().min(1)).default([]),
  anyCase: z.boolean().default(false),
});
export type NameTest = z.infer<typeof NameTest>;

const SizeBound = z.object({ bytes: z.number().nonnegative(), inclusive: z.boolean() });

/** Conditions on one of a file's dates. */
export const When = z.object({
  olderThan: Span.optional(),
  newerThan: Span.optional(),
  /** On this day or later. */
  since: Day.optional(),
  before: Day.optional(),
  /** In the calendar day, week, month or year that lies `back` before the current one; with `edge`, before or since its start. */
  period: z
    .object({
      unit: z.enum(['day', 'week', 'month', 'year']),
      back: z.int().min(0),
      edge: z.enum(['before', 'since']).optional(),
    })
    .optional(),
});
export type When = z.infer<typeof When>;

/** The files at one end of an order. */
export const Extreme = z.object({ end: z.enum(['newest', 'oldest', 'largest', 'smallest']), count: z.int().min(1) });
export type Extreme = z.infer<typeof Extreme>;

/** Which files a recipe is about. Every part that is present must hold. */
export const Selector = z.object({
  /** As written; found inside the mandate when the plan is made. Absent: every granted folder. */
  folder: z.string().optional(),
  what: z.enum(['files', 'folders', 'both']),
  /** 1 is directly inside the folder. */
  minDepth: z.int().min(1).optional(),
  maxDepth: z.int().min(1).optional(),
  /** Whether names that start with a dot are selected and entered. */
  hidden: z.boolean(),
  names: z.array(NameTest),
  /** Files that pass are left alone, and so is everything in a folder that passes. */
  except: NameTest.optional(),
  exceptFolders: z.array(z.string()).optional(),
  /** These go by the time of last modification. */
  ...When.shape,
  largerThan: SizeBound.optional(),
  smallerThan: SizeBound.optional(),
  /** `nested` also takes folders that hold nothing but empty folders. */
  empty: z.enum(['now', 'nested']).optional(),
  /** Only the surplus copies of files with the same bytes. */
  duplicates: z.boolean().optional(),
  /** Which of the duplicates stays. */
  keepCopy: z.enum(['newest', 'oldest', 'shortest name']).optional(),
  keepCopyIn: z.string().min(1).optional(),
  /** Conditions on another date than that of the last modification. */
  dated: z.object({ by: z.enum(['taken', 'added', 'created']), ...When.shape }).optional(),
  /** In RE2's syntax. It may match anywhere in the name. */
  nameRegex: z.string().min(1).optional(),
  /** Inside a PDF or a text file, in any capitals. */
  text: z.object({ anyOf: z.array(z.string().regex(/\S/)).min(1), wholeWords: z.boolean().optional() }).optional(),
  /** These three choose among the files that meet every other condition, in this order. */
  allBut: Extreme.extend({ perFolder: z.boolean().optional() }).optional(),
  only: Extreme.optional(),
  /** Oldest first, until what is left of the selection, or of its whole folder, is no larger. */
  downTo: z.object({ bytes: z.number().nonnegative(), of: z.enum(['selection', 'folder']) }).optional(),
});
export type Selector = z.infer<typeof Selector>;

const NamePart = z.string().regex(/^[^/\0]*$/);

export const Renaming = z.discriminatedUnion('change', [
  z.object({ change: z.enum(['name', 'extension']), to: NamePart }),
  z.object({ change: z.enum(['prefix', 'suffix']), text: NamePart }),
  z.object({ change: z.literal('replace'), text: NamePart.min(1), to: NamePart }),
  z.object({ change: z.literal('template'), to: NamePart.refine(isTemplate, TEMPLATE_HELP) }),
  z.object({ change: z.enum(['lowercase', 'uppercase']) }),
]);
export type Renaming = z.infer<typeof Renaming>;

/** What becomes of each original once its step has worked. Absent: it stays. */
const Originals = z.enum(['delete', 'trash']).optional();

export const Action = z.discriminatedUnion('verb', [
  z.object({ verb: z.enum(['move', 'copy']), to: z.string() }),
  z.object({ verb: z.literal('archive'), to: z.string().optional() }),
  z.object({
    verb: z.literal('sort'),
    by: z.enum(['type', 'extension', 'day', 'month', 'year', 'year/month']),
    /** Absent: the date modified. */
    date: z.enum(['taken', 'created', 'added']).optional(),
  }),
  z.object({ verb: z.literal('rename'), renaming: Renaming }),
  /**
   * Each archive becomes a folder of its name, or each folder or file becomes a zip: beside it, or in `to`. For a pack,
   * a `to` that ends in .zip is the zip's own path.
   */
  z.object({ verb: z.enum(['extract', 'pack']), to: z.string().optional(), originals: Originals }),
  z.object({ verb: z.enum(['flatten', 'compress', 'trash', 'delete', 'list', 'count']) }),
]);
export type Action = z.infer<typeof Action>;

const Chore = z.object({
  action: Action,
  select: Selector,
  /** Afterwards, remove the folders that the chore emptied, or the selector's own folder. */
  thenRemove: z.enum(['emptied', 'source']).optional(),
  /** A file whose new name is taken gets a numbered one. */
  keepBoth: z.boolean().optional(),
  /** Or it stays where it is, or it replaces the other file: always, or if it is newer. Absent: the clash is reported. */
  onClash: z.enum(['skip', 'replace', 'replace older']).optional(),
});
export type Chore = z.infer<typeof Chore>;

/** A file chore as data, with any that follow it in the same line. Code turns it into a plan, with no model. */
export const Recipe = Chore.extend({
  // The pipe keeps a second copy of the whole schema out of every request to the model.
  also: z.array(z.unknown().pipe(Chore)).optional().describe('Further recipes, without an `also` of their own'),
});
export type Recipe = z.infer<typeof Recipe>;

export function choresOf({ also = [], ...first }: Recipe): Chore[] {
  return [first, ...also];
}

/** The verb whose rules say what an action may select: to trash is to delete, and to pack is to copy. */
export function plainVerbOf(action: Action): Action['verb'] {
  if (action.verb === 'extract' || action.verb === 'pack') return action.originals ? 'delete' : 'copy';
  return action.verb === 'trash' ? 'delete' : action.verb;
}
