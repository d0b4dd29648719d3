// A recipe in words. This is what the person approves, so it is made from the recipe and never from the task's text.
import {
  type Action,
  type Chore,
  choresOf,
  type NameTest,
  type Recipe,
  type Renaming,
  type Selector,
  type When,
} from '../core/recipe.js';
import { describeSpan } from '../core/time.js';
import { capitalise, formatBytes, joinWords, plural } from '../core/words.js';

const CLASH_POLICIES = {
  skip: 'skipping names that are taken',
  replace: 'replacing files of the same name',
  'replace older': 'replacing older files of the same name',
};

export function describeRecipe(recipe: Recipe): string {
  return capitalise(choresOf(recipe).map(describeChore).join('; then '));
}

function describeChore({ action, select, thenRemove, keepBoth, onClash }: Chore): string {
  const clauses = [
    [action.verb, subjectOf(select), ...criteriaOf(select), manner(action)].filter(Boolean).join(' '),
    depthOf(select),
    select.empty === 'nested' && 'also those that hold only empty folders',
    select.names.some((test) => test.anyCase && test.globs.length > 0) && 'in any capitals',
    exceptionsOf(select),
    ...choicesOf(select),
    onClash && CLASH_POLICIES[onClash],
    keepBoth && 'numbering names that are taken',
    'originals' in action && action.originals && `then ${action.originals} the originals`,
    thenRemove && `then remove ${thenRemove === 'source' ? `${select.folder}/` : 'the folders that this empties'}`,
  ];
  return clauses.filter(Boolean).join(', ');
}

/** A size in the unit that it was written in. */
export function describeBytes(bytes: number): string {
  const units = ['KiB', 'MiB', 'GiB', 'TiB'];
  const power = units.findLastIndex((_, index) => bytes >= 1024 ** (index + 1)) + 1;
  const value = bytes / 1024 ** power;
  const isBinary = power > 0 && bytes % 1000 !== 0 && Number.isInteger(value * 4);
  return isBinary ? `${value} ${units[power - 1]}` : formatBytes(bytes);
}

function subjectOf({ what, names, empty, duplicates }: Selector): string {
  const noun = { files: 'files', folders: 'folders', both: 'files and folders' }[what];
  const [first, ...others] = names;
  const lead = first && what === 'files' && first.globs.every((glob) => glob.startsWith('*.')) ? first : undefined;
  const named = (lead ? others : names).map(
    (test) => `${test.globs.length > 0 ? 'named' : 'that are'} ${listOf(test)}`,
  );
  return [
    duplicates && 'surplus copies of identical',
    empty && 'empty',
    lead ? `${listOf(lead, 'and')}${lead.globs.length + lead.extensions.length > 0 ? ' files' : ''}` : noun,
    named.join(' and '),
  ]
    .filter(Boolean)
    .join(' ');
}

function listOf({ kinds, extensions, globs }: NameTest, conjunction: 'and' | 'or' = 'or'): string {
  const shown = globs.map((glob) => glob.replace(/\\(.)/g, '$1')).map((glob) => (/\s/.test(glob) ? `"${glob}"` : glob));
  return joinWords([...kinds, ...extensions.map((extension) => `.${extension}`), ...shown], conjunction);
}

function criteriaOf(select: Selector): string[] {
  const { folder, dated, nameRegex, text, largerThan: over, smallerThan: under } = select;
  const quoted = joinWords(text?.anyOf.map((each) => `"${each}"`) ?? [], 'or');
  const criteria = [
    nameRegex && `with a match for /${nameRegex}/ in the name`,
    ...timesOf(select),
    ...(dated ? timesOf(dated, dated.by) : []),
    over && `${over.inclusive ? 'of at least' : 'larger than'} ${describeBytes(over.bytes)}`,
    under && `${under.inclusive ? 'of at most' : 'smaller than'} ${describeBytes(under.bytes)}`,
    text && `with the ${text.wholeWords ? 'word' : 'text'} ${quoted} inside`,
  ].filter((criterion) => typeof criterion === 'string');
  return [folder && folder !== '.' ? `in ${folder}` : '', joinWords(criteria)];
}

