// Turns a parsed sentence into its readings: one for each way of settling what it leaves open.
import { extname } from 'node:path';
import type { Assessment, Reading } from '../../core/assessment.js';
import type { Action, Recipe, Selector } from '../../core/recipe.js';
import { hasFields, piecesOf } from '../../core/template.js';
import { hasTimeCriteria } from '../../recipes/criteria.js';
import { describeRecipe } from '../../recipes/describe.js';
import { sortTemplate } from '../../recipes/targets.js';
import { type Axis, type Draft, nameTest } from './draft.js';
import { misfitOf, ONLY_FILES } from './misfit.js';
import { missingIntentOf } from './missing-intent.js';
import { rankMisfit } from './ranks.js';
import { isKnownExtension } from './subjects.js';
import {
  CAPITALS,
  CLEAN_UP,
  DEPTH,
  filesOrFolder,
  kindOrFolder,
  NESTED_EMPTY,
  SORT_KEY,
  VAGUE,
  WITH_CONTENTS,
  withExtension,
} from './vague.js';

type Chore = Reading & { recipe: Recipe };

export const MOST_READINGS = 64;

/** A string says what the sentence lacks, or what in it does not fit together. */
export function assess(draft: Draft): Assessment | string {
  const action = actionOf(draft);
  if (typeof action === 'string') return action;
  const select = selectorOf(draft, action);
  const misfit = misfitOf(draft, action, select) ?? rankMisfit(draft, action, select);
  if (misfit) return misfit;

  const axes = axesOf(draft, select);
  if (axes.reduce((count, axis) => count * axis.choices.length, 1) > MOST_READINGS)
    return 'the task leaves too much open';
  const thenRemove = draft.thenRemove ?? (action.verb === 'flatten' ? 'emptied' : undefined);
  const recipe: Recipe = { action, select, ...(thenRemove && { thenRemove }), ...draft.clash };
  const missingIntent = missingIntentOf(draft, select);
  const saysWhich = isFiltered(draft) || select.folder !== undefined || draft.what === 'everything';
  return {
    readings: axes
      .reduce<Chore[]>(branch, [{ text: '', recipe, breadth: 0, choices: {} }])
      .map((reading) => ({ ...reading, text: describeRecipe(reading.recipe) })),
    doubts: axes.map(({ term, question, fine }) => ({ term, question, fine })),
    explicitScope: saysWhich && missingIntent === undefined && axes.every((axis) => axis.fine),
    missingIntent,
  };
}

function branch(readings: Chore[], { term, choices }: Axis): Chore[] {
  return choices.flatMap(({ label, breadth, settle }) =>
    readings.map((reading) => {
      const recipe = structuredClone(reading.recipe);
      settle(recipe);
      return { ...reading, recipe, breadth: reading.breadth + breadth, choices: { ...reading.choices, [term]: label } };
    }),
  );
}

function actionOf(draft: Draft): Action | string {
  const { verb, finds, sortBy, renaming } = draft;
  const by = sortBy === 'date' ? 'month' : sortBy;
  const isByDate = by !== undefined && by !== 'type' && by !== 'extension';
  // "photos taken in 2019, by month"
  const said = draft.sortDate ?? (isByDate && draft.select.dated?.by === 'taken' ? 'taken' : undefined);
  const date = said === 'modified' ? undefined : said;
  if (isByDate && piecesOf(draft.to ?? '').some((piece) => typeof piece !== 'string' && 'date' in piece))
    return 'the task says twice how to make folders by date; use a field such as {taken:YYYY/MM} alone';
  const place = verb === 'archive' && by ? (draft.to ?? './archive') : draft.to;
  const to = by && place !== undefined ? `${place.replace(/\/$/, '')}/${sortTemplate({ by, date })}` : place;
  if (draft.groups && !by && (verb !== 'sort' || to !== undefined)) return 'the task does not say which folders';
  if (by && to === undefined && verb === 'move') return { verb: 'sort', by, ...(date && { date }) };
  const originals = draft.originals === 'keep' ? undefined : draft.originals;
  switch (verb) {
    case undefined:
      return finds ? { verb: 'list' } : 'the task does not say what to do';
    case 'move':
    case 'copy':
      return to === undefined ? 'the task does not say where to' : { verb, to };
    case 'archive':
      return to === undefined ? { verb } : { verb, to };
    case 'clean up':
      return { verb: 'archive' };
    case 'sort':
      if (to === undefined) return { verb, by: by ?? 'type', ...(date && { date }) };
      return by || hasFields(to) || draft.names.length > 0
        ? { verb: 'move', to }
        : 'the task does not say by what to sort';
    case 'extract':
    case 'pack':
      return { verb, ...(to !== undefined && { to }), ...(originals && { originals }) };
    // As in a file manager, to compress a folder is to zip it.
    case 'compress':
      return draft.what === 'folders' && draft.exactName && !draft.each ? { verb: 'pack' } : { verb };
    case 'rename':
      return renaming ? { verb, renaming } : 'the task does not say what the new names are';
    default:
      return { verb };
  }
}

