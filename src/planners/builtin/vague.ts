// The readings that demur gives to vague words, and to things left unsaid.
import { type NameTest, type Recipe, type Selector, When } from '../../core/recipe.js';
import type { Axis, VagueWord } from './draft.js';

type Choice = Axis['choices'][number];

export function selecting(label: string, breadth: number, fields: Partial<Selector>): Choice {
  return { label, breadth, settle: (recipe) => Object.assign(recipe.select, fields) };
}

const days = (amount: number): Selector['olderThan'] => ({ amount, unit: 'day' });
const size = (bytes: number): Selector['largerThan'] => ({ bytes, inclusive: false });

/** A vague word stops being vague when the sentence also gives one of `settledBy`. */
export const VAGUE: Record<VagueWord, { settledBy: (keyof Selector)[]; choices: Choice[] }> = {
  old: {
    settledBy: ['olderThan', 'before', 'period'],
    choices: [selecting('30 days', 1, { olderThan: days(30) }), selecting('90 days', 0, { olderThan: days(90) })],
  },
  recent: {
    settledBy: ['newerThan', 'since', 'period'],
    choices: [selecting('7 days', 0, { newerThan: days(7) }), selecting('30 days', 1, { newerThan: days(30) })],
  },
  large: {
    settledBy: ['largerThan'],
    choices: [selecting('100 MB', 1, { largerThan: size(1e8) }), selecting('1 GB', 0, { largerThan: size(1e9) })],
  },
  small: {
    settledBy: ['smallerThan'],
    choices: [selecting('10 kB', 0, { smallerThan: size(1e4) }), selecting('1 MB', 1, { smallerThan: size(1e6) })],
  },
};

export const DEPTH: Axis = {
  term: 'subfolders',
  question: 'Subfolders are not mentioned',
  fine: true,
  choices: [selecting('leaving them out', 0, { maxDepth: 1 }), selecting('including them', 1, {})],
};

export const CAPITALS: Axis = {
  term: 'capitals',
  question: 'Some names fit only if capitals are ignored',
  fine: true,
  choices: [
    selecting('minding them', 0, {}),
    {
      label: 'ignoring them',
      breadth: 1,
      settle(recipe) {
        for (const test of recipe.select.names) test.anyCase = true;
      },
    },
  ],
};

export const NESTED_EMPTY: Axis = {
  term: 'empty',
  question: 'Some folders hold nothing but empty folders',
  fine: true,
  choices: [selecting('keeping those', 0, {}), selecting('counting those as empty', 1, { empty: 'nested' })],
};

export const WITH_CONTENTS: Axis = {
  term: 'folders',
  question: 'Some of these folders have files in them',
  choices: [selecting('only empty ones', 0, { empty: 'now' }), selecting('contents and all', 1, {})],
};

/** A copy or a download is new to its disk, however long ago the file was written. */
export const CREATED: Axis = {
  term: 'created',
  question: '"created" may be when a file came to this disk, or when it was last written',
  choices: [
    selecting('on this disk', 0, {}),
    {
      label: 'last written',
      breadth: 1,
      settle({ select }) {
        Object.assign(select, When.parse(select.dated));
        delete select.dated;
      },
    },
  ],
};

export function withExtension(name: string, extension: string): Axis {
  const naming = (to: string, breadth: number): Choice =>
    acting(`"${to}"`, breadth, { verb: 'rename', renaming: { change: 'name', to } });
  return {
    term: 'extension',
    question: `"${name}" has no extension`,
    choices: [naming(name + extension, 0), naming(name, 1)],
  };
}

export function filesOrFolder(name: string): Axis {
  return {
    term: `${name}/`,
    question: `"${name}" may be the folder, or the files in it`,
    choices: [selecting('the files', 0, { folder: name, what: 'files', names: [] }), selecting('the folder', 1, {})],
  };
}

export function kindOrFolder(word: string): Axis {
  const asFolder = ({ select }: Recipe): void => {
    select.folder = word;
    select.names.shift();
  };
  return {
    term: `${word}/`,
    question: `"${word}" is a kind of file, and also a folder here`,
    choices: [selecting('the kind', 0, {}), { label: 'the folder', breadth: 1, settle: asFolder }],
  };
}

function acting(label: string, breadth: number, action: Recipe['action'], fields: Partial<Selector> = {}): Choice {
  return {
    label,
    breadth,
    settle: (recipe) => Object.assign(recipe, { action, select: { ...recipe.select, ...fields } }),
  };
}

export const SORT_KEY: Axis = {
  term: 'sort',
  question: '"sort" does not say by what',
  choices: [acting('by type', 0, { verb: 'sort', by: 'type' }), acting('by month', 1, { verb: 'sort', by: 'month' })],
};

/** Whatever else it means, cleaning up is never read as deleting. */
export const CLEAN_UP: Axis = {
  term: 'clean up',
  question: '"clean up" could be several jobs',
  choices: [
    acting('sorting by type', 0, { verb: 'sort', by: 'type' }),
    acting('archiving at 30 days', 2, { verb: 'archive' }, { olderThan: days(30) }),
    acting('archiving at 90 days', 1, { verb: 'archive' }, { olderThan: days(90) }),
  ],
};

/** Words whose strict and loose meanings are different jobs. */
const FAR_APART = new Set(['temp', 'backups', 'voice memos']);

/** A word with a strict meaning and a looser one, which adds `wider` to the name test at `index`. */
export function widening(term: string, index: number, labels: [string, string], wider: Partial<NameTest>): Axis {
  const widen = (recipe: Recipe): void => {
    recipe.select.names[index]?.kinds.push(...(wider.kinds ?? []));
    recipe.select.names[index]?.extensions.push(...(wider.extensions ?? []));
    recipe.select.names[index]?.globs.push(...(wider.globs ?? []));
  };
  return {
    term,
    question: `"${term}" can be read strictly or loosely`,
    fine: !FAR_APART.has(term),
    choices: [selecting(labels[0], 0, {}), { label: labels[1], breadth: 1, settle: widen }],
  };
}
