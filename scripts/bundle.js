// Makes dist/: the source and its small libraries as one file. Loading some 300 modules one by one would take most of the
// time of a command such as `status`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** package.json's `dependencies` are installed, and loaded from node_modules. Whatever else is imported is bundled. */
const INSTALLED = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies);

/** Too large to parse at every start, and far larger as packages. Each becomes a file in dist/lib. */
const APART =
  /^(@anthropic-ai\/sdk|@modelcontextprotocol\/client(\/.+)?|@hono\/node-server|@clack\/prompts|execa|plist|postal-mime|undici)$/;

/** Where Node can, it keeps the bundle's compiled code from one start to the next. */
const START = `#!/usr/bin/env node
require('node:module').enableCompileCache?.();
require('./demur.js');
`;

const COMMON = {
  bundle: true,
  logLevel: 'warning',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
};

const FOR_NODE = {
  ...COMMON,
  outdir: 'dist',
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: INSTALLED,
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': 'moduleUrl' },
  banner: { js: `'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
};

/** @type {Record<string, string>} */
const libraries = {};

/** @type {import('esbuild').Plugin} */
const setApart = {
  name: 'set apart',
  setup(bundler) {
    bundler.onResolve({ filter: APART }, ({ path }) => ({ path, namespace: 'apart' }));
    bundler.onResolve({ filter: /./, namespace: 'apart' }, ({ path }) => ({ path, external: true }));
    // Imported directly, a CommonJS file would lose its default export.
    bundler.onLoad({ filter: /./, namespace: 'apart' }, ({ path }) => {
      const name = `lib/${path.replace('@', '').replaceAll('/', '-')}`;
      libraries[name] = path;
      return { contents: `export * from '../${name}.js'; export { default } from '../${name}.js';` };
    });
  },
};

const program = await build({
  ...FOR_NODE,
  entryPoints: { 'cli/demur': 'src/cli/main.ts', 'engine/thread': 'src/engine/thread.ts' },
  plugins: [setApart],
});

const builds = await Promise.all([
  program,
  build({ ...FOR_NODE, entryPoints: libraries }),
  // What runs inside QuickJS. Each is an expression that gives its exports.
  ...['prelude', 'libraries'].map((name) =>
    build({
      ...COMMON,
      entryPoints: [`src/engine/guest/${name}.ts`],
      outdir: 'dist/engine/guest',
      format: 'iife',
      globalName: 'exported',
      target: 'es2022',
      banner: { js: '(() => {' },
      footer: { js: 'return exported })()' },
    }),
  ),
]);

writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/cli/main.js', START, { mode: 0o755 });
writeFileSync('dist/LICENSES.txt', licencesOf(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))));

/** @param {string[]} inputs @returns {string} */
function licencesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  return ['The files in this folder include these packages.\n', ...notices].join('\n-----\n');
}
