import * as z from 'zod';
import { printable } from '../core/words.js';

export const Message = z.object({
  /** One line, which starts with demur's own words. */
  subject: z.string(),
  text: z.string(),
  /** For mail, which has room for more than `text`. */
  long: z.object({ text: z.string(), html: z.string() }).optional(),
  /** It goes during quiet hours too. */
  urgent: z.boolean(),
  /** It should make the phone ring. By default, if it is urgent. */
  isPressing: z.boolean().optional(),
  /** It is about this one entry, and gets its buttons where the channel has any. */
  entryId: z.number().optional(),
  /** It gets a button that undoes this run. */
  undoes: z.number().optional(),
});
export type Message = z.infer<typeof Message>;

/** Each line stays one line, whatever it quotes. */
export function textOf(lines: readonly string[]): string {
  return lines.map(printable).join('\n').trim();
}

/** At most `mostBytes` of UTF-8, ending at a line. */
export function shortened(text: string, mostBytes: number): string {
  if (Buffer.byteLength(text) <= mostBytes) return text;
  const start = Buffer.from(text)
    .subarray(0, mostBytes - 50)
    .toString();
  return `${start.slice(0, start.includes('\n') ? start.lastIndexOf('\n') : -1)}\n... Type "demur" for the rest.`;
}

/** For receivers that would read <...> as a link, a mention or a tag. */
export function withoutMarkup(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

const LONGEST_SUBJECT = 120;

export function subjectOf(words: string): string {
  const letters = [...printable(words.replace(/\s+/g, ' ').trim())];
  return `demur: ${letters.length > LONGEST_SUBJECT ? `${letters.slice(0, LONGEST_SUBJECT - 3).join('')}...` : letters.join('')}`;
}
