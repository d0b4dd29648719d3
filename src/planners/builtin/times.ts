// Clauses about age and date. They go by the last modification unless they name another event. When a file was last
// opened is not read, since disks don't keep it reliably.
import type { Selector, When } from '../../core/recipe.js';
import { describeSpan, type Span } from '../../core/time.js';
import { hasTimeCriteria } from '../../recipes/criteria.js';
import { type Draft, hasException, isAbout, narrow, once } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { daysOf, spanOf } from './quantities.js';
import { FOLDER } from './subjects.js';
import { textOf } from './tokens.js';
import { CREATED, selecting } from './vague.js';

const WE = "[i|we|i've|we've|i have|we have]";
const CHANGED = '(modified|changed|edited|updated|touched|saved|written [to]|worked on)';
const MODIFIED = `${WE} [last] ${CHANGED}`;
const NOT = "(not|haven't|havent|hasn't|hasnt|weren't|wasn't|hadn't)";
const NOT_MODIFIED = `((${WE} ${NOT} [been]|(nobody|no one) [has]) ${CHANGED}|[left|sitting|lying|gone] (unmodified|unchanged|untouched|unedited|idle|inactive|dormant|stale)|(with no|without [any]) (changes|edits|modifications|updates|activity))`;
const MORE = '((more|longer) (than|then)|over|at least|upwards of|›)';
const LAST = '[the] (last|past|previous)';
const AGO = '(ago|back)';
const BEFORE = '(before|prior to|earlier than)';
const THEY_ARE = "(once|when|after) (they are|they're|theyre|it is|it's|they get|they turn)";

const PERIODS: [string, NonNullable<When['period']>][] = [
  ['today', { unit: 'day', back: 0 }],
  ['yesterday', { unit: 'day', back: 1 }],
  ['this week', { unit: 'week', back: 0 }],
  ['last week', { unit: 'week', back: 1 }],
  ['this month', { unit: 'month', back: 0 }],
  ['last month', { unit: 'month', back: 1 }],
  ['this year', { unit: 'year', back: 0 }],
  ['last year', { unit: 'year', back: 1 }],
];

/** Puts a condition on one of a file's dates. */
type Setter = (draft: Draft, when: When) => boolean;

const byChange: Setter = (draft, when) => !draft.axes.includes(CREATED) && narrow(draft, when);

const by =
  (event: NonNullable<Selector['dated']>['by']): Setter =>
  (draft, when) => {
    const dated = { by: event, ...draft.select.dated };
    if (dated.by !== event || hasException(draft) || !once(dated, when)) return false;
    // One reading of "created" is the last change, which the sentence then can't also speak of.
    if (event === 'created' && hasTimeCriteria(draft.select)) return false;
    if (event === 'created' && !draft.select.dated) draft.axes.push(CREATED);
    draft.select.dated = dated;
    return true;
  };

/** In "taken after 2019 and before 2022", the second half is about the same date. So it is after "by date taken". */
const bySame: Setter = (draft, when) => {
  const event = draft.select.dated?.by ?? draft.sortDate;
  return (event && event !== 'modified' ? by(event) : byChange)(draft, when);
};

/** "older than 30 days" is about the last change, unless the sentence has named an event and not yet said when. */
const byAge: Setter = (draft, when) =>
  (draft.select.dated && !hasTimeCriteria(draft.select.dated) ? bySame : byChange)(draft, when);

const aged = (words: string, bound: 'olderThan' | 'newerThan', set: Setter): Phrase<Draft> =>
  phrase(words, (draft, span) => spanOf(span) !== undefined && set(draft, { [bound]: spanOf(span) }));

type Days = NonNullable<ReturnType<typeof daysOf>>;
const dated = (words: string, range: (first: Days, second: Days) => When, set: Setter): Phrase<Draft> =>
  phrase(words, (draft, one, other = one) => {
    const [first, second] = [daysOf(one), daysOf(other)];
    return first !== undefined && second !== undefined && set(draft, range(first, second));
  });

