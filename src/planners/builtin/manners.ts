// Clauses about dates in new names and folders, about names that are taken, and about what becomes of originals.
import type { Recipe } from '../../core/recipe.js';
import { type Draft, once } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { FOLDERS, SUBFOLDERS } from './subjects.js';
import { DELETE, NAMES, ofNames, setRenaming, startsRenaming, TRASH } from './verbs.js';

const WHEN = '[they were|it was]';
/** The words that go before "date" and after it. With neither, the sentence has not said which. */
const DATES: [Draft['sortDate'], before: string, after: string][] = [
  [undefined, '', ''],
  ['modified', '(modification|modified)', `${WHEN} [last] modified`],
  ['taken', '(exif|capture|shooting)', `${WHEN} (taken|shot)`],
  ['created', '(creation|created)', `${WHEN} created`],
  ['added', '(download|added)', `${WHEN} (added|downloaded)`],
];
const dated = (unit: string, [, before, after]: (typeof DATES)[number]): string =>
  `[the|their|its] (${before} (${unit})|(${unit}) ${after})`;

const PERIODS: [NonNullable<Draft['sortBy']>, units: string, adjective: string][] = [
  ['date', 'date', 'dated'],
  ['day', 'day', 'daily'],
  ['month', 'month|year and month|month and year|year-month', 'monthly'],
  ['year', 'year', 'yearly'],
  ['year/month', 'year/month|year [,] [and] then [by] month', 'nested year and month'],
];

const GROUPS = `(${FOLDERS}|${SUBFOLDERS})`;
const BY = '[[and] (sorted|organised|organized|grouped|sort them)] (by|according to|based on)';

/** A move that is "by year" makes folders inside its destination. */
function canGroup({ verb }: Draft): boolean {
  return verb === 'sort' || verb === 'move' || verb === 'copy' || verb === 'archive';
}

const grouping = (words: string, fields: Pick<Draft, 'sortBy' | 'sortDate'>): Phrase<Draft> =>
  phrase(words, (draft) => canGroup(draft) && once(draft, fields));

const GROUPINGS: Phrase<Draft>[] = [
  grouping(`${BY} [their] ([file] (type|types|kind)|filetype)`, { sortBy: 'type' }),
  grouping(`${BY} [their] [file] extensions?`, { sortBy: 'extension' }),
  ...PERIODS.flatMap(([sortBy, units, adjective]) => [
    ...DATES.map((date) => grouping(`${BY} ${dated(units, date)}`, { sortBy, sortDate: date[0] })),
    grouping(`(into|in|to) ((${units}|${adjective}) ${GROUPS}|(a|one) (folder|subfolder) (per|for each) (${units}))`, {
      sortBy,
    }),
  ]),
  // "into year/month folders by date taken"
  ...DATES.map((date) =>
    phrase<Draft>(
      `${BY} ${dated('date', date)}`,
      (draft) =>
        draft.sortBy !== undefined &&
        !['type', 'extension'].includes(draft.sortBy) &&
        once(draft, { sortDate: date[0] }),
    ),
  ),
  phrase(`(into|in) [separate] ${GROUPS}`, (draft) => canGroup(draft) && once(draft, { groups: true })),
];

/** The words for each date, and its field in a template. */
const DATE_FIELDS: [string, string][] = [
  ...DATES.map((date): [string, string] => [dated('date', date), date[0] ?? 'modified']),
  ["(today's|todays|the current) date", 'today'],
];
const template = (to: string) => ({ change: 'template', to }) as const;
const OF_NAMES = `[the (start|front|beginning) of] [the (names?|${NAMES}) of]`;

export const DATING_OPENINGS: Phrase<Draft>[] = DATE_FIELDS.flatMap(([date, field]) => [
  phrase(`(add|prepend) ${date} [as a prefix] to ${OF_NAMES}`, (draft) =>
    startsRenaming(draft, template(`{${field}} {name}`)),
  ),
  ...ofNames(
    `((add|prepend) ${date} to|(add|prepend|put|stick) ${date} (to|at|on) the (start|front|beginning) of)`,
    () => template(`{${field}} {name}`),
  ),
  phrase(`(append ${date} to|add ${date} to the end of) [the (names?|${NAMES}) of]`, (draft) =>
    startsRenaming(draft, template(`{name} {${field}}`)),
  ),
]);

