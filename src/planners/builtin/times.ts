// Clauses about age and date. All go by the time of last modification; "accessed" and "created" are not read.
import type { Selector } from '../../core/recipe.js';
import { describeSpan, type Span } from '../../core/time.js';
import { type Draft, narrow } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { daysOf, spanOf } from './quantities.js';
import { selecting } from './vague.js';

const MODIFIED = '[last] (modified|changed|edited|updated|touched)';
const NOT_MODIFIED = `((not|haven't|hasn't|weren't) [been] ${MODIFIED}|unmodified|unchanged|untouched)`;
const MORE = '(more (than|then)|over|at least)';
const LAST = '[the] (last|past|previous)';

const aged = (words: string, bound: 'olderThan' | 'newerThan'): Phrase<Draft> =>
  phrase(words, (draft, span) => spanOf(span) !== undefined && narrow(draft, { [bound]: spanOf(span) }));

type Days = NonNullable<ReturnType<typeof daysOf>>;
const dated = (words: string, range: (first: Days, second: Days) => Draft['select']): Phrase<Draft> =>
  phrase(words, (draft, one, other = one) => {
    const [first, second] = [daysOf(one), daysOf(other)];
    return first !== undefined && second !== undefined && narrow(draft, range(first, second));
  });

const PERIODS: [string, NonNullable<Selector['period']>][] = [
  ['today', { unit: 'day', back: 0 }],
  ['yesterday', { unit: 'day', back: 1 }],
  ['this month', { unit: 'month', back: 0 }],
  ['last month', { unit: 'month', back: 1 }],
  ['this year', { unit: 'year', back: 0 }],
  ['last year', { unit: 'year', back: 1 }],
];

export const TIME_CLAUSES: Phrase<Draft>[] = [
  aged('older (than|then) <span> [old]', 'olderThan'),
  aged(`(${MORE} <span> old|over <span>|<span> (old or|or) older)`, 'olderThan'),
  aged(`(${MODIFIED}|from) ${MORE} <span> ago`, 'olderThan'),
  aged(`${NOT_MODIFIED} (in|for|within|during) [${LAST}|${MORE}] <span>`, 'olderThan'),
  aged('((newer|younger) (than|then)|(not|no) older than) <span>', 'newerThan'),
  aged('(less than|under) <span> old', 'newerThan'),
  aged(`${MODIFIED} (less than <span> ago|(in|within|during) [${LAST}] <span>)`, 'newerThan'),
  aged('from the (last|past) <span>', 'newerThan'),
  phrase(`(${MODIFIED} <span> ago|<span> old)`, (draft, span) => thatOld(draft, spanOf(span))),
  // An answer to "how old?" may be just "60 days".
  phrase(
    '<span>',
    (draft, span) =>
      /^\d/.test(span) &&
      draft.vague.has('old') &&
      spanOf(span) !== undefined &&
      narrow(draft, { olderThan: spanOf(span) }),
  ),

  dated(`([${MODIFIED}|dated|from] before|older than|${NOT_MODIFIED} since) <date>`, ({ since }) => ({
    before: since,
  })),
  dated(`([${MODIFIED}|dated|from] after|newer than) <date>`, ({ before }) => ({ since: before })),
  dated(`[${MODIFIED}] since <date>`, ({ since }) => ({ since })),
  dated(`(${MODIFIED}|dated) (in|on|during) <date>`, (days) => days),
  dated(`[${MODIFIED}|dated] between <date> and <date>`, ({ since }, { before }) => ({ since, before })),
  // With a folder called 2025 here, "from 2025" could be either, and neither this nor the place clause takes it.
  phrase(
    '(from|dated) <date>',
    (draft, date) => !draft.isFolder(date) && daysOf(date) !== undefined && narrow(draft, { ...daysOf(date) }),
  ),
  ...PERIODS.map(([words, period]) =>
    phrase<Draft>(`(${MODIFIED}|from) ${words}`, (draft) => narrow(draft, { period })),
  ),
];

/** "7 days old" is that one day to `find`, and that day or earlier to most people. */
function thatOld(draft: Draft, span: Span | undefined): boolean {
  if (!span || draft.select.newerThan || !narrow(draft, { olderThan: span })) return false;
  draft.axes.push({
    term: 'ago',
    question: `"${describeSpan(span)}" may be exact or a minimum`,
    choices: [
      selecting('exact', 0, { newerThan: { ...span, amount: span.amount + 1 } }),
      selecting('a minimum', 1, {}),
    ],
  });
  return true;
}
