// Clauses about where files are, how deep to look, and where they go.
import { posix } from 'node:path';
import { hasPlaceholder, isTemplate } from '../../core/template.js';
import { type Draft, hasException, narrow, once, setDepth } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { daysOf } from './quantities.js';
import { FOLDER, isGlob, SUBFOLDERS } from './subjects.js';
import { isQuoted, textOf } from './tokens.js';
import { selecting } from './vague.js';

const HERE = `[the|a|my] (current|present|this|working|current working) (${FOLDER}|path|one)`;
const NAMED = `[the|my] (${FOLDER} [named|called] <name>|<name> ${FOLDER})`;
const TREE = `[the|my] (${FOLDER} tree <name>|<name> [${FOLDER}] tree)`;
const ITS_SUBFOLDERS = `[all] [of] [the|its|it's|their|any] ${SUBFOLDERS}`;
const LEVELS = '<count> levels? [deep|down]';

/** The ways to name a place, after the words in `lead`. */
export function placePhrases(lead: string, deep = false): Phrase<Draft>[] {
  const at =
    (isDeep: boolean, isSure: boolean) =>
    (draft: Draft, token = '.'): boolean =>
      isPlace(draft, token, isSure) && (!isDeep || setDepth(draft, {})) && narrow(draft, { folder: textOf(token) });
  return [
    phrase(`${lead} (${HERE}|here)`, at(deep, true)),
    phrase(`${lead} ${HERE} (tree|hierarchy)`, at(true, true)),
    phrase(`${lead} ${NAMED}`, at(deep, true)),
    phrase(`${lead} ${TREE}`, at(true, true)),
    phrase(`${lead} [the|my] <name>`, at(deep, false)),
    phrase(
      `${lead} (<label>|[the|my] <label> ${FOLDER}|[the] ${FOLDER} <label>)`,
      (draft, word) => lead !== '' && at(deep, false)(draft, word),
    ),
  ];
}

/** "from Berlin" is a place only if it is written as a path or there is such a folder. */
function isPlace(draft: Draft, token: string, saysFolder: boolean): boolean {
  const name = textOf(token);
  if (isGlob(name) || hasException(draft) || draft.select.folder !== undefined) return false;
  if (saysFolder || name.includes('/') || name === '.' || name === '~') return true;
  return draft.isFolder(name) && (isQuoted(token) || daysOf(name) === undefined);
}

/** After a destination, "in x" would say where the destination is; after "put", it may be the destination. */
function isSource({ to, puts }: Draft): boolean {
  return to === undefined && !puts;
}

/** Only for chores that come to the same for all subfolders at once. Sorting, counting and "the 5 newest" do not. */
function inEachSubfolder(verbs: readonly Draft['verb'][]): Phrase<Draft>['read'] {
  return (draft) => {
    const { verb, select, awaitsSize } = draft;
    const compares = select.only ?? select.allBut ?? select.duplicates ?? awaitsSize;
    return verbs.includes(verb) && !compares && isSource(draft) && onlyInSubfolders(draft);
  };
}

function onlyIf(holds: (draft: Draft) => boolean): (entry: Phrase<Draft>) => Phrase<Draft> {
  return (entry) => ({
    match: entry.match,
    read: (draft, ...slots) => holds(draft) && entry.read(draft, ...slots),
  });
}

export const DEPTH_WORDS: Phrase<Draft>[] = [
  phrase('recursively', (draft) => setDepth(draft, {})),
  phrase('(non-recursively|nonrecursively|non recursively|not recursively)', (draft) =>
    setDepth(draft, { maxDepth: 1 }),
  ),
];