function selectorOf(draft: Draft, action: Action): Selector {
  const { verb } = action;
  const names = draft.names.map((test) => ({ ...test, anyCase: draft.anyCase ?? false }));
  if (verb === 'extract' && draft.what === 'everything' && names.length === 0 && draft.to === undefined)
    names.push(nameTest({ extensions: ['zip', 'tar', 'tgz', 'tar.gz'] }));
  const globs = names.flatMap((test) => test.globs);
  const namesDotfile = globs.some(
    (glob) => glob.startsWith('.') || !isKnownExtension(/^\*\.(\w+)$/.exec(glob)?.[1] ?? 'txt'),
  );
  const project = draft.what === 'project files' ? projectFolder(draft) : undefined;
  return {
    what: whatOf(draft, verb),
    // What is shown before it happens takes in all that the sentence says. What happens unasked leaves dotfiles be.
    hidden: namesDotfile || ['delete', 'trash', 'list', 'count'].includes(verb),
    names,
    ...(project && { folder: project }),
    ...(verb === 'flatten' && { minDepth: 2 }),
    ...draft.select,
    ...(draft.anyCase && draft.select.nameRegex && { nameRegex: `(?i)${draft.select.nameRegex}` }),
  };
}

/** With any condition, "everything" is files: a folder that fits it may hold files that don't. */
function whatOf(draft: Draft, verb: Action['verb']): Selector['what'] {
  if (draft.what === 'everything') {
    const takesFolders =
      ['move', 'copy', 'archive', 'delete', 'trash', 'list', 'count'].includes(verb) &&
      draft.verb !== 'clean up' &&
      draft.verb !== 'sort';
    return takesFolders && !isFiltered(draft) && draft.select.maxDepth === undefined ? 'both' : 'files';
  }
  if (draft.what === 'both' && ONLY_FILES.includes(verb)) return 'files';
  return draft.what === undefined || draft.what === 'project files' ? 'files' : draft.what;
}

export function isFiltered({ select, names, vague }: Draft): boolean {
  const conditions = Object.keys(select).filter((key) => !['folder', 'minDepth', 'maxDepth'].includes(key));
  return conditions.length > 0 || names.length > 0 || vague.size > 0;
}

function projectFolder({ isFolder }: Draft): string | undefined {
  return ['projects', 'project'].find(isFolder);
}

function byDate(draft: Draft): Axis {
  const choices = (['month', 'year'] as const).map((sortBy, breadth) => ({
    label: `by ${sortBy}`,
    breadth,
    settle: (recipe: Recipe) => Object.assign(recipe, { action: actionOf({ ...draft, sortBy }) }),
  }));
  return { term: 'by date', question: '"by date" does not say how finely', choices };
}

function axesOf(draft: Draft, select: Selector): Axis[] {
  const vague = [...draft.vague]
    .filter((word) => VAGUE[word].settledBy.every((key) => ({ ...select.dated, ...select })[key] === undefined))
    .map((word): Axis => ({ term: word, question: `"${word}" has no cut-off`, choices: VAGUE[word].choices }));
  const isBareCleanUp = draft.verb === 'clean up' && !isFiltered(draft) && select.what === 'files';
  const { kindOrFolder: word = '', to = '' } = draft;
  const isEither =
    word !== '' &&
    select.folder === undefined &&
    to
      .replace(/^[.~]\//, '')
      .split('/')[0]
      ?.toLowerCase() !== word.toLowerCase();
  // "Delete exports older than a week", "Prefix scans with today's date".
  const { pluralFolder, renaming } = draft;
  const isForEach = hasTimeCriteria(select) || select.dated || (renaming && renaming.change !== 'name');
  const mayMeanItsFiles = pluralFolder !== undefined && select.folder === undefined && Boolean(isForEach);
  const hasLetters = select.names.some(({ globs }) => globs.some((glob) => /\p{L}/u.test(glob)));
  return [
    ...vague,
    isBareCleanUp && CLEAN_UP,
    draft.verb === 'sort' && draft.sortBy === undefined && draft.to === undefined && SORT_KEY,
    draft.sortBy === 'date' && byDate(draft),
    ...draft.axes,
    (draft.verb === 'delete' || draft.verb === 'trash') &&
      select.what === 'folders' &&
      !isFiltered(draft) &&
      WITH_CONTENTS,
    select.empty !== undefined && select.what !== 'files' && NESTED_EMPTY,
    isEither && kindOrFolder(word),
    mayMeanItsFiles && filesOrFolder(pluralFolder),
    extensionAtStake(draft),
    hasLetters && draft.anyCase === undefined && CAPITALS,
    // A project is a tree, so its files are at any depth. Tidying up is about what lies loose at the top.
    !draft.depthSaid &&
      draft.verb !== 'flatten' &&
      draft.what !== 'project files' &&
      (isBareCleanUp ? { ...DEPTH, choices: DEPTH.choices.slice(0, 1) } : DEPTH),
  ].filter((axis) => axis !== false);
}

/** "Rename report.pdf to 'Final Report'" */
function extensionAtStake({ renaming, exactName = '', what }: Draft): Axis | false {
  const extension = extname(exactName);
  const mayLoseIt = renaming?.change === 'name' && what !== 'folders' && !/\.(?!\d+$)\w+$/.test(renaming.to);
  return mayLoseIt && isKnownExtension(extension.slice(1)) && withExtension(renaming.to, extension);
}
