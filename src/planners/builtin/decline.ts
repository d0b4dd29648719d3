// Says which word stopped a sentence, and finds the nearest sentence that works. That one is only ever shown.
import { distance } from 'fastest-levenshtein';
import type { Assessment } from '../../core/assessment.js';
import { type Chore, choresOf, plainVerbOf } from '../../core/recipe.js';
import { knownWords } from './pattern.js';
import { quotedToken, readable } from './tokens.js';

const QUOTED_LENGTH = 60;
const MOST_WORDS = 40;
/** Without one of these, what is left says the opposite. */
const NEGATION = /^(don't|dont|do|never|not|no|stop|avoid|keep|without|except|but|unless)$/i;

/** `at` is where in the tokens reading stopped. */
export function explainStop(text: string, at: number, read: (text: string) => Assessment | undefined): string {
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
    // People paste it. So a line that deletes must keep every word that we know, and still say which files.
    const isWiderDelete = ({ action, select, onClash }: Chore): boolean =>
      (plainVerbOf(action) === 'delete' || Boolean(onClash?.startsWith('replace'))) &&
      dropped.length > 0 &&
      (select.names.length === 0 || !dropped.every(isUnknown));
    return recipe && !choresOf(recipe).some(isWiderDelete) ? readable(line) : undefined;
  };
  const stoppedBy = (index: number): string => {
    const [word, rest] = [shown(words.slice(index, index + 1)), shown(words.slice(start))];
    return `it does not understand "${word}"${word === rest ? '' : ` in "${rest}"`}`;
  };

  for (const index of unknown) {
    const word = words[index]?.toLowerCase() ?? '';
    const near = [...known].filter((each) => each[0] === word[0] && distance(word, each) <= (word.length > 4 ? 2 : 1));
    for (const spelling of near.sort((a, b) => distance(word, a) - distance(word, b)).slice(0, 4)) {
      const line = tryOut(words.with(index, spelling));
      if (line) return `${stoppedBy(index)}; the nearest line that works is "${line}"`;
    }
  }
  // A name with a space in it works in quotes.
  if (start > 1 && words.slice(start - 1).every((word) => /^[\p{Lu}\d]/u.test(word))) {
    const line = tryOut([...words.slice(0, start - 1), quotedToken(words.slice(start - 1).join(' '))]);
    if (line) return `${stoppedBy(start)}; the nearest line that works is "${line}"`;
  }
  // The fewest words that can be left out, from where it stopped.
  for (let length = 1; length <= Math.min(words.length, MOST_WORDS) - start; length++) {
    for (const from of new Set([...unknown.slice(0, 3), start])) {
      const dropped = words.slice(from, from + length);
      const isReversed = dropped.some((word) => NEGATION.test(word));
      const line = isReversed ? undefined : tryOut(words.toSpliced(from, length), dropped);
      const culprit = unknown.find((index) => index >= from && index < from + length) ?? from;
      if (line)
        return `${stoppedBy(culprit)}; the nearest line that works is "${line}", which leaves out "${shown(dropped)}"`;
    }
  }
  const leadsIn = /^(to|into|in|from|the)$/i.test(words[start] ?? '') && start + 1 < words.length;
  return stoppedBy(unknown[0] ?? (leadsIn ? start + 1 : start));
}

function shown(words: readonly string[]): string {
  const text = readable(words.join(' '));
  return text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}...` : text;
}
