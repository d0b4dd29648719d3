import { Renaming } from '../../core/recipe.js';
import { hasFields, hasPlaceholder } from '../../core/template.js';
import { type Draft, nameTest, once } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { FOLDER, FOLDERS, isGlob, isKnownExtension, SUBFOLDERS } from './subjects.js';
import { isQuoted, textOf } from './tokens.js';

const FORCE = '[force|forcefully|forcibly]';
export const DELETE = `${FORCE} [permanently] (deletes?|auto-delete|removes?|auto-remove|expire|erases?|purges?|rm|del|unlink|wipe [out]|nuke|prune|get rid of|clear (out|away))`;
export const TRASH = '(trash|auto-trash|bin|recycle|discard|ditch|(throw|toss|chuck) (away|out))';
export const NAMES = '(file names|filenames)';

const CHARACTERS: [RegExp, string][] = [
  [/^nothing$/i, ''],
  [/^spaces?$/i, ' '],
  [/^underscores?$/i, '_'],
  [/^(dash(es)?|hyphens?)$/i, '-'],
];

const SPELLINGS: [NonNullable<Draft['verb']>, string][] = [
  ['delete', DELETE],
  ['trash', TRASH],
  ['move', '(moves?|auto-move|relocate|transfer|shift|bring|pull|drag|migrate)'],
  ['copy', '(copy|copies|back up|backup|(make|save) (a copy|copies|a backup) of)'],
  ['archive', '(archives?|auto-archive)'],
  ['compress', '(compress|compresses)'],
  ['extract', '(extracts?|unzips?|unpacks?|untar)'],
  ['pack', '((zip|pack) [up]|(make|create) a zip [file|archive] (of|from))'],
  ['flatten', 'flattens?'],
  ['rename', 'renames?'],
  ['sort', '(sorts? [out]|auto-sort|organises?|organizes?|groups?|arrange|split [up]|separate|categorise|categorize)'],
  ['list', '(lists?|show [me]|display|(give me|make) a list of)'],
  ['count', '(counts?|[tell me] how many)'],
  ['clean up', '(clean up|cleanup|clean|tidy [up]|declutter)'],
];

export const VERBS: Phrase<Draft>[] = [
  ...SPELLINGS.map(([verb, words]) => phrase<Draft>(words, (draft) => once(draft, { verb }))),
  phrase('mv', (draft) => once(draft, { verb: 'move', isShell: true })),
  phrase('cp', (draft) => once(draft, { verb: 'copy', isShell: true })),
  phrase('gzips?', (draft) => once(draft, { verb: 'compress', each: true })),
];

/** What follows "should be". */
export const PARTICIPLES: Phrase<Draft>[] = Object.entries({
  delete: '(deleted|removed|erased|purged|gone)',
  trash: '(trashed|binned|thrown (away|out))',
  move: 'moved',
  copy: '(copied|backed up)',
  archive: 'archived',
  compress: '(compressed|gzipped)',
  extract: '(extracted|unzipped|unpacked)',
  rename: 'renamed',
  sort: '(sorted|organised|organized)',
} satisfies Partial<Record<NonNullable<Draft['verb']>, string>>).map(([verb, words]) =>
  phrase(words, (draft) => once(draft, { verb: verb as Draft['verb'] })),
);

/** Verbs of moving after which "in" gives the destination. */
export const PUTS: Phrase<Draft>[] = [
  phrase('(put|place|stick|stash|store|stow|shove|gather|collect|consolidate|file [away])', (draft) =>
    once(draft, { verb: 'move', puts: true }),
  ),
  phrase('(send|throw|toss|chuck|sling|drop|dump)', (draft) =>
    once(draft, { verb: 'move', puts: true, needsKnownPlace: true }),
  ),
];

export const FIND = '(finds?|locates?|search for|searches for|look for)';

export const startsRenaming = (draft: Draft, renaming: Renaming | undefined, what?: 'files'): boolean =>
  renaming !== undefined && once(draft, { verb: 'rename', what }) && setRenaming(draft, renaming);

