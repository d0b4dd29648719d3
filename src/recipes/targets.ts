// For each verb that gives files a new path: where each one goes.

import { basename, dirname, extname, join, relative } from 'node:path';
import type { Action, Renaming, Selector } from '../core/recipe.js';
import type { Obstacle } from '../core/shortfall.js';
import { hasFields, splitDestination } from '../core/template.js';
import { PACKED_ENDING } from '../effects/packed.js';
import { isWithin, spelledOnDisk } from '../home/paths.js';
import { extensionOf, isOfKind, splitName, TYPE_FOLDER_NAMES, typeFolder } from './kinds.js';
import { destinationOf, type Source } from './places.js';
import { filled, nameFrom } from './templates.js';
import type { Selected, Surroundings, Walk } from './walk.js';

/** A name or a path, or why the file can't have one. */
type Named = string | Obstacle;

export interface Targets {
  kind: 'move' | 'copy' | 'archive' | 'compress' | 'extract' | 'pack';
  /** The file's own path, if it is already as it should be. */
  of(file: Selected): Named | Promise<Named>;
  isDestination: Walk['isDestination'];
  /** The deepest folder that the task itself names on the way to any target. */
  top: string;
  /** The one folder that everything goes to, if there is one. */
  folder?: string;
  /** Set when that folder is an archive of demur's making. */
  archive?: string;
}

type Sorting = Extract<Action, { verb: 'sort' }>;

/** For each way to sort, the template of a file's folder. */
export function sortTemplate({ by, date }: Pick<Sorting, 'by' | 'date'>): string {
  if (by === 'type' || by === 'extension') return by === 'type' ? '{type}' : '{ext}';
  const format = { day: 'YYYY-MM-DD', month: 'YYYY-MM', year: 'YYYY', 'year/month': 'YYYY/MM' }[by];
  return `{${date ?? 'modified'}:${format}}`;
}

/** Undefined for a verb that puts nothing anywhere. */
export function targetsOf(action: Action, select: Selector, source: Source, world: Surroundings): Targets | undefined {
  /** `pathIn` gives the path, from the folder that the destination stands for with this file. */
  const into = (
    kind: Targets['kind'],
    to: string,
    pathIn: (folder: string, file: Selected) => Named | Promise<Named>,
  ): Targets & { folder: string } => {
    const [name, template] = splitDestination(to);
    const folder = destinationOf(name, source, world.mandate);
    const of = async (file: Selected): Promise<Named> => {
      const below = await filled(template, file, world);
      return typeof below === 'string' ? pathIn(join(folder, below), file) : below;
    };
    const isDestination: Walk['isDestination'] = ({ path }) => path === folder;
    return { kind, folder, top: folder, isDestination, of: template ? of : (file) => pathIn(folder, file) };
  };
  const besideOrInto = (kind: Targets['kind'], to: string | undefined, nameOf: NameOf): Targets =>
    to === undefined
      ? inPlace(kind, source, nameOf)
      : into(kind, to, async (folder, file) => inFolder(folder, await nameOf(file)));

  switch (action.verb) {
    case 'move':
    case 'copy':
      return into(action.verb, action.to, (folder, { name }) => join(folder, name));
    case 'archive': {
      const place: Targets & { folder: string } = into('archive', action.to ?? './archive', (folder, { path }) => {
        const from = isWithin(place.folder, source.folder) ? place.folder : source.root;
        return isWithin(folder, path) ? path : join(folder, relative(from, path));
      });
      const isOurs = action.to === undefined || !world.snapshot.inspect(place.folder);
      return { ...place, archive: isOurs ? place.folder : undefined };
    }
    case 'sort':
      return sorting(action, source.folder, world);
    case 'flatten':
      return {
        kind: 'move',
        top: source.folder,
        isDestination: () => false,
        of: ({ name }) => join(source.folder, name),
      };
    case 'rename':
      return inPlace('move', source, (file) => renamed(file, action.renaming, select, world));
    case 'compress':
      return inPlace('compress', source, ({ name, type }) => (type !== 'file' || isPacked(name) ? name : `${name}.gz`));
    case 'extract':
      return besideOrInto('extract', action.to, ({ name, type }) =>
        type === 'file' && PACKED_ENDING.test(name)
          ? name.replace(PACKED_ENDING, '').replace(/^\.+$/, 'extracted')
          : { why: 'is not a .zip, .tar, .tar.gz or .tgz file' },
      );
    case 'pack': {
      const [, folder, zip] = /^(?:(.*)\/)?([^/]+\.zip)$/is.exec(action.to ?? '') ?? [];
      if (zip) return besideOrInto('pack', folder, (file) => (hasFields(zip) ? filled(zip, file, world) : zip));
      return besideOrInto('pack', action.to, ({ name }) => (/\.zip$/i.test(name) ? name : `${name}.zip`));
    }
    default:
      return undefined;
  }
}

type NameOf = (file: Selected) => Named | Promise<Named>;

function inPlace(kind: Targets['kind'], { folder: top }: Source, nameOf: NameOf): Targets {
  return {
    kind,
    top,
    isDestination: () => false,
    of: async (file) => inFolder(dirname(file.path), await nameOf(file)),
  };
}

function inFolder(folder: string, name: Named): Named {
  return typeof name === 'string' ? `${folder.replace(/\/$/, '')}/${name}` : name;
}

function isPacked(name: string): boolean {
  return isOfKind(name, 'archives') && extensionOf(name) !== 'tar';
}

function sorting({ by, date }: Sorting, top: string, world: Surroundings): Targets {
  const { snapshot } = world;
  const folderFor: NameOf = (file) => {
    const { name } = file;
    if (by === 'type') return typeFolder(name);
    if (by === 'extension') return extensionOf(name) || 'no extension';
    return filled(sortTemplate({ by, date }), file, world);
  };
  const spelled = new Map<string, string>();
  return {
    kind: 'move',
    top,
    async of(file) {
      const name = await folderFor(file);
      if (typeof name !== 'string') return name;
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
function renamed(file: Selected, renaming: Renaming, select: Selector, world: Surroundings): Named | Promise<Named> {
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
    case 'template':
      return nameFrom(renaming.to, file, world);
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
