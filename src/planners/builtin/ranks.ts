// Words that choose among the files that fit: "all but the newest 5", "until the folder is under 1 GB", "keeping the
// oldest copy".
import type { Action, Extreme, Selector } from '../../core/recipe.js';
import { hasTimeCriteria } from '../../recipes/criteria.js';
import { isRanked } from '../../recipes/ranking.js';
import { type Axis, type Draft, narrow, once, setDepth } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { bytesOf, numberOf, spanOf } from './quantities.js';
import { FOLDER } from './subjects.js';
import { textOf } from './tokens.js';
import { selecting } from './vague.js';

const ENDS: [Extreme['end'], string][] = [
  ['newest', '(newest|latest|most recent|most recently (modified|changed))'],
  ['oldest', '(oldest|earliest)'],
  ['largest', '(largest|biggest)'],
  ['smallest', 'smallest'],
];

const BUT = '(but [not]|except [for]|excluding|other than|apart from)';
const KEEP = '[always|only] (keep|keeping|leave|leaving|retain|retaining) [only|just|at least]';
const AT_LEAST =
  '(always (keep|keeping|leave|leaving) [at least]|(keep|keeping|leave|leaving|retain|retaining) at least)';
const UNDER = '(under|below|less than|smaller than|at most|no more than|down to|within)';
const LATELY = '[the] (last|past|latest|most recent) <span> [worth] of';
const UNTIL = '(until|till)';

/** "the newest 5" and "the 5 newest". What is kept may also be "the last 5". */
const counted = (end: Extreme['end'], words: string, isKept: boolean): string => {
  const last = isKept && end === 'newest' ? '|last <number>' : '';
  return `[the|my] (${words} <number>|[top] <number> ${words}${last})`;
};

const PER_FOLDER: Axis = {
  term: 'each folder',
  question: 'The files to keep can be counted in each folder or over all',
  choices: [
    { label: 'in each folder', breadth: 0, settle: ({ select }) => setPerFolder(select) },
    selecting('over all', 1, {}),
  ],
};

export const RANK_OPENINGS: Phrase<Draft>[] = [
  phrase(
    "(what's|whats|what is) (taking|using|eating) [up] [the most|all [the|my]] [disk] (space|room)",
    (draft) =>
      once(draft, { verb: 'list', what: 'files' }) &&
      once(draft.select, { only: { end: 'largest', count: 10 } }) &&
      setDepth(draft, {}),
  ),
  phrase(
    `keep [the|my] <name> [${FOLDER}] ${UNDER} <size> by (deleting|removing)`,
    (draft, name, size) =>
      once(draft, { verb: 'delete' }) && isTheFolder(draft, textOf(name)) && downTo(draft, size, 'folder'),
  ),
];

/** "the newest", before a noun in the singular. */
export const SINGLE_LEADS: Phrase<Draft>[] = ENDS.map(([end, words]) =>
  phrase(`(the|my) ${words}`, (draft) => once(draft.select, { only: { end, count: 1 } })),
);

/** What may come before the noun. */
export const RANK_LEADS: Phrase<Draft>[] = [
  ...ENDS.flatMap(([end, words]): Phrase<Draft>[] => [
    phrase(`(all|everything) ${BUT} ${counted(end, words, true)}`, (draft, count) => allBut(draft, end, count)),
    phrase(`(all|everything) ${BUT} the ${words} [one]`, (draft) => allBut(draft, end, '1')),
    phrase(
      `${KEEP} ${counted(end, words, true)}`,
      (draft, count) => draft.verb === undefined && awaitTheRest(draft) && allBut(draft, end, count),
    ),
    phrase(
      counted(end, words, false),
      (draft, count) => numberOf(count) > 0 && once(draft.select, { only: { end, count: numberOf(count) } }),
    ),
  ]),
  // "Keep the last 2 weeks of logs and delete the rest".
  phrase(`(all|everything) ${BUT} ${LATELY}`, olderThan),
  phrase(
    `${KEEP} ${LATELY}`,
    (draft, span) => draft.verb === undefined && awaitTheRest(draft) && olderThan(draft, span),
  ),
  phrase('[the] oldest', (draft) => once(draft, { awaitsSize: true })),
];