/** `event` is what happened then, if not the last change. */
function timesOf({ olderThan, newerThan, since, before, period }: When, event?: string): (string | undefined)[] {
  const happened = event ?? 'last changed';
  const age = olderThan && describeSpan(olderThan);
  return [
    age && (event ? `${event} more than ${age} ago` : `unchanged for ${age}`),
    newerThan && `${event ?? 'changed'} in the last ${describeSpan(newerThan)}`,
    since && `${happened} on or after ${since}`,
    before && `${since ? '' : `${happened} `}before ${before}`,
    period && [happened, period.edge, periodOf(period)].filter(Boolean).join(' '),
  ];
}

function periodOf({ unit, back }: NonNullable<When['period']>): string {
  if (back > 1) return `${plural(back, `calendar ${unit}`)} back`;
  if (unit === 'day') return back === 0 ? 'today' : 'yesterday';
  return `${back === 0 ? 'this' : 'last'} ${unit}`;
}

/** How the recipe chooses among the files that fit. */
function choicesOf({
  duplicates,
  keepCopy,
  keepCopyIn,
  allBut,
  only,
  downTo,
}: Selector): (string | false | undefined)[] {
  return [
    duplicates &&
      keepCopy &&
      `keeping the ${keepCopy === 'shortest name' ? 'copy with the shortest name' : `${keepCopy} copy`}`,
    duplicates && keepCopyIn && `keeping the copies in ${keepCopyIn}`,
    allBut && `all but the ${allBut.end} ${allBut.count} of those${allBut.perFolder ? ' in each folder' : ''}`,
    only && `only the ${only.end} ${only.count} of those`,
    downTo &&
      `oldest first, until ${downTo.of === 'folder' ? 'the folder holds' : 'those left take'} at most ${describeBytes(downTo.bytes)}`,
  ];
}

function manner(action: Action): string {
  switch (action.verb) {
    case 'move':
    case 'copy':
    case 'archive':
      return action.to === undefined ? '' : `to ${action.to === '.' ? 'the top folder' : action.to}`;
    case 'sort':
      return `into folders by ${action.by}${action.date ? ` ${action.date}` : ''}`;
    case 'extract':
      return `into a folder each${action.to === undefined ? '' : ` in ${action.to}`}`;
    case 'pack':
      if (action.to === undefined) return 'into a zip each';
      return `into ${/\.zip$/i.test(action.to) ? '' : 'a zip each in '}${action.to}`;
    case 'rename':
      return renamingOf(action.renaming);
    case 'compress':
      return 'with gzip';
    default:
      return '';
  }
}

function renamingOf(renaming: Renaming): string {
  switch (renaming.change) {
    case 'name':
      return `to ${renaming.to}`;
    case 'template':
      return `to "${renaming.to}"`;
    case 'extension':
      return `to *.${renaming.to}`;
    case 'prefix':
    case 'suffix':
      return `with the ${renaming.change} "${renaming.text}"`;
    case 'replace':
      return renaming.to === '' ? `by removing "${renaming.text}"` : `with "${renaming.to}" for "${renaming.text}"`;
    default:
      return `to ${renaming.change}`;
  }
}

function depthOf({ minDepth = 1, maxDepth }: Selector): string {
  if (minDepth === 1 && maxDepth === 1) return '';
  if (maxDepth !== undefined) return `at depth ${minDepth === maxDepth ? '' : `${minDepth} to `}${maxDepth}`;
  if (minDepth === 1) return 'including subfolders';
  return minDepth === 2 ? 'in subfolders only' : `at depth ${minDepth} or more`;
}

function exceptionsOf({ except, exceptFolders = [] }: Selector): string {
  const all = [except && listOf(except, 'and'), ...exceptFolders.map((folder) => `the folder ${folder}`)];
  const listed = joinWords(all.filter((each) => typeof each === 'string'));
  return listed && `except ${listed}`;
}
