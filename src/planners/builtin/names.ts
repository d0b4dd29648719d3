// Clauses about names: "named x", "starting with x", "with the extension x", "except x".
import { literalGlob } from '../../recipes/kinds.js';
import { regexProblem } from '../../recipes/name-regex.js';
import { type Draft, hasException, nameTest, narrow, once } from './draft.js';
import { attempt, type Cursor, filler, type Phrase, phrase, skip, take } from './pattern.js';
import { FOLDER, FOLDERS, globOf, isGlob, isKnownExtension, mergeTests, readSubjects, withNoun } from './subjects.js';
import { isQuoted, textOf } from './tokens.js';
import { widening } from './vague.js';

const NAME = '(names?|filenames?|file names?)';
const IN_NAME = `in [the|their|its] ${NAME}`;
const WHOSE = `[whose ${NAME}|with [a] ${NAME} [that|which]]`;
const SPACES = '[a] (spaces?|whitespaces?|white spaces?|blanks)';

/** How a clause turns each of its names into a glob, and the looser glob that it might also mean. */
interface Shape {
  strict(text: string): string | undefined;
  loose?(glob: string): string;
}

const part =
  (before: string, after: string) =>
  (text: string): string | undefined => {
    // In 'with "?" in the name', it is the character. As a wildcard it would take every file.
    const glob = /^[*?]+$/.test(text) ? literalGlob(text) : globOf(text);
    return glob && before + glob + after;
  };

const extensionGlob = (text: string): string | undefined =>
  /^(\*?\.)?[\w+~-]+(\.\w+)?$/.test(text) ? `*.${text.replace(/^\*?\./, '')}` : undefined;

const withAnyExtension = (glob: string): string => `${glob}.*`;

const SHAPES: [string, Shape][] = [
  [`(named|called|with [the] ${NAME}|whose ${NAME} (is|are)) <names>`, { strict: globOf, loose: withAnyExtension }],
  [
    `(like|matching|match|matches|(named|with ${NAME}) (like|matching)|whose ${NAME} (match|matches)) [the] [pattern] <names>`,
    { strict: (text) => (isGlob(text) ? globOf(text) : undefined) },
  ],
  [`${WHOSE} (starts?|starting|begins?|beginning) with <names>`, { strict: part('', '*') }],
  [`${WHOSE} (ends?|ending) (with|in) <names>`, { strict: part('*', ''), loose: withAnyExtension }],
  [
    `((whose ${NAME}|with ${NAME} [that]) (contains?|containing|includes?) [the (word|text)] <names>|(with|containing|having|have|contains?) [the (word|text)] <names> ${IN_NAME})`,
    { strict: part('*', '*') },
  ],
  ['(with|having|have) [the|an?] [file] extensions? <names>', { strict: extensionGlob }],
  [
    '(with|having|have) [the|an?] <names> [file] extensions?',
    // Before the noun, a word may describe rather than name: "with unknown extensions".
    { strict: (text) => (text.includes('.') || isKnownExtension(text) ? extensionGlob(text) : undefined) },
  ],
];

const HAS_SPACES = `((with|containing|having|have|contains?) ${SPACES} ${IN_NAME}|whose ${NAME} (contains?|have|has) ${SPACES})`;

const MATCHING = `[whose ${NAME}|with [a] ${NAME} [that]] (matching|match|matches)`;