export const RANK_CLAUSES: Phrase<Draft>[] = [
  ...ENDS.flatMap(([end, words]): Phrase<Draft>[] => {
    const kept = `(${counted(end, words, true)} [ones|files|of them]|[the] ${words} [one|copy|file])`;
    const keep = (draft: Draft, count?: string): boolean => {
      draft.saysKeep = true;
      return awaitTheRest(draft) && keepEnd(draft, end, count);
    };
    return [
      phrase(`${BUT} ${kept}`, (draft, count) => keepEnd(draft, end, count)),
      // The count is a floor, and so it does not say what is old.
      phrase(`${AT_LEAST} ${kept}`, (draft, count) => {
        const isOld = draft.vague.has('old');
        return keep(draft, count) && (!isOld || Boolean(draft.vague.add('old')));
      }),
      phrase(`${KEEP} ${kept}`, keep),
      // Only duplicates fall into sets. Which files are versions of each other is not known.
      phrase(
        `(${BUT}|${KEEP}) [the] ${words} (version [of each]|[one|copy|file] of each)`,
        (draft) => draft.select.duplicates === true && keep(draft),
      ),
    ];
  }),
  phrase(`(in (each|every)|per) (${FOLDER}|subfolder)`, (draft) => {
    if (!draft.select.allBut || !draft.axes.includes(PER_FOLDER) || !setDepth(draft, {})) return false;
    draft.axes = draft.axes.filter((axis) => axis !== PER_FOLDER);
    setPerFolder(draft.select);
    return true;
  }),
  phrase('(the (rest|others)|[the] older ones|everything else)', (draft) => {
    const isAwaited = draft.awaitsTheRest === true && draft.verb !== undefined;
    draft.awaitsTheRest = undefined;
    return isAwaited;
  }),

  phrase('([the] oldest [ones] first|starting (with|from) the oldest)', (draft) => once(draft, { awaitsSize: true })),
  phrase('first', (draft) => draft.awaitsSize === true),
  phrase(`${UNTIL} [the|this] ${FOLDER} (is|gets|takes [up]|holds) ${UNDER} <size>`, (draft, size) =>
    downTo(draft, size, 'folder'),
  ),
  phrase(
    `${UNTIL} <name> is ${UNDER} <size>`,
    (draft, name, size) => isTheFolder(draft, textOf(name)) && downTo(draft, size, 'folder'),
  ),
  phrase(`(to (keep|get|bring) ((the|this) ${FOLDER}|it)|${UNTIL} (it is|it's)) ${UNDER} <size>`, (draft, size) =>
    downTo(draft, size, 'folder'),
  ),
  phrase(
    `(${UNTIL} [they are|they're|they take [up]|they total|the total is|the rest (is|are)] ${UNDER}|down to|to stay ${UNDER}) <size> [in total]`,
    (draft, size) => downTo(draft, size, 'selection'),
  ),

  phrase(`${KEEP} [the] ((one|copy) with the shortest name|shortest name)`, (draft) =>
    keepCopy(draft, { keepCopy: 'shortest name' }),
  ),
  phrase(
    `${KEEP} (the (one|ones|copy|copies|originals?)|those) in [the] <name> [${FOLDER}]`,
    (draft, token) =>
      draft.isFolder(textOf(token)) && keepCopy(draft, { keepCopyIn: textOf(token) }) && setDepth(draft, {}),
  ),
];

export function rankMisfit(draft: Draft, { verb }: Action, select: Selector): string | undefined {
  if (select.dated && !hasTimeCriteria(select.dated)) return 'the task does not say when';
  if (draft.awaitsTheRest) return 'the task does not say what to do with the rest';
  if (draft.saysKeep && (verb === 'copy' || verb === 'pack'))
    return 'it does not thin out the copies that it makes; make that a task of its own';
  if (draft.awaitsSize && !select.downTo) return 'the task does not say how many of the oldest';
  if (select.downTo && !draft.awaitsSize) return 'the task does not say which go first';
  if (select.downTo && ['copy', 'sort', 'rename', 'compress'].includes(verb)) return `to ${verb} files takes none away`;
  if (select.duplicates && (select.allBut || select.downTo)) return 'one copy of each duplicate stays, not a number';
  if (select.keepCopyIn && select.folder) return 'duplicates are looked for within one folder';
  if (isRanked(select) && select.dated) return 'the task does not say which date gives the order';
  return select.text && draft.anyCase === false ? 'text is looked for in any capitals' : undefined;
}

/** Before the verb, "keep 5 and move them" would be about the ones kept. */
function awaitTheRest(draft: Draft): boolean {
  if (draft.verb === undefined) draft.awaitsTheRest = true;
  return true;
}

function keepEnd(draft: Draft, end: Extreme['end'], count: string | undefined): boolean {
  if (!draft.select.duplicates) return allBut(draft, end, count ?? '1');
  return numberOf(count ?? '1') === 1 && (end === 'newest' || end === 'oldest') && keepCopy(draft, { keepCopy: end });
}

function keepCopy(draft: Draft, fields: Pick<Selector, 'keepCopy' | 'keepCopyIn'>): boolean {
  return draft.select.duplicates === true && once(draft.select, fields);
}

function allBut(draft: Draft, end: Extreme['end'], count: string): boolean {
  // "Delete old backups, keeping the newest 5" says what is old.
  if (end === 'newest') draft.vague.delete('old');
  draft.axes.push(PER_FOLDER);
  return numberOf(count) > 0 && once(draft.select, { allBut: { end, count: numberOf(count) } });
}

function olderThan(draft: Draft, span: string): boolean {
  return spanOf(span) !== undefined && narrow(draft, { olderThan: spanOf(span) });
}

function isTheFolder(draft: Draft, folder: string): boolean {
  return folder === draft.select.folder || (draft.isFolder(folder) && narrow(draft, { folder }));
}

function setPerFolder(select: Draft['select']): void {
  select.allBut &&= { ...select.allBut, perFolder: true };
}

/** Of the two ways to count a megabyte, the smaller meets both. */
function downTo(draft: Draft, size: string, of: 'selection' | 'folder'): boolean {
  if (draft.vague.delete('old')) draft.awaitsSize = true;
  return !size.endsWith('+') && once(draft.select, { downTo: { bytes: bytesOf(size)[0], of } });
}
