// A routine's code, wherever it lies.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { shortHashOf } from '../../core/hash.js';
import { Blocked, explainError } from '../../core/refusal.js';
import type { Routine } from '../../core/routine.js';
import { packagePath } from '../../home/package.js';
import { expandTilde, type Home } from '../../home/paths.js';
import { decodeText } from '../../home/text-file.js';
import { readAtMost } from '../../home/typed-text.js';

const LARGEST_CODE_BYTES = 200_000;

/** Throws Blocked if the person's file can't be read. */
export function codeOf(routine: Routine, home: Home): string {
  if (routine.origin === 'claude') return routine.code;
  if (routine.origin === 'watch')
    return readFileSync(packagePath(`src/planners/routine/watches/${routine.name}.js`), 'utf8');
  try {
    return decodeText(readAtMost(resolve(home.dir, expandTilde(routine.file)), LARGEST_CODE_BYTES));
  } catch (error) {
    const fix = 'Put it in place, or correct "routine", which is relative to the home. The task then runs by itself.';
    throw new Blocked(`The routine ${routine.file} can't be read (${explainError(error).replace(/\.$/, '')}).`, fix);
  }
}

/** What messages call it. */
export function nameOfRoutine(routine: Routine): string {
  return routine.origin === 'own' ? routine.file : routine.origin === 'watch' ? 'the watch' : "Claude's routine";
}

/** Also if it is gone. */
export function isEdited(routine: Routine, hash: string, home: Home): boolean {
  try {
    return shortHashOf(codeOf(routine, home)) !== hash;
  } catch {
    return true;
  }
}
