// The object of the verb: "all the old *.log files".
import { posix } from 'node:path';
import { literalGlob } from '../../recipes/kinds.js';
import { type Draft, nameTest, narrow, once, setDepth, type VagueWord } from './draft.js';
import { attempt, type Cursor, filler, type Phrase, phrase, skip, take } from './pattern.js';
import { bytesOf, daysOf } from './quantities.js';
import { RANK_LEADS, SINGLE_LEADS } from './ranks.js';
import { setSize } from './sizes.js';
import { FOLDER, FOLDERS, isGlob, mergeTests, readSubjects, SUBFOLDERS, type Subject, withNoun } from './subjects.js';
import { TIME_ADJECTIVES } from './times.js';
import { isQuoted, textOf } from './tokens.js';
import { widening } from './vague.js';

const ONLY = filler('(only|just)');
const ALL = filler('(all|any|every|each) [of]');
const THE = filler('(the|my|a [single])');

/** "My Resume.pdf", "2026 budget.xlsx" and "Photos and Videos.zip" may each be the name of one file. */
const MAY_BE_ONE_NAME = /^(the |my )?([A-Z][a-z]+ ((and|&) (?=[A-Z]))?|\d[\d-]* )+\w[^ *?]*\.\w+ /;

const VERY = '[very|really]';

const vague =
  (word: VagueWord) =>
  (draft: Draft): boolean =>
    Boolean(draft.vague.add(word));

const ADJECTIVES: Phrase<Draft>[] = [
  phrase(`${VERY} (old|older|stale|ancient|aged|untouched|inactive|idle|dormant)`, vague('old')),
  phrase(`${VERY} (recent|recently (modified|changed|edited|updated))`, vague('recent')),
  phrase(`${VERY} (large|big|huge|giant|massive|enormous|bulky|heavy|oversized)`, vague('large')),
  phrase(`${VERY} (small|tiny|little)`, vague('small')),
  ...TIME_ADJECTIVES,
  phrase('(empty|zero-byte|zero-length|(zero|0) (bytes?|kb|length|size)|0kb|0-byte)', (draft) =>
    narrow(draft, { empty: 'now' }),
  ),
  phrase('[exact|identical] (duplicate|duplicated|dupe)', (draft) => narrow(draft, { duplicates: true })),
  phrase('hidden', (draft) => narrow(draft, { hidden: true }) && draft.names.push(nameTest({ globs: ['.*'] })) > 0),
  phrase('(non-hidden|visible)', (draft) => narrow(draft, { hidden: false })),
  phrase('(top-level|top level)', (draft) => setDepth(draft, { maxDepth: 1 })),
  // "4k+ videos" are sharp ones.
  phrase(
    '<size>',
    (draft, size) => /(?<!^[2468]k)\+$/i.test(size) && setSize(draft, 'largerThan', bytesOf(size), true),
  ),
  phrase(
    '<date>',
    (draft, date) => !draft.isFolder(date) && daysOf(date) !== undefined && narrow(draft, { ...daysOf(date) }),
  ),
  ...filler('(regular|normal|plain|ordinary|regular/normal|normal/regular)'),
];

const is =
  (what: Draft['what'], singular?: true) =>
  (draft: Draft): boolean =>
    once(draft, { what, singular });

const NOUNS: Phrase<Draft>[] = [
  phrase('files', is('files')),
  phrase('file', is('files', true)),
  phrase(FOLDERS, is('folders')),
  phrase(FOLDER, is('folders', true)),
  phrase(`(files (and|or|&) ${FOLDERS}|${FOLDERS} (and|or|&) files|files/directories|files/folders)`, is('both')),
];

/** Objects that are whole without a list of kinds or names. */
const WHOLE: Phrase<Draft>[] = [
  phrase(SUBFOLDERS, is('folders')),
  phrase('(everything|anything|contents)', is('everything')),
  phrase('(whatever|stuff|things|items)', is('files')),
  phrase('project files', is('project files')),
  phrase(
    '([exact] (duplicates|dupes|dups)|(duplicate|identical) copies)',
    (draft) => narrow(draft, { duplicates: true }) && is('files')(draft),
  ),
  phrase(
    'downloads',
    (draft) => draft.isFolder('downloads') && narrow(draft, { folder: 'downloads' }) && is('files')(draft),
  ),
  phrase(`(${FOLDER} <name>|<name> ${FOLDER})`, (draft, name) => !draft.what && namedFolder(draft, name)),
  phrase('<name>', (draft, name) => {
    if (/^\p{L}{3,}s$/u.test(name)) draft.pluralFolder = name;
    return draft.verb !== undefined && draft.vague.size === 0 && namedFolder(draft, name);
  }),
  phrase(
    `<name> ${FOLDERS}`,
    (draft, name) => /^[A-Z]{2,3}$|_/.test(name) && !isQuoted(name) && is('folders')(draft) && addName(draft, name),
  ),
];

/** "the older duplicates" says which copy goes, and not how old it is. */
const SURPLUS_COPIES = Object.entries({ older: 'newest', newer: 'oldest' } as const).map(([word, keepCopy]) =>
  phrase<Draft>(
    `[all] [the] ${word} (duplicates|dupes|duplicate (files|copies))`,
    (draft) => narrow(draft, { duplicates: true, keepCopy }) && is('files')(draft),
  ),
);

