// What a conversation is shown before it asks: the listing, git's status, small files that the task names, and
// whatever its services add.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { inspect } from '../effects/fingerprint.js';
import { nearestTop } from '../sandbox/repository.js';
import { isBulk, type Node, type View } from '../sandbox/view.js';
import type { Call } from './tool.js';
import type { Manner, Toolbox } from './toolbox.js';

export interface Opening {
  calls: (Call & { manner: Manner })[];
  /** False if it is known that no repository lies in the task's folders. */
  mayHaveGit: boolean;
}

const MOST_VISITED = 2000;
const MOST_LISTED = 60;
const MOST_REPOSITORIES = 8;
const MOST_NAMED = 3;
const LARGEST_NAMED_BYTES = 2500;

export function openingOf({ view, services }: Toolbox, words: string): Opening {
  const nodes = view.roots.flatMap((root) => firstNodes(view, root));
  const repositories = [
    ...view.roots.filter(nearestTop),
    ...nodes.filter(({ path, type }) => type === 'folder' && existsSync(join(path, '.git'))).map(({ path }) => path),
  ];
  const names = new Set(words.split(/[\s"'`,;:?!()/]+/).map((word) => word.replace(/\.$/, '')));
  const named = nodes.filter(
    ({ path, type, file }) =>
      type === 'file' &&
      /.\./.test(basename(path)) &&
      names.has(basename(path)) &&
      (inspect(file)?.size ?? 0) <= LARGEST_NAMED_BYTES,
  );
  const most = Math.ceil(MOST_LISTED / view.roots.length);
  const each = (tool: string, manner: Manner, paths: string[], more = {}): Opening['calls'] =>
    paths.map((path) => ({ tool, input: { path: view.name(path), ...more }, manner }));
  return {
    calls: [
      ...each('list', 'glance', view.roots, { deep: true, most }),
      // The person goes on working while a plan waits, and that is no reason to ask them again.
      ...each('git', 'aside', repositories.slice(0, MOST_REPOSITORIES), { show: 'status' }),
      ...each(
        'read',
        'glance',
        named.slice(0, MOST_NAMED).map(({ path }) => path),
      ),
      ...services.flatMap((tools) => tools.opening?.() ?? []).map((call) => ({ ...call, manner: 'asked' as const })),
    ],
    mayHaveGit: repositories.length > 0 || nodes.length >= MOST_VISITED,
  };
}

function firstNodes(view: View, root: string): Node[] {
  const nodes: Node[] = [];
  try {
    for (const node of view.walk(root, (folder) => !isBulk(folder))) if (nodes.push(node) >= MOST_VISITED) break;
  } catch {
    // The listing says why the folder can't be read.
  }
  return nodes;
}