export const PLACE_CLAUSES: Phrase<Draft>[] = [
  ...placePhrases(
    '[found|located|present|stored|residing|sitting|lying|kept|saved|left] (in|inside|within|under|below|beneath)',
  ).map(onlyIf(isSource)),
  // "contents of receipts" is a place, and "photos of receipts" is not.
  ...placePhrases('of').map(onlyIf((draft) => isSource(draft) && draft.names.length === 0)),
  ...placePhrases('([starting] from|out of)'),
  // "photos on holiday" is no place, even beside a folder of that name.
  phrase(
    '[sitting|lying|left] (on|off [of]) (the|my) desktop',
    (draft) => isSource(draft) && draft.isFolder('Desktop') && narrow(draft, { folder: 'Desktop' }),
  ),
  ...placePhrases('(in|under) (and|or) (below|under)', true).map(onlyIf(isSource)),
  ...placePhrases('anywhere (in|under)', true).map(onlyIf(isSource)),
  ...DEPTH_WORDS,
  phrase(`in ${HERE} only`, (draft) => isSource(draft) && setDepth(draft, { maxDepth: 1 })),
  phrase(`in (every|each) ${SUBFOLDERS}`, inEachSubfolder(['delete', 'trash', 'list'])),
  phrase(`from (every|each|all [the]) ${SUBFOLDERS}`, inEachSubfolder(['delete', 'trash', 'list', 'move', 'copy'])),
  // An excepted folder's own subfolders are left out already.
  phrase(
    `(and|including|with) [all] [of] (its|their) ${SUBFOLDERS}`,
    ({ select }) => select.exceptFolders !== undefined,
  ),
  phrase(
    `((including|includes?) [those|ones|files] [in|from] ${ITS_SUBFOLDERS}|in all ${SUBFOLDERS}|at any depth|everywhere)`,
    (draft) => setDepth(draft, {}),
  ),
  // In "except PDFs and subfolders", they are one more exception.
  phrase(`and [the] ${SUBFOLDERS}`, (draft) => hasException(draft) && setDepth(draft, { maxDepth: 1 })),
  phrase(
    `((with|and|also) [those|ones|files] [in|from] ${ITS_SUBFOLDERS}|${SUBFOLDERS} (too|included)|and below)`,
    (draft) => !hasException(draft) && setDepth(draft, {}),
  ),
  phrase(
    `((not|without|no|excluding|except|ignoring|skipping|(do not|don't) (search|look|go|recurse|descend|include|touch|delete|remove|move|copy)) [including] [the] [those|ones|files] [in|into|from] ${ITS_SUBFOLDERS}|without recursion|[only] (at|in) the top level|(top level|top-level) only)`,
    (draft) => setDepth(draft, { maxDepth: 1 }),
  ),
  phrase(`((from|out of) [the|its]|in (the|its)) ${SUBFOLDERS} [only]`, onlyInSubfolders),
  // After "put" or "by year", they are where the files go.
  phrase(`in ${SUBFOLDERS} [only]`, (draft) => !draft.puts && !draft.sortBy && onlyInSubfolders(draft)),
  phrase(`(at most|up to|no more than|[a] maximum [of]) ${LEVELS}`, (draft, count) =>
    levels(draft, 'maxDepth', Number(count)),
  ),
  phrase(`(at least|[a] minimum [of]) ${LEVELS}`, (draft, count) => levels(draft, 'minDepth', Number(count))),
];

function onlyInSubfolders(draft: Draft): boolean {
  return !hasException(draft) && setDepth(draft, { minDepth: 2 });
}

/** People differ on whether the folder itself is the first level. */
function levels(draft: Draft, bound: 'minDepth' | 'maxDepth', count: number): boolean {
  if (count < 1 || hasException(draft) || !setDepth(draft, { [bound]: count })) return false;
  const isMost = bound === 'maxDepth';
  draft.axes.push({
    term: 'levels',
    question: 'Levels may be counted from the folder or from its subfolders',
    choices: [
      selecting('from the folder', isMost ? 0 : 1, {}),
      selecting('from its subfolders', isMost ? 1 : 0, { [bound]: count + 1 }),
    ],
  });
  return true;
}

const destinations = (to: string): Phrase<Draft>[] => [
  // Files that come out of the subfolders of a named place stay in that place.
  phrase(`${to} (${HERE}|the top (level|${FOLDER}))`, (draft) =>
    goesTo(draft, (draft.select.minDepth && draft.select.folder) || '.', true),
  ),
  phrase(`${to} [the|my|one|a [new|single]] (subfolder [named|called] <name>|<name> subfolder)`, (draft, token) =>
    goesToFolder(draft, token, draft.select.folder),
  ),
  phrase(`${to} [the|my|one|a [new|single]] (${FOLDER} [named|called] <name>|<name> ${FOLDER})`, goesToFolder),
  phrase(`${to} <name>`, (draft, token) => goesTo(draft, token, false)),
  // "to my laptop" and "to the server" speak of something that exists.
  phrase(
    `${to} (the|my) <name>`,
    (draft, token) => (draft.isFolder(textOf(token)) || /^archive$/i.test(token)) && goesTo(draft, token, true),
  ),
  phrase(
    `${to} (<label>|[the|a] ${FOLDER} [named|called] <label>)`,
    (draft, word) => (draft.isFolder(word) || !/^(bin|trash|root|files)$/i.test(word)) && goesTo(draft, word, true),
  ),
  phrase(`${to} [the|my] <label> ${FOLDER}`, (draft, word) => draft.isFolder(word) && goesTo(draft, word, true)),
];