export function readObject(cursor: Cursor, draft: Draft): boolean {
  skip(cursor, ONLY);
  if (cursor.at > 0 && MAY_BE_ONE_NAME.test(cursor.text.slice(cursor.at))) return false;
  if (take(cursor, SURPLUS_COPIES, draft)) return true;
  if (attempt(cursor, () => readSingle(cursor, draft))) return true;
  const isRanked = take(cursor, RANK_LEADS, draft);
  const many =
    !isRanked && (skip(cursor, ALL) || (draft.isGeneral === true && !/^(the|my) /i.test(cursor.text.slice(cursor.at))));
  const definite = skip(cursor, THE);
  while (take(cursor, ADJECTIVES, draft));

  const isOne = (draft.select.allBut ?? draft.select.only)?.count === 1;
  const start = cursor.at;
  const understood =
    attempt(cursor, () => readList(cursor, draft, many || isOne)) ||
    take(cursor, WHOLE, draft) ||
    readNoun(cursor, draft, many);
  // "all but the newest logs" does not say how many.
  if (isOne && /s $/i.test(cursor.text.slice(start, cursor.at)) && !/\b(1|one) /i.test(cursor.text.slice(0, start))) {
    cursor.at = start;
    return false;
  }
  if (understood && (many || isOne)) draft.singular = undefined;
  // "Delete all but the newest 5 in tmp".
  if (!understood && isRanked) return draft.select.allBut !== undefined && is('files')(draft);
  // "Delete all in tmp".
  const isBareAll =
    many && !draft.isGeneral && !definite && draft.vague.size === 0 && Object.keys(draft.select).length === 0;
  return understood || (isBareAll && is('everything')(draft));
}

/** "the newest PDF". A plural, a glob, a list or "the latest music" does not say how many, and a folder has no rank. */
function readSingle(cursor: Cursor, draft: Draft): boolean {
  if (!take(cursor, SINGLE_LEADS, draft)) return false;
  const start = cursor.at;
  if (!attempt(cursor, () => readList(cursor, draft, true)) && !take(cursor, NOUNS, draft)) return false;
  if (draft.what === 'folders') return false;
  draft.singular = undefined;
  return !/(s|\)|pix|music|audio|sound) $|[*,&/]| (and|or) /i.test(cursor.text.slice(start, cursor.at));
}

/** "jpg and png files", "screenshots", "*.log", ".svn folders". */
function readList(cursor: Cursor, draft: Draft, many: boolean): boolean {
  const listed = readSubjects(cursor);
  const noun = { ...draft };
  const hasNoun = listed.length > 0 && take(cursor, NOUNS, noun);
  const what = hasNoun ? noun.what : undefined;
  if (what === 'folders' && listed.some(({ literal }) => literal === undefined)) return false;
  const isPlural = what === undefined ? many : what !== 'folders' && (many || !noun.singular);
  return addSubjects(draft, isPlural ? listed.map(withNoun) : listed, what);
}

/** "files", or "the files a.txt and b.txt". */
function readNoun(cursor: Cursor, draft: Draft, many: boolean): boolean {
  if (!take(cursor, NOUNS, draft)) return false;
  attempt(cursor, () => {
    const listed = readSubjects(cursor);
    return !many && listed.every(({ literal }) => literal !== undefined) && addSubjects(draft, listed, draft.what);
  });
  return true;
}

function addSubjects(draft: Draft, subjects: readonly Subject[], noun: Draft['what']): boolean {
  const [first] = subjects;
  if (!first || subjects.some(({ needsNoun }) => needsNoun)) return false;
  const paths = subjects.filter(({ literal }) => literal?.includes('/'));
  if (paths.length > 0 && (subjects.length > 1 || !addPath(draft, first.literal ?? ''))) return false;

  const names = subjects.map(({ literal }) => literal).filter((name) => name !== undefined && !isGlob(name));
  const index = draft.names.push(mergeTests(subjects.map(({ test }) => test))) - 1;
  for (const { wider } of subjects) if (wider) draft.axes.push(widening(wider.term, index, wider.labels, wider.test));
  draft.what = first.literal?.endsWith('/')
    ? 'folders'
    : (noun ?? (names.length === subjects.length ? 'both' : 'files'));
  draft.exactName = subjects.length === 1 && names[0] ? posix.basename(names[0]) : undefined;
  draft.singular = undefined;
  const isLoneWord = subjects.length === 1 && index === 0 && noun === undefined;
  if (isLoneWord && first.word && draft.isFolder(first.word)) draft.kindOrFolder = first.word;
  return true;
}

/** "logs/*.log" says the folder and the depth too. */
function addPath(draft: Draft, path: string): boolean {
  const folder = posix.dirname(path);
  if (folder === '**') return setDepth(draft, {});
  return !isGlob(folder) && !draft.depthSaid && narrow(draft, { folder }) && setDepth(draft, { maxDepth: 1 });
}

/** A bare word is a name only if there is such a folder: "the biggest folder" describes one. */
function namedFolder(draft: Draft, token: string): boolean {
  const name = textOf(token);
  if (!draft.isFolder(`./${name}`) || name.includes('/')) return false;
  draft.what = 'folders';
  return addName(draft, token);
}

function addName(draft: Draft, token: string): boolean {
  draft.exactName = textOf(token);
  draft.names.push(nameTest({ globs: [literalGlob(draft.exactName)] }));
  return true;
}
