// Makes dist/: the source and its small libraries as one file, and a launcher that keeps V8's compiled code for it.
// Loading some 300 modules one by one took most of the time of a command such as `status`.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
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
];

const common = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  write: false,
  outdir: 'dist/cli',
  logLevel: 'warning',
};
const { outputFiles, metafile } = await build({
  ...common,
  entryPoints: ['src/cli/main.ts'],
  external: APART,
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  mainFields: ['module', 'main'],
  define: { 'import.meta.url': 'moduleUrl' },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
});
// Cached code can't call import() itself, so the launcher lends it that.
const code = `(function (require, __filename, moduleUrl, importModule) {"use strict";${outputFiles[0].text.replace(/\bimport\((?=\s*")/g, 'importModule(')}})`;
const BUILD_ID = JSON.stringify(createHash('sha256').update(code).digest('hex').slice(0, 12));
const launcher = await build({ ...common, entryPoints: ['src/cli/launcher.cts'], define: { BUILD_ID } });

mkdirSync('dist/cli', { recursive: true });
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
writeFileSync('dist/cli/demur.js', code);
writeFileSync('dist/cli/main.js', launcher.outputFiles[0].text, { mode: 0o755 });
writeFileSync('dist/LICENSES.txt', licencesOf(Object.keys(metafile.inputs)));

// One real pass shows V8 which functions are worth keeping compiled. If it fails, demur only starts a little slower.
const home = mkdtempSync(join(tmpdir(), 'demur-build-'));
const demur = (...args) =>
  spawnSync(process.execPath, ['dist/cli/main.js', ...args, '--home', home], { env: { HOME: home } });
writeFileSync(join(home, 'demur.yaml'), 'timezone: UTC\nprotect: ["*.kdbx"]\nbudget:\n  month: 5\n');
demur('init', '--sample');
demur('add', 'Count files, including subfolders', '--in', join(home, 'sample'), '--every', 'weekdays 8am');
demur('run');
rmSync(home, { recursive: true });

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
