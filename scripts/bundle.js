// Makes dist/: the source and its small libraries as one file. Loading some 300 modules one by one would take most of the
// time of a command such as `status`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** Large, or with files of their own. Each is loaded from node_modules when it is first needed. */
const APART = [
  '@anthropic-ai/*',
  '@modelcontextprotocol/*',
  '@photostructure/*',
  '@napi-rs/*',
  '@hono/*',
  'nodemailer',
  'node-cron',
  'execa',
  'plist',
];

/** Where Node can, it keeps the bundle's compiled code from one start to the next. */
const START = `#!/usr/bin/env node
require('node:module').enableCompileCache?.();
require('./demur.js');
`;

const { metafile } = await build({
  entryPoints: ['src/cli/main.ts'],
  outfile: 'dist/cli/demur.js',
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  logLevel: 'warning',
  external: APART,
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': 'moduleUrl' },
  banner: { js: `'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename).href;` },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
});

writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/cli/main.js', START, { mode: 0o755 });
writeFileSync('dist/LICENSES.txt', licencesOf(Object.keys(metafile.inputs)));

/** @param {string[]} inputs @returns {string} */
function licencesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
  return ['cli/demur.js includes these packages.\n', ...notices].join('\n-----\n');
}
