import type { Assessment } from '../../core/assessment.js';
import { choresOf } from '../../core/recipe.js';
import { namesFolder, scopeOf } from '../../recipes/places.js';
import type { Declined, Wording } from '../planner.js';
import { explainStop } from './decline.js';
import { withLongNames } from './long-names.js';
import { assess } from './readings.js';
import { applyRules } from './ruled.js';
import { parseTokens } from './sentence.js';
import { assessSeveral } from './several.js';
import { tokenise } from './tokens.js';

const LONGEST_SENTENCE = 600;

export function assessChore({ task, answers, mandate, context, isLastResort }: Wording): Assessment | Declined {
  if (task.ticket || task.doneWhen || task.guide.length > 0) {
    return { declined: 'it takes no ticket, guide or done_when' };
  }
  if (mandate.folders.length === 0) return { declined: 'it has no folder' };
  const isFolder = (name: string): boolean => namesFolder(name, mandate);
  const read = (more: string[]): Assessment | Declined => {
    const added = [...answers.map(({ text }) => text), ...more];
    const result = understand([task.text, ...added].join(' , '), isFolder, task.inLine?.schedule.text);
    // To "Delete old logs", the answer "delete a.log" narrows the chore. It does not ask for a second one.
    return added.length > 0 && countChores(result) > Math.max(1, countChores(understand(task.text, isFolder)))
      ? { declined: 'your answer is a chore of its own' }
      : result;
  };
  const whole = read([]);
  if (!('declined' in whole)) return applyRules(whole, context.rulesIn(scopeOf(whole.readings[0], mandate)), read);
  const last = answers.at(-1)?.text;
  if (last === undefined || !isLastResort) return whole;
  // An answer may add to the task ("older than 60 days"), or, with no Claude to weigh it, take the task's place.
  const restated = understand(last, isFolder);
  if ('declined' in restated) return whole;
  return {
    ...restated,
    missingIntent: 'Your answer is read as replacing the whole task, with any limits that it had.',
  };
}

function countChores(result: Assessment | Declined): number {
  const recipe = 'readings' in result ? result.readings[0]?.recipe : undefined;
  return recipe ? choresOf(recipe).length : 0;
}

export function understand(
  sentence: string,
  isFolder: (name: string) => boolean,
  schedule?: string,
): Assessment | Declined {
  if (sentence.length > LONGEST_SENTENCE) return { declined: `it reads at most ${LONGEST_SENTENCE} characters` };
  const text = withLongNames(tokenise(sentence), isFolder);
  const result = readTokens(text, isFolder);
  if (typeof result === 'object') return result;
  if (typeof result === 'string') return { declined: result };
  // Looking for a line that works takes many more readings, so it waits until someone asks why.
  return {
    get declined() {
      const tryOut = (line: string): Assessment | undefined => {
        const read = readTokens(line, isFolder);
        return typeof read === 'object' ? read : undefined;
      };
      return explainStop(text, result, tryOut, schedule);
    },
  };
}

/** A string says why it is declined, and a number where the reading stopped. */
function readTokens(text: string, isFolder: (name: string) => boolean): Assessment | string | number {
  const parsed = parseTokens(text, isFolder);
  return 'draft' in parsed ? assess(parsed.draft) : (assessSeveral(text, isFolder) ?? parsed.stoppedAt);
}