const DATINGS: Phrase<Draft>[] = DATE_FIELDS.flatMap(([date, field]) => [
  phrase(
    `(to (start|begin) with ${date}|with ${date} (in front|first|as [a] prefix|at the (start|front|beginning))|[by] (adding|prepending) ${date})`,
    (draft) => setRenaming(draft, template(`{${field}} {name}`)),
  ),
  phrase(`(to end with ${date}|with ${date} (at the end|as [a] suffix)|[by] appending ${date})`, (draft) =>
    setRenaming(draft, template(`{name} {${field}}`)),
  ),
  phrase(`with ${date}`, (draft) => draft.affix === 'prefix' && setRenaming(draft, template(`{${field}} {name}`))),
  // With the time, since a day alone would give many files one name.
  phrase(
    `(to|by|after) ${date} [and time]`,
    (draft) => field !== 'today' && !draft.affix && setRenaming(draft, template(`{${field}:YYYY-MM-DD HH.mm.ss}`)),
  ),
]);

const THERE = '[that|which] (already exists?|exists? [already]|(is|are) already there) [there]';
const ON_CLASH = `(on [a] [name] (clash|conflict|collision)|(if|when) (a|the) name is [already] taken|(if|when) [the] names (clash|conflict|collide)|(if|when) (they|it|one|a file) ${THERE})`;
const EXISTING = `([any|the] existing [files|ones]|[any|files|ones|those|anything|what] ${THERE}|[name] (clashes|conflicts|collisions)|(files|ones|any) (with|of) the same name)`;
const OVERWRITE = '(overwrite|overwriting|replace|replacing)';
const NEVER = `(without|never|not|do not|don't) (overwrite|overwriting) [anything|${EXISTING}]`;

const CLASH_POLICIES: [Pick<Recipe, 'keepBoth' | 'onClash'>, string][] = [
  [
    { keepBoth: true },
    `(keep|keeping) both [${ON_CLASH}]|${ON_CLASH} [,] (keep both|add a number|number them)|(rename|renaming|number|numbering|(add|adding) a number) (${ON_CLASH}|[name] (clashes|conflicts|collisions))`,
  ],
  [{ onClash: 'skip' }, `(skip|skipping) (${EXISTING}|[it|them] ${ON_CLASH})|${ON_CLASH} [,] skip [it|them]`],
  [{ onClash: 'replace' }, `${OVERWRITE} (${EXISTING}|${ON_CLASH})|overwriting|${ON_CLASH} [,] ${OVERWRITE} [it|them]`],
  [
    { onClash: 'replace older' },
    `${OVERWRITE} (older (ones|files|copies|versions)|[only] if newer)|(keep|keeping) the newer [one|file] ${ON_CLASH}`,
  ],
  [{}, NEVER],
];

const CLASHES: Phrase<Draft>[] = CLASH_POLICIES.map(([clash, words]) =>
  phrase(`(${words})`, (draft) => {
    const verbs = ['move', 'copy', 'sort', 'flatten', 'rename'];
    const others = clash.onClash?.startsWith('replace') ? [] : ['extract', 'pack'];
    return [...verbs, ...others].includes(draft.verb ?? '') && once(draft, { clash });
  }),
);

const packs = ({ verb }: Draft): boolean => verb === 'extract' || verb === 'pack';
const AFTER = '[afterwards|afterward|after|when done]';
/** After "extract", the zips are the originals. After "pack", they are the result. */
const ORIGINALS: [string, (draft: Draft) => boolean][] = [
  ['(them|it|the originals?)', packs],
  ['the [original] (zips?|archives?|(zip|archive) files?)', ({ verb }) => verb === 'extract'],
  ['the [original] folders?', ({ verb }) => verb === 'pack'],
];

const FATES: Phrase<Draft>[] = ORIGINALS.flatMap(([them, fits]) => [
  phrase(
    `[then] (${DELETE}|deleting|removing) ${them} ${AFTER}`,
    (draft) => fits(draft) && once(draft, { originals: 'delete' }),
  ),
  phrase(
    `[then] (${TRASH} ${them}|(move|send|put) ${them} (to|in|into) [the] trash) ${AFTER}`,
    (draft) => fits(draft) && once(draft, { originals: 'trash' }),
  ),
]);

export const MORE_MANNERS: Phrase<Draft>[] = [
  ...GROUPINGS,
  ...DATINGS,
  ...CLASHES,
  ...FATES,
  phrase(
    '(keep|keeping) the originals?',
    (draft) => (packs(draft) || draft.verb === 'copy') && once(draft, { originals: 'keep' }),
  ),
  phrase(
    `([each] (into|in|to) (its|their) own (folders?|subfolders?)|in place|where they are)`,
    ({ verb }) => verb === 'extract',
  ),
  phrase(
    '(individually|separately|one by one|[each] (into|in|to) (its|their) own zips?)',
    (draft) => draft.verb === 'pack' && once(draft, { each: true }),
  ),
  phrase('(as|into|to) [a] zip [file|archive]', (draft) => {
    if (draft.verb === 'compress') draft.verb = 'pack';
    return draft.verb === 'pack' && draft.exactName !== undefined;
  }),
];
