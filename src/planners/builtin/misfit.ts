// Sentences whose every word is understood, and whose parts do not make a chore that can be trusted.
import type { Action, Selector } from '../../core/recipe.js';
import { spanMs } from '../../core/time.js';
import { hasTimeCriteria } from '../../recipes/criteria.js';
import { isOfKind } from '../../recipes/kinds.js';
import { type Draft, extensionsIn } from './draft.js';

export const ONLY_FILES: Action['verb'][] = ['compress', 'sort', 'extract', 'flatten'];
const HAS_EXTENSION = /\.[a-z]\w{0,4}$/i;

/** Why it is declined, if it is. */
export function misfitOf(draft: Draft, { verb }: Action, select: Selector): string | undefined {
  const { olderThan, newerThan, since, before, largerThan, smallerThan } = select;
  const hasSize = largerThan || smallerThan || draft.vague.has('large') || draft.vague.has('small');
  if ((draft.verb === 'sort' || verb === 'flatten') && draft.exactName)
    return `${draft.verb}ing one file may mean ${draft.verb}ing what is in it`;
  if (verb === 'flatten' && draft.names.length > 0) return 'only a folder can be flattened';
  if (draft.isAboutExtension && draft.renaming?.change !== 'extension')
    return 'the task does not name the new extension';
  if (
    draft.renaming?.change === 'template' &&
    HAS_EXTENSION.test(draft.renaming.to) &&
    !select.names.some(namesOneFormat)
  )
    return 'the files may be of several formats; leave the extension out, and each keeps its own';
  if (draft.pluralFolder && select.folder && !draft.isFolder(`${select.folder}/${draft.pluralFolder}`))
    return `it can't tell which files in ${select.folder} are ${draft.pluralFolder}`;
  if (draft.singular) return 'the task does not say which one';
  if (select.what !== 'files' && (hasSize || select.duplicates || select.text))
    return 'folders are not compared by size or content';
  if (select.what === 'folders' && ONLY_FILES.includes(verb)) return `only files can be ${verb}ed`;
  if (
    verb === 'pack' &&
    draft.exactName === undefined &&
    (/\.zip$/i.test(draft.to ?? '') || !(draft.each || select.what === 'folders'))
  )
    return 'it packs one folder into a zip, or each file into its own if the task says "separately"';
  if (verb === 'extract' && !select.names.some(namesArchives)) return 'the task does not say which archives';
  const excludeEachOther =
    (olderThan && newerThan && spanMs(olderThan) >= spanMs(newerThan)) ||
    (since && before && since >= before) ||
    (largerThan && smallerThan && largerThan.bytes >= smallerThan.bytes) ||
    (draft.vague.has('old') &&
      !olderThan &&
      !before &&
      !select.period &&
      (hasTimeCriteria(select) || draft.vague.has('recent'))) ||
    (select.empty && hasSize);
  return excludeEachOther ? 'no file could meet all of its conditions' : undefined;
}

function namesOneFormat(test: Selector['names'][number]): boolean {
  const formats = extensionsIn(test).map((each) => each.toLowerCase().replace('jpeg', 'jpg'));
  return test.kinds.every((kind) => kind === 'PDFs') && test.kinds.length + new Set(formats).size === 1;
}

/** "Extract the images" wants what is inside something. */
function namesArchives({ kinds, extensions, globs }: Selector['names'][number]): boolean {
  const names = [...globs, ...extensions.map((extension) => `*.${extension}`)];
  return kinds.every((kind) => kind === 'archives') && names.every((name) => isOfKind(name, 'archives'));
}