const periods = (lead: string, set: Setter, edge?: 'before' | 'since'): Phrase<Draft>[] =>
  PERIODS.map(([words, period]) =>
    phrase(`${lead} ${words}`, (draft) => set(draft, { period: { ...period, ...(edge && { edge }) } })),
  );

/** Limits, which make sense with no word for the event: "before 2020". */
const limits = (event: string, set: Setter): Phrase<Draft>[] => [
  aged(
    `${event} (${MORE} <span> ${AGO}|<spanOrMore> ${AGO}|<span> (or more ${AGO}|${AGO} or (more|earlier|longer)))`,
    'olderThan',
    set,
  ),
  aged(`${event} less than <span> ${AGO}`, 'newerThan', set),
  dated(`${event} ${BEFORE} <date>`, ({ since }) => ({ before: since }), set),
  dated(`${event} (after|later than) <date>`, ({ before }) => ({ since: before }), set),
  dated(`${event} (since <date>|[in|on] <date> or later|on or after <date>)`, ({ since }) => ({ since }), set),
  dated(`${event} ([in|on] <date> or (earlier|before)|on or before <date>)`, ({ before }) => ({ before }), set),
  dated(`${event} between <date> and <date>`, ({ since }, { before }) => ({ since, before }), set),
  ...periods(`${event} ${BEFORE}`, set, 'before'),
  ...periods(`${event} since`, set, 'since'),
];

const events = (event: string, set: Setter): Phrase<Draft>[] => [
  ...limits(event, set),
  // These are the calendar's, and "in the last month" counts back from today.
  ...(['week', 'month', 'year'] as const).map((unit) =>
    phrase<Draft>(`${event} (during last|(in|during) [the] previous) ${unit}`, (draft) =>
      set(draft, { period: { unit, back: 1 } }),
    ),
  ),
  aged(`${event} ((in|within|during) [${LAST}]|over ${LAST}) <span>`, 'newerThan', set),
  dated(`${event} (in|on|during) <date>`, (days) => days, set),
  ...periods(event, set),
];

