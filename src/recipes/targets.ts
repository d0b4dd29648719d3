// For each verb that gives files a new path: where each one goes.

import { basename, dirname, extname, join, relative } from 'node:path';
import type { Action, Renaming, Selector } from '../core/recipe.js';
import { localDay } from '../core/wall-clock.js';
import { isWithin, spelledOnDisk } from '../home/paths.js';
import { extensionOf, isOfKind, splitName, TYPE_FOLDER_NAMES, typeFolder } from './kinds.js';
import { destinationOf, type Source } from './places.js';
import type { Selected, Surroundings, Walk } from './walk.js';

export interface Targets {
  kind: 'move' | 'copy' | 'archive' | 'compress';
  /** The file's own path, if it is already as it should be. */
  of(file: Selected): string;
  isDestination: Walk['isDestination'];
  /** The deepest folder that the task itself names on the way to any target. */
  top: string;
  /** The one folder that everything goes to, if there is one. */
  folder?: string;
  /** Set when that folder is an archive of demur's making. */
  archive?: string;
}

type Placing = Exclude<Action, { verb: 'delete' | 'list' | 'count' }>;
type SortKey = Extract<Action, { verb: 'sort' }>['by'];

export function targetsOf(action: Placing, select: Selector, source: Source, world: Surroundings): Targets {
  const into = (name: string): Required<Pick<Targets, 'folder' | 'top' | 'isDestination'>> => {
    const folder = destinationOf(name, source, world.mandate);
    return { folder, top: folder, isDestination: ({ path }) => path === folder };
  };
  switch (action.verb) {
    case 'move':
    case 'copy': {
      const place = into(action.to);
      return { ...place, kind: action.verb, of: ({ name }) => join(place.folder, name) };
    }
    case 'archive': {
      const place = into(action.to ?? './archive');
      const isOurs = action.to === undefined || !world.snapshot.inspect(place.folder);
      const from = isWithin(place.folder, source.folder) ? place.folder : source.root;
      const of = ({ path }: Selected): string => join(place.folder, relative(from, path));
      return { ...place, kind: 'archive', of, archive: isOurs ? place.folder : undefined };
    }
    case 'sort':
      return sorting(action.by, source.folder, world);
    case 'rename':
      return inPlace('move', source, (file) => renamed(file, action.renaming, select));
    case 'compress':
      return inPlace('compress', source, ({ name, type }) => (type !== 'file' || isPacked(name) ? name : `${name}.gz`));
  }
}

function inPlace(kind: Targets['kind'], { folder: top }: Source, nameOf: (file: Selected) => string): Targets {
  return {
    kind,
    top,
    isDestination: () => false,
    of: (file) => `${dirname(file.path).replace(/\/$/, '')}/${nameOf(file)}`,
  };
}

function isPacked(name: string): boolean {
  return isOfKind(name, 'archives') && extensionOf(name) !== 'tar';
}

function sorting(by: SortKey, top: string, { timezone, snapshot }: Surroundings): Targets {
  const folderFor = ({ name, stats }: Selected): string => {
    if (by === 'type') return typeFolder(name);
    if (by === 'extension') return extensionOf(name) || 'no extension';
    return localDay(stats.mtimeMs, timezone).slice(0, { year: 4, month: 7, day: 10 }[by]);
  };
  const spelled = new Map<string, string>();
  return {
    kind: 'move',
    top,
    of(file) {
      const name = folderFor(file);
      const folder = spelled.get(name) ?? spelledOnDisk(top, name);
      spelled.set(name, folder);
      return join(folder, file.name);
    },
    isDestination({ name, path }, depth) {
      if (depth > 1) return false;
      if (by === 'type') return TYPE_FOLDER_NAMES.some((each) => each.toLowerCase() === name.toLowerCase());
      if (by !== 'extension') return /^\d{4}(-\d\d){0,2}$/.test(name);
      return (
        name === 'no extension' ||
        (/^\w+$/.test(name) && snapshot.list(path).some((each) => extensionOf(each.name) === name.toLowerCase()))
      );
    },
  };
}

/** A name that already has the prefix or suffix keeps it once, so that a recurring rename settles. */
function renamed(file: Selected, renaming: Renaming, select: Selector): string {
  const { name } = file;
  const [stem, extension] = splitName(file);
  switch (renaming.change) {
    case 'name':
      return renaming.to;
    case 'extension':
      return `${stem}${isEndingNamed(extension, select) ? '' : basename(extension, extname(name))}.${renaming.to}`;
    case 'prefix':
      return name.startsWith(renaming.text) ? name : renaming.text + name;
    case 'suffix':
      return stem.endsWith(renaming.text) ? name : stem + renaming.text + extension;
    case 'replace':
      return stem.split(renaming.text).join(renaming.to) + extension;
    case 'lowercase':
      return name.toLowerCase();
    case 'uppercase':
      return name.toUpperCase();
  }
}

/** From b.tar.gz, "*.tar.gz to *.tgz" replaces both parts, and "*.gz to *.gzip" the last. */
function isEndingNamed(extension: string, { names }: Selector): boolean {
  const named = names.flatMap(({ globs, extensions }) => [...globs, ...extensions.map((each) => `.${each}`)]);
  return extname(extension) === '' || named.some((each) => each.toLowerCase().endsWith(extension.toLowerCase()));
}
