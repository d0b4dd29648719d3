import type { Assessment } from '../../core/assessment.js';
import { namesFolder, scopeOf } from '../../recipes/places.js';
import type { Declined, Wording } from '../planner.js';
import { assess } from './readings.js';
import { applyRules } from './ruled.js';
import { parseSentence } from './sentence.js';

const QUOTED_LENGTH = 60;

export function assessChore({ task, answers, mandate, context, isLastResort }: Wording): Assessment | Declined {
  if (task.ticket || task.doneWhen || task.guide.length > 0) {
    return { declined: 'it takes no ticket, guide or done_when' };
  }
  if (mandate.folders.length === 0) return { declined: 'it has no folder' };
  const isFolder = (name: string): boolean => namesFolder(name, mandate);
  const read = (more: string[]): Assessment | Declined =>
    understand([...[task, ...answers].map(({ text }) => text), ...more].join(' , '), isFolder);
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

export function understand(sentence: string, isFolder: (name: string) => boolean): Assessment | Declined {
  const parsed = parseSentence(sentence, isFolder);
  if ('stoppedAt' in parsed) {
    const rest = parsed.stoppedAt.replace(/^, /, '');
    return {
      declined: `it does not understand "${rest.length > QUOTED_LENGTH ? `${rest.slice(0, QUOTED_LENGTH)}...` : rest}"`,
    };
  }
  const assessment = assess(parsed.draft);
  return typeof assessment === 'string' ? { declined: assessment } : assessment;
}