export const TIME_CLAUSES: Phrase<Draft>[] = [
  ...events(`(${MODIFIED}|dated)`, byChange),
  ...events(`(${WE} (taken|took|shot|photographed|captured)|with [a] date taken)`, by('taken')),
  ...events(`${WE} (added|downloaded|arrived) [here|to (the|this) folder]`, by('added')),
  ...events(`${WE} (created|made)`, by('created')),
  aged(`([been] (sitting|lying) [here|there|around]|been (here|there)) for [${MORE}] <span>`, 'olderThan', by('added')),
  // The time follows as a clause of its own.
  phrase(
    `${WE} added to [the|my] <name> [${FOLDER}]`,
    (draft, name) => draft.isFolder(textOf(name)) && narrow(draft, { folder: textOf(name) }) && by('added')(draft, {}),
  ),
  ...(['month', 'year'] as const).map((unit) =>
    phrase<Draft>(`from (previous|earlier|past|prior) ${unit}s`, (draft) =>
      bySame(draft, { period: { unit, back: 0, edge: 'before' } }),
    ),
  ),
  ...limits('[from]', bySame),
  ...periods('from', bySame),

  aged(`[${THEY_ARE}|once|when] (older (than|then)|${MORE}) <span> old`, 'olderThan', byAge),
  aged(`[${THEY_ARE}|once|when] (older (than|then)|aged ${MORE}) <span>`, 'olderThan', byAge),
  aged(
    `[${THEY_ARE}|once|when] (over|beyond) <span>`,
    'olderThan',
    (draft, when) => !mayBeRunningTime(draft, when) && byAge(draft, when),
  ),
  aged(`([aged] <span> ([old] (or|and) (older|over)|old or more|or more old)|aged <span> or more)`, 'olderThan', byAge),
  aged('<spanOrMore>', 'olderThan', (draft, fields) => draft.vague.has('old') && byAge(draft, fields)),
  aged(`([aged] <spanOrMore> old|aged <spanOrMore>|${THEY_ARE} <span> old)`, 'olderThan', byAge),
  aged(
    `${NOT_MODIFIED} (in|for|within|during) ([${LAST}|${MORE}] <span> [or (more|longer)]|<spanOrMore>)`,
    'olderThan',
    byChange,
  ),
  aged('((newer|younger) (than|then)|(not|no) older than) <span>', 'newerThan', byAge),
  aged('(less than|‹|under|up to|at most|(no|not) more than) <span> old', 'newerThan', byAge),
  phrase('between <span> and <span> old', (draft, one, other) => between(draft, one, other)),
  phrase('between <number> and <span> old', (draft, one, other) =>
    between(draft, `${one} ${other.replace(/^.*[\d ]/, '')}`, other),
  ),
  aged('from the (last|past) <span>', 'newerThan', bySame),
  // With one file named, "after 2 hours" is a delay.
  aged('after <span>', 'olderThan', (draft, when) => !draft.exactName && !draft.select.dated && byChange(draft, when)),
  phrase(`(${MODIFIED} <span> ago|<span> old)`, (draft, span) => thatOld(draft, spanOf(span))),
  phrase(
    `${NOT_MODIFIED} ((in|for) (a while|a long time|ages|forever)|lately|recently)`,
    (draft) => !hasException(draft) && Boolean(draft.vague.add('old')),
  ),
  // An answer to "how old?" may be just "60 days".
  phrase(
    '<span>',
    (draft, span) =>
      /^\d/.test(span) &&
      draft.vague.has('old') &&
      spanOf(span) !== undefined &&
      byChange(draft, { olderThan: spanOf(span) }),
  ),

  dated('older than <date>', ({ since }) => ({ before: since }), bySame),
  dated('newer than <date>', ({ before }) => ({ since: before }), bySame),
  dated(`${NOT_MODIFIED} since <date>`, ({ since }) => ({ before: since }), byChange),
  ...periods(`${NOT_MODIFIED} since`, byChange, 'before'),
  ...PERIODS.filter(([, { back }]) => back === 0).map(([words, period]) =>
    phrase<Draft>(`${NOT_MODIFIED} ${words}`, (draft) => byChange(draft, { period: { ...period, edge: 'before' } })),
  ),
  // With a folder called 2025 here, "from 2025" could be either, and neither this nor the place clause takes it.
  phrase(
    '(from|dated) <date>',
    (draft, date) => !draft.isFolder(date) && daysOf(date) !== undefined && byChange(draft, { ...daysOf(date) }),
  ),
];

/** "yesterday's logs", "week-old logs". */
export const TIME_ADJECTIVES: Phrase<Draft>[] = [
  ...PERIODS.map(([words, period]) => phrase<Draft>(`(${words}'s|${words}s)`, (draft) => narrow(draft, { period }))),
  phrase('(<spanOld>|<span> old)', (draft, span) => thatOld(draft, spanOf(span))),
  aged('<spanOrMore> old', 'olderThan', byChange),
];

/** "videos over 30 minutes" */
function mayBeRunningTime(draft: Draft, { olderThan }: When): boolean {
  return isAbout(draft, 'videos', 'audio') && (olderThan?.unit === 'minute' || olderThan?.unit === 'hour');
}

/** "7 days old" is that one day to `find`, and that day or earlier to most people. */
function thatOld(draft: Draft, span: Span | undefined): boolean {
  if (!span || draft.select.newerThan || !byChange(draft, { olderThan: span })) return false;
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

function between(draft: Draft, least: string, most: string): boolean {
  const [olderThan, newerThan] = [spanOf(least), spanOf(most)];
  return olderThan !== undefined && newerThan !== undefined && byAge(draft, { olderThan, newerThan });
}
