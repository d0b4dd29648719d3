import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const LAYERS = [
  ['cli', 'web'],
  ['agent', 'setup'],
  ['digest', 'health', 'notify'],
  ['planners'],
  ['queue', 'outbox', 'memory'],
  ['recipes', 'sandbox', 'effects', 'tools', 'services', 'fence', 'settings'],
  ['store', 'home', 'engine'],
  ['units'],
  ['core'],
];

const paths = readdirSync('src', { recursive: true }).map(String);
const sources = paths.filter((path) => path.endsWith('.ts') && !path.endsWith('.d.ts'));
const textOf = (path: string) => readFileSync(join('src', path), 'utf8');
const filesWith = (pattern: RegExp, among = sources) => among.filter((path) => pattern.test(textOf(path))).sort();
const below = (folder: string) => sources.filter((path) => path.startsWith(`${folder}/`));
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(path.split('/')[0]));

/** Type-only and dynamic imports count too. */
const targetsOf = (path: string) =>
  [...textOf(path).matchAll(/(?:\bfrom |\bimport[ (])'([^']+)'/g)].map(([, target]) => target);
const imports = new Map(
  sources.map((path) => [
    path,
    targetsOf(path)
      .filter((target) => target.startsWith('.'))
      .map((target) => join(dirname(path), target).replace(/\.js$/, '.ts')),
  ]),
);
const edges = [...imports].flatMap(([from, targets]) => targets.map((to) => ({ from, to })));

test('imports point down the layers', () => {
  expect(sources.filter((path) => layerOf(path) < 0)).toEqual([]);
  expect(edges.filter(({ from, to }) => layerOf(to) < layerOf(from))).toEqual([]);
});

test('no file imports itself, however far round', () => {
  const cycles: string[] = [];
  const finished = new Set<string>();
  const visit = (path: string, way: string[]) => {
    if (way.includes(path)) cycles.push([...way.slice(way.indexOf(path)), path].join(' -> '));
    if (way.includes(path) || finished.has(path)) return;
    for (const target of imports.get(path)) visit(target, [...way, path]);
    finished.add(path);
  };
  for (const path of sources) visit(path, []);
  expect(cycles).toEqual([]);
});

test('core does no I/O', () => {
  const used = below('core').flatMap(targetsOf);
  expect(new Set(used.filter((target) => !target.startsWith('.')))).toEqual(
    new Set(['zod', 'croner', 'fastest-levenshtein', 'node:crypto']),
  );
});

test("one file writes a task's state and its entries' status", () => {
  const today = sources.filter((path) => path !== 'store/migrations.ts');
  expect(filesWith(/(UPDATE|INTO) tasks\b/, today)).toEqual(['store/tasks.ts']);
  expect(filesWith(/(UPDATE|INTO) entries\b/, today)).toEqual(['outbox/entries.ts']);
  expect(filesWith(/\b(saveTask|insertTask)\b/)).toEqual(['agent/transition.ts', 'store/tasks.ts']);
  expect(filesWith(/\b(setEntryStatus|insertEntry)\b/)).toEqual(['agent/transition.ts', 'outbox/entries.ts']);
});

test('the agent has no SQL', () => {
  const sql = /\bstore\.(run|get|all)\(|\b(SELECT|INSERT|UPDATE|DELETE FROM|PRAGMA) /;
  expect(filesWith(sql, below('store'))).toContain('store/tasks.ts');
  expect(filesWith(sql, below('agent'))).toEqual([]);
});

test("only the registry knows Claude's planner, and only that planner knows the SDK", () => {
  const isClaude = (path: string) => path.startsWith('planners/claude/');
  expect(edges.filter(({ from, to }) => isClaude(to) && !isClaude(from))).toEqual([
    { from: 'planners/registry.ts', to: 'planners/claude/planner.ts' },
  ]);
  expect(filesWith(/'@anthropic-ai\/sdk/).filter((path) => !isClaude(path))).toEqual([]);
});

test('at most twelve files lie directly in the agent', () => {
  expect(sources.filter((path) => dirname(path) === 'agent').length).toBeLessThanOrEqual(12);
});
