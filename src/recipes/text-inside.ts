// Looks for text inside PDFs and text files.
import { readFile } from 'node:fs/promises';
import type { Selector } from '../core/recipe.js';
import { formatBytes, plainName } from '../core/words.js';
import { decodeText } from '../home/text-file.js';
import { textOfPdf } from '../tools/parse-apart.js';
import { isOfKind } from './kinds.js';

const MOST_BYTES = 50_000_000;
const MOST_PAGES = 500;
const NO_TEXT = 'no text that can be read';

/** Whether a file meets a condition, or why that can't be told. */
export type Finding = boolean | { unknown: string };

export async function findText(path: string, bytes: number, wanted: NonNullable<Selector['text']>): Promise<Finding> {
  if (bytes > MOST_BYTES) return { unknown: `over ${formatBytes(MOST_BYTES)}, so not searched` };
  const read = await (isOfKind(path, 'PDFs') ? pdfText : plainText)(await readFile(path));
  if (!read) return { unknown: NO_TEXT };
  const choices = wanted.anyOf.map((text) => folded(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const pattern = wanted.wholeWords ? `(?<![\\p{L}\\p{N}])(?:${choices})(?![\\p{L}\\p{N}])` : choices;
  return new RegExp(pattern, 'u').test(folded(read.text)) || (!read.isWhole && { unknown: 'text read only in part' });
}

interface Read {
  text: string;
  isWhole: boolean;
}

/** A page with no text may be a scan of some. */
async function pdfText(content: Buffer): Promise<Read | undefined> {
  const pdf = await textOfPdf(content, MOST_PAGES);
  const pages = pdf?.pages.filter((page) => page.trim() !== '') ?? [];
  return pages.length > 0 ? { text: pages.join('\n'), isWhole: pages.length === pdf?.pageCount } : undefined;
}

function plainText(content: Buffer): Read | undefined {
  const text = decodeText(content);
  return text.includes('\0') ? undefined : { text, isWhole: !text.includes('\ufffd') };
}

/** Capitals, ligatures and line breaks don't count. */
function folded(text: string): string {
  return plainName(text.normalize('NFKC')).toLowerCase().replace(/\s+/g, ' ').trim();
}
