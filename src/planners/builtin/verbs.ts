import { Renaming } from '../../core/recipe.js';
import { type Draft, once } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { FOLDER, FOLDERS, isGlob, isKnownExtension, SUBFOLDERS } from './subjects.js';
import { isQuoted, textOf } from './tokens.js';

const FORCE = '[force|forcefully|forcibly]';
const DELETE = `${FORCE} (deletes?|removes?|erases?|purges?|rm|get rid of)`;
const NAMES = '(file names|filenames)';

const CHARACTERS: [RegExp, string][] = [
  [/^nothing$/i, ''],
  [/^spaces?$/i, ' '],
  [/^underscores?$/i, '_'],
  [/^(dash(es)?|hyphens?)$/i, '-'],
];

const SPELLINGS: [NonNullable<Draft['verb']>, string][] = [
  ['delete', DELETE],
  ['move', '(moves?|mv)'],
  ['copy', '(copy|copies|cp|back up)'],
  ['archive', 'archives?'],
  ['compress', '(compress|compresses|gzips?)'],
  ['rename', 'renames?'],
  ['sort', '(sorts?|organises?|organizes?|groups?)'],
  ['list', '(lists?|show [me])'],
  ['count', '(counts?|how many)'],
  ['clean up', '(clean up|cleanup|clean|tidy [up]|declutter)'],
];

export const VERBS: Phrase<Draft>[] = SPELLINGS.map(([verb, words]) => phrase(words, (draft) => once(draft, { verb })));

export const FIND = '(finds?|locates?|search for|searches for|look for)';

const renames = (draft: Draft, renaming: Renaming, what?: 'files'): boolean =>
  isUsable(renaming) && once(draft, { verb: 'rename', renaming, what });

/** Openings that are the verb and its manner at once. Those that set `what` need no object after them. */
export const OPENINGS: Phrase<Draft>[] = [
  phrase('put', (draft) => once(draft, { verb: 'move', puts: true })),
  phrase('replace <text> with <text> in the names of', (draft, text, to) => renames(draft, replacing(text, to))),
  phrase(`replace <text> with <text> in [all] [the] ${NAMES}`, (draft, text, to) =>
    renames(draft, replacing(text, to), 'files'),
  ),
  phrase(`lowercase [all] [the] ${NAMES}`, (draft) => renames(draft, { change: 'lowercase' }, 'files')),
  phrase('add [the|a] prefix <text> to', (draft, text) => renames(draft, { change: 'prefix', text: meaningOf(text) })),
  phrase('add [the|a] suffix <text> to', (draft, text) => renames(draft, { change: 'suffix', text: meaningOf(text) })),
  phrase(
    '(dedupe|de-dupe|deduplicate)',
    (draft) => once(draft, { verb: 'delete' }) && once(draft.select, { duplicates: true }),
  ),
];

const renamed = (draft: Draft, renaming: Renaming): boolean =>
  draft.verb === 'rename' && isUsable(renaming) && once(draft, { renaming });

const SORT_KEYS: [NonNullable<Draft['sortBy']>, string][] = [
  ['type', '[file] (type|types|kind)|filetype'],
  ['extension', '[file] extensions?'],
  ['date', '[modification] date [modified]'],
  ['day', 'day'],
  ['month', 'month|year and month'],
  ['year', 'year'],
];

/** Clauses that say how the verb is to be done. */
export const MANNERS: Phrase<Draft>[] = [
  ...SORT_KEYS.map(([sortBy, words]) =>
    phrase<Draft>(`(by|according to) [their] (${words})`, (draft) => draft.verb === 'sort' && once(draft, { sortBy })),
  ),
  phrase(`(into|in) [separate] (${FOLDERS}|${SUBFOLDERS})`, (draft) => draft.verb === 'sort'),
  phrase('to (lowercase|lower case|lower-case)', (draft) => renamed(draft, { change: 'lowercase' })),
  phrase('to (uppercase|upper case|upper-case)', (draft) => renamed(draft, { change: 'uppercase' })),
  phrase('[by] replacing <text> with <text>', (draft, text, to) => renamed(draft, replacing(text, to))),
  phrase('[by] adding [the|a] prefix <text>', (draft, text) =>
    renamed(draft, { change: 'prefix', text: meaningOf(text) }),
  ),
  phrase('[by] adding [the|a] suffix <text>', (draft, text) =>
    renamed(draft, { change: 'suffix', text: meaningOf(text) }),
  ),
  phrase('to <name> [files]', renamedTo),
  phrase('with gzip', (draft) => draft.verb === 'compress'),
  phrase('(keeping|keep) one [copy] [of each]', (draft) => draft.select.duplicates === true),
  phrase('[there] [do i have] [?]', (draft) => draft.verb === 'count' || draft.verb === 'list'),
  phrase("(its|it's|it is) a mess", (draft) => draft.verb === 'clean up' || draft.verb === 'sort'),
  phrase(
    `[then] ${DELETE} [the|any] (emptied|empty|now empty) (${FOLDERS}|${SUBFOLDERS}) [left behind]`,
    (draft) => takesFilesAway(draft) && once(draft, { thenRemove: 'emptied' }),
  ),
  phrase(`[then] ${DELETE} [the] [empty] (<name> [${FOLDER}]|${FOLDER} <name>)`, (draft, token) => {
    const fold = (name = ''): string => name.replace(/^\.\/|\/$/g, '').toLowerCase();
    return (
      takesFilesAway(draft) &&
      fold(textOf(token)) === fold(draft.select.folder) &&
      once(draft, { thenRemove: 'source' })
    );
  }),
];

function takesFilesAway({ verb }: Draft): boolean {
  return verb === 'move' || verb === 'archive' || verb === 'sort';
}

/** One name to another, or one extension to another. */
function renamedTo(draft: Draft, token: string): boolean {
  const to = textOf(token);
  if (draft.exactName !== undefined) {
    const isName = isQuoted(token) || /^[^.]+\./.test(to) || draft.what === 'folders';
    return isName && !isGlob(to) && renamed(draft, { change: 'name', to });
  }
  const extension = /^\*?\.(\w+)$/.exec(to)?.[1] ?? (isKnownExtension(to) ? to : undefined);
  const hasOneExtension = draft.names.some(
    ({ kinds, globs }) => kinds.length === 0 && globs.every((glob) => /^\*\.\w+$/.test(glob)),
  );
  return extension !== undefined && hasOneExtension && renamed(draft, { change: 'extension', to: extension });
}

function replacing(text: string, to: string): Renaming {
  return { change: 'replace', text: meaningOf(text), to: meaningOf(to) };
}

function meaningOf(token: string): string {
  return CHARACTERS.find(([word]) => word.test(token))?.[1] ?? textOf(token);
}

function isUsable(renaming: Renaming): boolean {
  return Renaming.safeParse(renaming).success;
}