export const NAME_CLAUSES: Phrase<Draft>[] = [
  ...SHAPES.map(([words, shape]) => phrase<Draft>(words, (draft, list) => addNames(draft, list, shape))),
  phrase(`${MATCHING} [the] (regex|regexp|regular expression) <regex>`, addRegex),
  // Without that word, /tmp/ is a path and "*.log" a glob.
  phrase(
    `${MATCHING} [the pattern] <regex>`,
    (draft, token) => /^\/.*[\\^$|+[].*\/i?$|^\^/.test(textOf(token)) && addRegex(draft, token),
  ),
  phrase('(with no|without [an|any]|(have|has|having) no) [file] extensions?', (draft) =>
    narrow(draft, { nameRegex: '^[^.]+$' }),
  ),
  phrase(HAS_SPACES, (draft) => !hasException(draft) && draft.names.push(nameTest({ globs: ['* *'] })) > 0),
  phrase(
    '(ignoring case|case insensitive|case-insensitive|case insensitively|in any (case|capitals)|regardless of case)',
    (draft) => once(draft, { anyCase: true }),
  ),
  phrase('(case sensitive|case-sensitive)', (draft) => once(draft, { anyCase: false })),
];

function addNames(draft: Draft, list: string, { strict, loose }: Shape): boolean {
  const tokens = namesIn(list);
  const globs = tokens.flatMap((token) => strict(textOf(token)) ?? []);
  if (hasException(draft) || globs.length < tokens.length) return false;
  // "with a and b in the name" may ask for both or for either.
  if (globs.length > 1 && globs.every((glob) => /^\*.*\*$/.test(glob)) && !/ or /i.test(list)) return false;
  const index = draft.names.push(nameTest({ globs })) - 1;
  const bare = draft.what === 'folders' ? [] : globs.filter((glob) => !/\.|[*~]$/.test(glob));
  if (loose && bare.length > 0) {
    const labels: [string, string] = ['as written', 'with any extension'];
    draft.axes.push(widening(textOf(tokens[0] ?? ''), index, labels, { globs: bare.map(loose) }));
  }
  const [only] = tokens.map(textOf);
  if (strict === globOf && tokens.length === 1 && only && !isGlob(only)) draft.exactName = only;
  draft.singular = undefined;
  return true;
}

function addRegex(draft: Draft, token: string): boolean {
  const [, source = textOf(token), anyCase] = /^\/(.+)\/(i?)$/.exec(textOf(token)) ?? [];
  const nameRegex = anyCase ? `(?i)${source}` : source;
  // One with a slash is about a path, and would fit no name.
  return !source.includes('/') && !regexProblem(nameRegex) && narrow(draft, { nameRegex });
}

export function namesIn(list: string): string[] {
  return list.split(' ').filter((token) => !/^(,|or|and)$/i.test(token));
}

const EXCEPT = filler(
  '(except [for]|excluding|other than|apart from|not|but [not]|(but|and) (keep|leave|skip)|, leave|leaving|keeping|skipping)',
);
const KEEPS_ORIGINALS =
  /^((,|but|and) )?(keep|keeping|leave|leaving) (the )?(?<kept>original|backup)s? (?!folder|files)/i;
const THE = filler('[all|any] [the|my]');
const IS_NOT = filler("(isn't|aren't|not)");
const A = filler('an?');
const ALONE = filler('(alone|untouched|where (they are|it is))');
const MORE = filler('(, [and|or]|and|or)');
const NOUN = filler('files');

const EXCEPTIONS: Phrase<Draft>[] = [
  phrase(
    `[(those|ones|files|anything|what's) [that are]] (in|under|inside) [the] (<name> [${FOLDER}]|${FOLDER} <name>)`,
    exceptFolder,
  ),
  phrase(`(<name> (${FOLDER}|${FOLDERS})|${FOLDER} <name>)`, exceptFolder),
  phrase('<name>', (draft, token) => textOf(token).endsWith('/') && exceptFolder(draft, token)),
  phrase('hidden (files|ones)', (draft) => exceptGlobs(draft, ['.*'])),
  ...SHAPES.map(([words, { strict, loose }]) =>
    phrase<Draft>(`(those|ones|files|anything) [that|which] [are] ${words}`, (draft, list) => {
      const globs = namesIn(list).flatMap((token) => strict(textOf(token)) ?? []);
      if (globs.length < namesIn(list).length) return false;
      // "except those named Tax" must not let "Tax 2024.pdf" through.
      const words = strict === globOf ? globs.filter((glob) => !/[*?.]/.test(glob)).map(anywhere) : [];
      return exceptGlobs(
        draft,
        words.length === globs.length ? words : [...globs, ...words, ...(loose ? globs.map(loose) : [])],
      );
    }),
  ),
];

const BARE_EXCEPTIONS: Phrase<Draft>[] = [
  phrase(
    '<name>',
    (draft, word) =>
      draft.isFolder(word) && exceptFolder(draft, word) && exceptGlobs(draft, [anywhere(literalGlob(word))]),
  ),
  phrase(
    '<name>',
    (draft, word) => /^(README|LICENSE|LICENCE|CHANGELOG|Makefile)$/i.test(word) && exceptGlobs(draft, [`${word}*`]),
  ),
];

/** An exception is always read in its widest sense, which is the narrowest for the task. */
export function readException(cursor: Cursor, draft: Draft): boolean {
  // This says what becomes of the files, even beside a folder of that name.
  const kept = KEEPS_ORIGINALS.exec(cursor.text.slice(cursor.at))?.groups?.kept?.toLowerCase();
  if (kept === 'original' || (kept === 'backup' && draft.verb !== 'delete')) return false;
  const readAny = (): boolean => {
    skip(cursor, THE);
    return (
      take(cursor, EXCEPTIONS, draft) ||
      attempt(cursor, () => exceptSubjects(cursor, draft)) ||
      take(cursor, BARE_EXCEPTIONS, draft)
    );
  };
  // "isn't a PDF" names a kind. "keeping a backup" does not, and "aren't in backup" may be about copies.
  const readKind = (): boolean => exceptSubjects(cursor, draft, skip(cursor, A));
  const readList = (lead: Phrase<unknown>[], readOne: () => boolean): boolean => {
    if (!attempt(cursor, () => skip(cursor, lead) && readOne())) return false;
    while (attempt(cursor, () => skip(cursor, MORE) && readOne()));
    skip(cursor, ALONE);
    return true;
  };
  return readList(EXCEPT, readAny) || readList(IS_NOT, readKind);
}

function exceptSubjects(cursor: Cursor, draft: Draft, hasArticle = false): boolean {
  const listed = readSubjects(cursor);
  const hasNoun = skip(cursor, NOUN) || hasArticle;
  const isUnsure = listed.some(({ needsNoun, literal }) => (needsNoun && !hasNoun) || literal?.includes('/'));
  if (listed.length === 0 || isUnsure) return false;
  const tests = listed.flatMap((subject) => {
    const { literal, wider } = subject;
    // 'except "legal"' must not let legal-2024.log through.
    if (literal !== undefined && !/[*?.]/.test(literal)) return [{ globs: [anywhere(literalGlob(literal))] }];
    return [withNoun(subject).test, wider?.test ?? {}, literal?.includes('[') ? { globs: [literalGlob(literal)] } : {}];
  });
  draft.select.except = { ...mergeTests([draft.select.except ?? {}, ...tests]), anyCase: true };
  for (const { word } of listed) if (word && draft.isFolder(word)) exceptFolder(draft, word);
  return true;
}

/** In the singular too: "except Taxes" must not let tax-2024.pdf through. */
function anywhere(word: string): string {
  return `*${word.replace(/(?<=\w{3})((?<=x|ss|[cs]h)es|ies|(?<=\w{4})(?<!s)s)$/i, '')}*`;
}

function exceptGlobs(draft: Draft, globs: string[]): boolean {
  draft.select.except = { ...mergeTests([draft.select.except ?? {}, { globs }]), anyCase: true };
  return true;
}

/** The folder must be there: a slip in its name, or a word that only describes it, would protect nothing. */
function exceptFolder(draft: Draft, token: string): boolean {
  const name = textOf(token);
  const isSure = draft.isFolder(name) || ((isQuoted(token) || /^\.\w|_/.test(name)) && !name.includes('/'));
  if (!isSure || isGlob(name) || name.includes('..')) return false;
  draft.select.exceptFolders = [...(draft.select.exceptFolders ?? []), name];
  return true;
}