/** `words` go on with "the file names", or with "the names of" and an object. */
export const ofNames = (words: string, renamingOf: (...texts: string[]) => Renaming | undefined): Phrase<Draft>[] => [
  phrase(`${words} [all] [the] ${NAMES}`, (draft, ...texts) => startsRenaming(draft, renamingOf(...texts), 'files')),
  phrase(`${words} the (names?|${NAMES}) of`, (draft, ...texts) => startsRenaming(draft, renamingOf(...texts))),
];

/** Openings that are the verb and its manner at once. Those that set `what` need no object after them. */
export const OPENINGS: Phrase<Draft>[] = [
  ...PUTS,
  phrase('prefix', (draft) => once(draft, { verb: 'rename', affix: 'prefix' })),
  phrase('suffix', (draft) => once(draft, { verb: 'rename', affix: 'suffix' })),
  phrase('change [the] [file] extensions? of', (draft) => once(draft, { verb: 'rename', isAboutExtension: true })),
  phrase(
    '(rename [all] [the] <name> [extensions?]|change [all] [the] <name> [[file] extensions?]) to <name>',
    changesExtension,
  ),
  ...ofNames('(remove|strip|take|drop|cut) ([the|all] <text>|the text <name>) (from|off [of]|out of)', (text) =>
    replacing(text, 'nothing'),
  ),
  ...ofNames('replace <text> with <text> in', replacing),
  phrase(`replace <text> in [all] [the] ${NAMES} with <text>`, (draft, text, to) =>
    startsRenaming(draft, replacing(text, to), 'files'),
  ),
  ...ofNames('(prepend <text> to|(add|put|stick) <text> (to|at|on) the (start|front|beginning) of)', (text) => ({
    change: 'prefix',
    text: meaningOf(text),
  })),
  // A suffix goes before the extension, and what is appended with a dot is meant to go after it.
  ...ofNames('(append <text> to|(add|put|stick) <text> (to|at|on) the end of)', (text) =>
    meaningOf(text).startsWith('.') ? undefined : { change: 'suffix', text: meaningOf(text) },
  ),
  phrase(`(make|convert|change) [all] [the] ${NAMES} [to] (lowercase|lower case)`, (draft) =>
    startsRenaming(draft, { change: 'lowercase' }, 'files'),
  ),
  phrase(`lowercase [all] [the] ${NAMES}`, (draft) => startsRenaming(draft, { change: 'lowercase' }, 'files')),
  phrase('which', (draft) => once(draft, { verb: 'list' })),
  phrase('add [the|a] prefix <text> to', (draft, text) =>
    startsRenaming(draft, { change: 'prefix', text: meaningOf(text) }),
  ),
  phrase('add [the|a] suffix <text> to', (draft, text) =>
    startsRenaming(draft, { change: 'suffix', text: meaningOf(text) }),
  ),
  phrase(
    '(dedupe?|de-dupe|deduplicate|de-duplicate)',
    (draft) => once(draft, { verb: 'delete' }) && once(draft.select, { duplicates: true }),
  ),
];

export function setRenaming(draft: Draft, said: Renaming): boolean {
  const renaming = withFieldsFilled(said);
  return draft.verb === 'rename' && Renaming.safeParse(renaming).success && once(draft, { renaming });
}

/** Only a template fills in fields, so a prefix or suffix with one becomes a template. Undefined if it can't. */
function withFieldsFilled(renaming: Renaming): Renaming | undefined {
  const { change } = renaming;
  const text = 'to' in renaming ? renaming.to : 'text' in renaming ? renaming.text : '';
  if (change === 'template' || !hasPlaceholder(text)) return renaming;
  if (change !== 'prefix' && change !== 'suffix') return undefined;
  const joined = change === 'prefix' ? `${text}{name}` : `{name}${text}`;
  const to = joined.replace(/\}(?=\{name\}$)|(?<=^\{name)\}(?=\{)/, '} ');
  return hasFields(text) && !text.includes('{name}') ? { change: 'template', to } : undefined;
}

