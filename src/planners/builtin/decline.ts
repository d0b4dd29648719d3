// Says which word stopped a sentence, and finds the nearest sentence that works. That one is only ever shown.
import { distance } from 'fastest-levenshtein';
import type { Assessment } from '../../core/assessment.js';
import { type Chore, choresOf } from '../../core/recipe.js';
import { onlyAsks } from '../../recipes/walk.js';
import { knownWords } from './pattern.js';
import { quotedToken, readable } from './tokens.js';

const QUOTED_LENGTH = 60;
const MOST_WORDS = 40;
/** A condition follows these, so they are no part of a name. */
const LIMITS = /^(not|no|keep|without|except|besides|minus|but|unless|if|since|before|after|last|and)$/i;
/** The only words that a line which changes files may lose. Any other could be a condition. */
const MANNER = /^(quickly|quietly|silently|safely|carefully|neatly|nicely|simply|immediately|promptly|swiftly|asap)$/;
/** As a word's spelling, one of these would take every file. */
const WIDENS = /^(all|an?|any|each|every|the|my)$/;

/** `at` is where in the tokens reading stopped. `schedule` was in the line too, and so belongs in a suggestion. */
export function explainStop(
  text: string,
  at: number,
  read: (text: string) => Assessment | undefined,
  schedule?: string,
): string {
  const words = text.split(' ').slice(0, -1);
  const known = knownWords();
  const isUnknown = (word: string): boolean => /^\p{L}+$/u.test(word) && !known.has(word.toLowerCase());
  const stop = Math.min(text.slice(0, at).split(' ').length - 1, words.length - 1);
  const start = words[stop] === ',' ? stop + 1 : stop;
  const unknown = words.flatMap((word, index) => (index >= start && isUnknown(word) ? index : []));
  const tryOut = (tokens: string[], dropped: string[] = []): string | undefined => {
    const line = tokens
      .map((token) => `${token} `)
      .join('')
      .replace(/(, )+$/, '');
    const recipe = words.length <= MOST_WORDS ? read(line)?.readings[0]?.recipe : undefined;
    // People paste it. So a line that changes files must still say which.
    const mayTakeMore = ({ action, select }: Chore): boolean =>
      !onlyAsks(action.verb) && dropped.some((word) => select.names.length === 0 || !MANNER.test(word));
    return recipe && !choresOf(recipe).some(mayTakeMore)
      ? readable(line) + (schedule ? `, ${schedule}` : '')
      : undefined;
  };
  const stoppedBy = (index: number): string => {
    const [word, rest] = [shown(words.slice(index, index + 1)), shown(words.slice(start))];
    return `it does not understand "${word}"${word === rest ? '' : ` in "${rest}"`}`;
  };

  for (const index of unknown) {
    const word = words[index]?.toLowerCase() ?? '';
    const near = [...known].filter((each) => !WIDENS.test(each) && isSlipFor(word, each));
    for (const spelling of near.sort((a, b) => distance(word, a) - distance(word, b)).slice(0, 4)) {
      const line = tryOut(words.with(index, spelling));
      if (line) return `${stoppedBy(index)}; the nearest line that works is "${line}"`;
    }
  }
  // A name with a space in it works in quotes.
  const to = words.findLastIndex((word, index) => index <= start && /^(to|into)$/.test(word));
  for (const from of [to + 1, start - 1].filter((index) => index > 0)) {
    const name = words.slice(from);
    const isName = name.every((word) => /^[\p{Lu}\d]/u.test(word)) || /^([\p{L}\d]+ )+\S+\.\w+$/u.test(name.join(' '));
    const line =
      isName &&
      name.length > 1 &&
      !name.slice(1).some((word) => LIMITS.test(word)) &&
      tryOut([...words.slice(0, from), quotedToken(name.join(' '))]);
    if (line) return `${stoppedBy(Math.max(start, from))}; the nearest line that works is "${line}"`;
  }
  // A subject, as in "invoices" or "the tax PDFs", may be in the files' names.
  for (const index of to < 0 && !/names? /i.test(text) ? unknown.slice(0, 1) : []) {
    const [word = '', noun = ''] = words.slice(index);
    const line =
      (/^[a-z]{4,}(?<![sxi]e|s)s$/.test(word) && tryOut(words.with(index, `*${word.slice(0, -1)}*`))) ||
      tryOut(words.toSpliced(index, 2, noun, 'with', quotedToken(word), 'in', 'the', 'name'));
    if (line) return `${stoppedBy(index)}; the nearest line that works is "${line}"`;
  }
  // The fewest words that can be left out. One that we know may be a condition, and one with a capital a name.
  for (let length = 1; length <= Math.min(words.length, MOST_WORDS) - start; length++) {
    for (const from of new Set([...unknown.slice(0, 3), start])) {
      const dropped = words.slice(from, from + length);
      const mayGo = dropped.every((word) => isUnknown(word) && /^\p{Ll}/u.test(word));
      const line = mayGo && tryOut(words.toSpliced(from, length), dropped);
      if (line)
        return `${stoppedBy(from)}; the nearest line that works is "${line}", which leaves out "${shown(dropped)}"`;
    }
  }
  const leadsIn = /^(to|into|in|from|the)$/i.test(words[start] ?? '') && start + 1 < words.length;
  return stoppedBy(unknown[0] ?? (leadsIn ? start + 1 : start));
}

/** A loose likeness would turn "recover" into "remove". */
function isSlipFor(typed: string, word: string): boolean {
  const sorted = (text: string): string => [...text].sort().join('');
  const mostEdits = sorted(typed) === sorted(word) || typed.length > 7 ? 2 : Number(word.length > 3);
  return typed[0] === word[0] && distance(typed, word) <= mostEdits;
}

function shown(words: readonly string[]): string {
  const text = readable(words.join(' '));
  return text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}...` : text;
}
