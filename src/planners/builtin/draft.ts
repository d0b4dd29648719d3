import type { Doubt } from '../../core/assessment.js';
import type { Action, Kind, NameTest, Recipe, Renaming, Selector } from '../../core/recipe.js';
import { isOfKind } from '../../recipes/kinds.js';

/** A doubt with the ways to settle it. Each combination of choices is one reading. */
export interface Axis extends Doubt {
  /** In the order that they are offered. */
  choices: { label: string; breadth: number; settle(recipe: Recipe): void }[];
}

export type VagueWord = 'old' | 'recent' | 'large' | 'small';

/** What has been understood of a sentence so far. */
export interface Draft {
  /** Whether a bare word names a folder here. */
  isFolder(name: string): boolean;
  verb?: Action['verb'] | 'clean up';
  /** The sentence began with "find", which only lists unless another verb follows. */
  finds?: boolean;
  /** The sentence began with "I want" or "make sure", so its verb may end it: "the logs deleted". */
  wishes?: boolean;
  /** The sentence began with "if a", so one file stands for all that fit. */
  isGeneral?: boolean;
  /** The verb was "put", after which "in" gives the destination. */
  puts?: boolean;
  /** The verb was "mv" or "cp", so the destination needs no "to": "mv *.jpg Pictures/". */
  isShell?: boolean;
  to?: string;
  /** A word for a kind of file, such as "photos", that is also the name of a folder here. */
  kindOrFolder?: string;
  /** The object is a plural such as "scans", which is known only as the name of a folder here. */
  pluralFolder?: string;
  sortBy?: Extract<Action, { verb: 'sort' }>['by'] | 'date';
  sortDate?: Extract<Action, { verb: 'sort' }>['date'] | 'modified';
  /** The sentence said "into folders". */
  groups?: boolean;
  /** The verb was "prefix" or "suffix", after which "with" gives the text. */
  affix?: 'prefix' | 'suffix';
  /** The verb, such as "send" or "throw", is ours only if it ends in the bin or in a folder that is there. */
  needsKnownPlace?: boolean;
  /** Each file is to get a zip or a .gz of its own. */
  each?: boolean;
  originals?: 'keep' | 'delete' | 'trash';
  clash?: Pick<Recipe, 'keepBoth' | 'onClash'>;
  /** The sentence began with its place. */
  leadsWithPlace?: boolean;
  renaming?: Renaming;
  /** The verb was "change the extension of". */
  isAboutExtension?: boolean;
  thenRemove?: Recipe['thenRemove'];
  what?: Selector['what'] | 'everything' | 'project files';
  select: Partial<Omit<Selector, 'what' | 'names'>>;
  names: NameTest[];
  vague: Set<VagueWord>;
  axes: Axis[];
  /** "the file" is one particular file, so the sentence must go on to name it. */
  singular?: boolean;
  /** "Keep the newest 5" came before the verb, so the verb must go on to say that it is about "the rest". */
  awaitsTheRest?: boolean;
  /** The files that are spared were named with "keep", which in a backup is about its earlier copies. */
  saysKeep?: boolean;
  /** The sentence said "keep only" or "only keep". */
  keepsOnly?: boolean;
  /** "the oldest files" are an order, so the sentence must go on to say where to stop. */
  awaitsSize?: boolean;
  /** The one name that the sentence is about. */
  exactName?: string;
  /** The sentence has said whether capitals matter. */
  anyCase?: boolean;
  /** The sentence has said how deep to go. */
  depthSaid?: boolean;
}

export function emptyDraft(isFolder: Draft['isFolder']): Draft {
  return { isFolder, select: {}, names: [], vague: new Set(), axes: [] };
}

export function checkpointOf(draft: Draft): () => void {
  const saved = {
    ...draft,
    select: { ...draft.select },
    names: [...draft.names],
    vague: new Set(draft.vague),
    axes: [...draft.axes],
  };
  return () => {
    for (const key of Object.keys(draft)) Reflect.deleteProperty(draft, key);
    Object.assign(draft, saved);
  };
}

export function nameTest(parts: Partial<NameTest>): NameTest {
  return { kinds: [], extensions: [], globs: [], anyCase: false, ...parts };
}

/** Sets fields that are not set yet. A sentence that says the same thing twice is not one that we understand. */
export function once<T extends object>(target: T, fields: Partial<T>): boolean {
  if (Object.keys(fields).some((key) => target[key as keyof T] !== undefined)) return false;
  Object.assign(target, fields);
  return true;
}

/**
 * Adds a condition. After "except", one could belong to the exception or to the whole ("except PDFs older than a
 * year"), so none is taken.
 */
export function narrow(draft: Draft, fields: Draft['select']): boolean {
  return !hasException(draft) && once(draft.select, fields);
}

/** Whether the files that it names so far are of one of these kinds. */
export function isAbout({ names }: Draft, ...wanted: Kind[]): boolean {
  const fits = (extension: string): boolean => wanted.some((kind) => isOfKind(`x.${extension}`, kind));
  return names.some((test) => test.kinds.some((kind) => wanted.includes(kind)) || extensionsIn(test).some(fits));
}

/** Those that it names outright, or that its globs end in. */
export function extensionsIn({ extensions, globs }: NameTest): string[] {
  return [...extensions, ...globs.flatMap((glob) => /\.\{?([\w,]+)\}?$/.exec(glob)?.[1]?.split(',') ?? [])];
}

export function hasException({ select }: Draft): boolean {
  return select.except !== undefined || select.exceptFolders !== undefined;
}

export function setDepth(draft: Draft, depth: Pick<Selector, 'minDepth' | 'maxDepth'>): boolean {
  const { minDepth, maxDepth } = draft.select;
  if (draft.depthSaid) return minDepth === depth.minDepth && maxDepth === depth.maxDepth;
  Object.assign(draft.select, depth);
  draft.depthSaid = true;
  return true;
}