/** Clauses that say how the verb is to be done. */
export const MANNERS: Phrase<Draft>[] = [
  phrase('to (lowercase|lower case|lower-case)', (draft) => setRenaming(draft, { change: 'lowercase' })),
  phrase('to (uppercase|upper case|upper-case)', (draft) => setRenaming(draft, { change: 'uppercase' })),
  phrase('[by] replacing <text> with <text>', (draft, text, to) => setRenaming(draft, replacing(text, to))),
  phrase('[by] adding [the|a] prefix <text>', (draft, text) =>
    setRenaming(draft, { change: 'prefix', text: meaningOf(text) }),
  ),
  phrase('[by] adding [the|a] suffix <text>', (draft, text) =>
    setRenaming(draft, { change: 'suffix', text: meaningOf(text) }),
  ),
  phrase('to <name> [files]', renamedTo),
  phrase(
    '(to|as|using|with) [the] [pattern|template|format] <name>',
    (draft, token) => !draft.affix && setRenaming(draft, { change: 'template', to: textOf(token) }),
  ),
  phrase(
    'with <text>',
    (draft, text) => draft.affix !== undefined && setRenaming(draft, { change: draft.affix, text: meaningOf(text) }),
  ),
  phrase('(away|out)', (draft) => draft.needsKnownPlace === true && intoBin(draft)),
  phrase(
    '(to|into|in) [the|my] (trash [can|bin]|(recycle|recycling|rubbish) bin|wastebasket)',
    (draft) => !draft.isFolder('./trash') && intoBin(draft),
  ),
  phrase('(to|into|in) the bin', (draft) => !draft.isFolder('./bin') && intoBin(draft)),
  phrase('(to|into|in) the system (trash|bin)', intoBin),
  phrase('(permanently|for good)', (draft) => draft.verb === 'delete'),
  phrase('with gzip', (draft) => draft.verb === 'compress' && once(draft, { each: true })),
  phrase('(keeping|keep) one [copy] [of each]', (draft) => draft.select.duplicates === true),
  phrase('[there] [do i have|have i got] [?]', (draft) => draft.verb === 'count' || draft.verb === 'list'),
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

function intoBin(draft: Draft): boolean {
  if (draft.verb !== 'move' || draft.to !== undefined) return false;
  Object.assign(draft, { verb: 'trash', puts: undefined });
  return true;
}

function takesFilesAway({ verb = 'list' }: Draft): boolean {
  return ['move', 'archive', 'sort', 'flatten'].includes(verb);
}

/** "Rename .jpeg to .jpg". Unless both are known extensions, they may be the names of hidden files. */
function changesExtension(draft: Draft, ...tokens: string[]): boolean {
  const [from = '', to = ''] = tokens.map((token) => /^\.(\w+)$/.exec(token)?.[1] ?? '');
  if (!isKnownExtension(from) || !isKnownExtension(to)) return false;
  draft.names.push(nameTest({ globs: [`*.${from}`] }));
  return startsRenaming(draft, { change: 'extension', to }, 'files');
}

/** One name to another, or one extension to another. */
function renamedTo(draft: Draft, token: string): boolean {
  const to = textOf(token);
  if (draft.exactName !== undefined) {
    const isName = isQuoted(token) || /^[^.]+\./.test(to) || draft.what === 'folders';
    return isName && !isGlob(to) && !hasFields(to) && setRenaming(draft, { change: 'name', to });
  }
  const extension = /^\*?\.(\w+)$/.exec(to)?.[1] ?? (isKnownExtension(to) ? to : undefined);
  const hasOneExtension = draft.names.some(
    ({ kinds, globs }) => kinds.length === 0 && globs.every((glob) => /^\*\.\w+$/.test(glob)),
  );
  return extension !== undefined && hasOneExtension && setRenaming(draft, { change: 'extension', to: extension });
}

function replacing(text: string, to: string): Renaming {
  return { change: 'replace', text: meaningOf(text), to: meaningOf(to) };
}

function meaningOf(token: string): string {
  return CHARACTERS.find(([word]) => word.test(token))?.[1] ?? textOf(token);
}
