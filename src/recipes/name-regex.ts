// Regular expressions on names. RE2 never backtracks, so no pattern can stall a walk.
import { createRequire } from 'node:module';
import type { RE2JS } from 're2js';
import { Blocked, errorWords } from '../core/refusal.js';
import { plainName } from '../core/words.js';

const LONGEST = 300;
/** Matching a name takes time in proportion to this, and a count such as {1000} multiplies it. */
const MOST_INSTRUCTIONS = 1000;

/** Why the pattern can't be used, if it can't. */
export function regexProblem(source: string): string | undefined {
  try {
    return source.length > LONGEST || compile(source).programSize() > MOST_INSTRUCTIONS ? 'it is too large' : undefined;
  } catch (error) {
    return errorWords(error);
  }
}

/** Throws Blocked for a pattern that can't be used. */
export function regexMatcher(source: string): (name: string) => boolean {
  const problem = regexProblem(source);
  if (problem)
    throw new Blocked(`The regular expression can't be used: ${problem}.`, 'Write a simpler one in the task.');
  const regex = compile(source);
  return (name) => regex.test(plainName(name));
}

function compile(source: string): RE2JS {
  // Loaded on first use, since few tasks have a pattern.
  const library: typeof import('re2js') = createRequire(import.meta.url)('re2js');
  return library.RE2JS.compile(plainName(source));
}
