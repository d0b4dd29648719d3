// What queue.yaml, demur.yaml and .env have in common as files that people type, paste and save with any editor.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { type Document, type LineCounter, parseDocument } from 'yaml';
import type { Problem } from '../core/problem.js';
import { formatBytes } from '../core/words.js';
import { isEndless } from './own-files.js';
import { spellingsOf } from './paths.js';

export const FENCE = /^(```|~~~)\s*\w*$/;
export const NOT_UTF8 = 'This line has a character that is not UTF-8. Save the file as UTF-8, and type that again.';
const DEEPEST_NESTING = 20;
export const TOO_DEEP = `This is nested more than ${DEEPEST_NESTING} levels deep, which is the limit.`;

export class TooLarge extends Error {}

/** Throws TooLarge without reading it. */
export function readAtMost(path: string, mostBytes: number): Buffer {
  const stats = statSync(path);
  const { size } = stats;
  if (isEndless(stats)) throw new Error('it is a pipe, socket or device');
  if (size > mostBytes)
    throw new TooLarge(`The file has ${formatBytes(size)}, and the limit is ${formatBytes(mostBytes)}.`);
  return readFileSync(path);
}

/** With both endings there, one file would be passed over in silence. */
export function twinProblems(path: string): Problem[] {
  const [usual = '', other = ''] = spellingsOf(path);
  if (!existsSync(other) || !existsSync(usual)) return [];
  const message = `It is not read, because ${basename(usual)} is there too. Keep one of the two.`;
  return [{ file: basename(other), line: 1, severity: 'error', message }];
}

/** Curly quotes round a whole value become the straight ones that YAML knows. Those within a value stay. */
export function straightenQuotes(line: string): string {
  const quoted =
    /"[^"]*"|(?<=(?:^|[:,[{-])\s{0,8})(?:'[^']*'|[“”„]([^“”„"]*)[”“"]|[‘’‚]([^‘]*?)[’‘])(?=\s{0,80}(?:$|[,:\]}#]))/g;
  return line.replace(quoted, (all, double, single) =>
    (double ?? single) === undefined ? all : JSON.stringify(double ?? single),
  );
}

/** The index of the first line that nests too deep, or -1. It is found before parsing, which would run out of stack. */
export function tooDeepAt(lines: readonly string[]): number {
  let depth = 0;
  return lines.findIndex((line) => {
    if (/^(\s*[-?]\s){21}|^ {200}\S/.test(line)) return true;
    return [...line.matchAll(/[[\]{}]/g)].some(([mark]) => {
      depth = Math.max(0, depth + ('[{'.includes(mark) ? 1 : -1));
      return depth > DEEPEST_NESTING;
    });
  });
}

/** A key as it is spelled among `known`, whatever its capitals, spaces or dashes. */
export function usualKey(key: string, known: readonly string[]): string {
  const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return known.includes(key) ? key : (known.find((name) => fold(name) === fold(key)) ?? key);
}

/** Above a file's content, such words may be meant to hold it back, and are never passed over as a title. */
export function soundsLikeCaution(line: string): boolean {
  return /\b(not|don['’]?t|never|always|only|ask|hold|paused?|later|wait|skip|done|rev[ie]{2}w|protect)\b/i.test(line);
}

/** Every value as text. Undefined if it nests so deep that the parser runs out of stack. */
export function parseYamlText(text: string, lineCounter?: LineCounter): Document.Parsed | undefined {
  try {
    // "silent" would also pass over a second document.
    return parseDocument(text, { schema: 'failsafe', prettyErrors: false, logLevel: 'error', lineCounter });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
