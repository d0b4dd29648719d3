import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const LAYERS = [
  ['cli', 'web'],
  ['agent'],
  ['digest', 'health', 'notify'],
  ['planners'],
  ['queue', 'outbox', 'memory'],
  ['recipes', 'sandbox', 'effects'],
  ['connectors'],
  ['store', 'home'],
  ['units'],
  ['core'],
];

const sources = readdirSync('src', { recursive: true })
  .map(String)
  .filter((path) => /\.c?ts$/.test(path));
const layerOf = (path: string) => LAYERS.findIndex((folders) => folders.includes(path.split('/')[0]));
const importsOf = (path: string) =>
  [...readFileSync(join('src', path), 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)].map(([, target]) => target);

test('imports point down the layers', () => {
  expect(sources.filter((path) => layerOf(path) < 0)).toEqual([]);
  const upward = sources.flatMap((path) =>
    importsOf(path)
      .filter((target) => target.startsWith('.') && layerOf(join(dirname(path), target)) < layerOf(path))
      .map((target) => `${path} -> ${target}`),
  );
  expect(upward).toEqual([]);
});

test('core does no I/O', () => {
  const used = sources.filter((path) => path.startsWith('core/')).flatMap(importsOf);
  expect(new Set(used.filter((target) => !target.startsWith('.')))).toEqual(
    new Set(['zod', 'croner', 'fastest-levenshtein', 'node:crypto']),
  );
});