/** "PDFs -> docs" needs no verb, but the folder must be there: "PDFs -> print" is no move. */
function moving(entry: Phrase<Draft>): Phrase<Draft> {
  return {
    match: entry.match,
    read(draft, ...slots) {
      if (!draft.finds) draft.verb ??= 'move';
      return entry.read(draft, ...slots) && draft.isFolder(draft.to ?? '');
    },
  };
}

export const DESTINATIONS: Phrase<Draft>[] = [
  ...destinations('(-›|--›|=›|→)').map(moving),
  ...destinations('([over|across|off|up|back] (to|into)|in to|onto)'),
  phrase(
    '<name>',
    (draft, token) =>
      token.endsWith('/') && draft.isShell === true && !hasException(draft) && goesTo(draft, token, true),
  ),
  phrase(
    `(in|into|to) a [new] ${FOLDER} (named|called) <name>`,
    (draft, token) =>
      draft.needsKnownPlace === true &&
      !draft.isFolder(textOf(token)) &&
      goesTo(Object.assign(draft, { needsKnownPlace: undefined }), token, true),
  ),
  // "Toss the PDFs in Documents" may as well mean to throw away those that are there.
  ...destinations('(in|inside|under)').map(onlyIf(({ puts, needsKnownPlace }) => puts === true && !needsKnownPlace)),
];

/** Words that follow "to" and would make a poor name for a new folder: a copy there would only look like a backup. */
const ELSEWHERE =
  /^(s3|gdrive|drive|dropbox|icloud|onedrive|usb|ssd|nas|disk|server|github|slack|glacier|i?phone|ipad|tablet|android|pc|hdd|sd|kindle|notion|youtube|backblaze|sharepoint|lightroom|laptop|clipboard|zip|tar|categories|declutter)$/i;

const HAVE_DESTINATIONS = ['move', 'copy', 'archive', 'sort', 'extract', 'pack', 'compress'];
/** The end of "photos/YYYY/MM". */
const BARE_DATE = /(?<=^|\/)YYYY([-/]MM([-/]DD)?)?(?=\/?$)/;

/** For words that say that it is a folder. "into a single folder" names none. */
function goesToFolder(draft: Draft, token: string, parent?: string): boolean {
  const name = textOf(token);
  const inside = parent && !/[/~]/.test(name) && posix.join(parent, name);
  const path = inside && (draft.isFolder(inside) || !draft.isFolder(name)) ? inside : token;
  return (!/^(single|flat)$/.test(token) || draft.isFolder(token)) && goesTo(draft, path, true);
}

function goesTo(draft: Draft, token: string, saysFolder: boolean): boolean {
  const written = textOf(token);
  const to = draft.isFolder(written) ? written : written.replace(BARE_DATE, '{modified:$&}');
  if (!HAVE_DESTINATIONS.includes(draft.verb ?? '') || isGlob(to)) return false;
  if (draft.needsKnownPlace && !draft.isFolder(to)) return false;
  // "to year/month" describes folders.
  if (/(^|\/)(year|month|day|date)s?(\/|$)/i.test(to) && !draft.isFolder(to)) return false;
  // So do "Sort music into genres" and "Split PDFs into pages".
  if (draft.verb === 'sort' && !saysFolder && /^[a-z]+s$/.test(to) && !draft.isFolder(to)) return false;
  const outsideFields = isTemplate(to) ? to.replace(/\{.*?\}/g, 'x') : to;
  // An address, a host, or a template that is not ours.
  if ((/[@:%]|\b(MM|DD)\b/i.test(outsideFields) || hasPlaceholder(outsideFields)) && !draft.isFolder(to)) return false;
  if (/\.zip$/i.test(to) && (draft.verb === 'pack' || draft.verb === 'compress'))
    return once(Object.assign(draft, { verb: 'pack' }), { to });
  if (draft.verb === 'compress' || (isTemplate(to) && /\{name\}[^/]*\.[^/]*$/.test(to))) return false;
  // A file name, a service, or the 2022 of "from 2020 to 2022".
  if (!saysFolder && !draft.isFolder(to) && (/[^./]\.\w+$/.test(to) || ELSEWHERE.test(to))) return false;
  if (!saysFolder && draft.select.since !== undefined && daysOf(to) !== undefined) return false;
  return once(draft, { to });
}
