// Sentences that make a sound chore, where the person may well want another one that demur can't do.
import type { Kind, Selector } from '../../core/recipe.js';
import { type Draft, isAbout } from './draft.js';
import { isKnownExtension } from './subjects.js';

const MEDIA: Kind[] = ['images', 'photos', 'screenshots', 'videos', 'audio'];

/** How the sentence is taken, for the person to confirm. */
export function missingIntentOf(draft: Draft, select: Selector): string | undefined {
  const { verb, renaming } = draft;
  if (verb === 'sort' && select.minDepth === 2)
    return 'The files are taken out of their subfolders, and not sorted within each.';
  // Whoever writes *.jpg knows what gzip does.
  const inWords = draft.names.map((test) => ({ ...test, globs: test.globs.filter((glob) => !glob.startsWith('*.')) }));
  if (verb === 'compress' && isAbout({ ...draft, names: inWords }, ...MEDIA) && !draft.each)
    return '"compress" is taken to mean gzip. demur does not lower the quality of pictures, video or sound.';
  if (renaming?.change === 'suffix' && select.what !== 'folders' && looksLikeExtension(renaming.text))
    return `A suffix goes before the extension, so notes.txt would become notes${renaming.text}.txt.`;
  if (draft.keepsOnly && select.allBut && draft.to !== undefined)
    return `The files to keep are left where they are, and the others are moved. Nothing is removed from ${draft.to}.`;
  if (verb === 'clean up') return 'To delete anything, say "delete": cleaning up is never read that way.';
  if (draft.what !== 'project files' || select.folder !== undefined) return undefined;
  return '"project files" is taken to mean all files in the folder.';
}

/** ".bak" is mostly meant to end a name, and ".min" or ".en" to go before its extension. */
function looksLikeExtension(suffix: string): boolean {
  return (
    suffix.startsWith('.') && (isKnownExtension(suffix.slice(1)) || /^\.(old|backup|done|disabled)$/i.test(suffix))
  );
}
