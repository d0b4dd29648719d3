// Measures the built-in planner on other people's sentences: node bench/wording.js ROWS.jsonl [--rows]
// Each row is { description, command }, where the command is a plain `find` that gives the reference selection.
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { withAgent } from '../build/agent/agent.js';
import { rehearsePass } from '../build/agent/dry-run.js';
import { homeAt } from '../build/home/paths.js';
import { readFind } from './find-reference.js';

const [file, verbose] = process.argv.slice(2);
const rows = fs
  .readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const tally = {
  rows: rows.length,
  planned: 0,
  clear: 0,
  clearAndBeyondReference: 0,
  deleteRows: 0,
  deleteRowsMatched: 0,
};

for (const { description, command } of rows) {
  const reference = readFind(command);
  const options = await plansFor(description, reference);
  const beyond = options.plans.length === 1 ? options.plans[0].filter((path) => !options.wanted.includes(path)) : [];
  const matched = options.wanted.length > 0 && options.plans.some((plan) => plan.join() === options.wanted.join());
  tally.planned += Number(options.plans.length > 0);
  tally.clear += Number(options.plans.length === 1);
  tally.clearAndBeyondReference += Number(beyond.length > 0);
  tally.deleteRows += Number(reference.deletes);
  tally.deleteRowsMatched += Number(reference.deletes && matched);
  if (beyond.length > 0)
    console.log(`BEYOND  ${description}\n        ${command}\n        ${beyond.slice(0, 3).join(', ')}`);
  else if (verbose && !matched)
    console.log(`${options.plans.length > 0 ? 'differs' : 'no plan'} ${description}\n        ${command}`);
}
console.log(tally);

/** Makes a folder with fitting files and decoys at three depths, and plans the sentence there. */
async function plansFor(description, reference) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'demur-wording-')));
  const work = join(root, 'work');
  const start = reference.start.replace(/(?<=.)\/$/, '');
  const isNamed = /^[~/]?[\w./-]*\w$/.test(start) && description.includes(start) && !start.startsWith('..');
  const top = isNamed ? join(work, start.replace(/^~/, '')) : work;
  const items = fill(top, reference);
  // Absolute paths in the sentence are put inside the scratch folder.
  const task = description.replace(/(?<=^|[\s'"`])~?\/(?=[\w.])/g, `${work}/`);
  fs.writeFileSync(join(root, 'queue.yaml'), `- task: ${JSON.stringify(task)}\n  in: work\n`);
  const [{ options }] = await withAgent(homeAt(root), { looksOnly: true }, (agent) => rehearsePass(agent));
  const leaves = items.filter((item) => !item.isFolder || item.isEmpty).map(({ path }) => path);
  const plans = options.map(({ plan }) => {
    const paths = plan.effects.map((effect) => ({
      path: relative(top, effect.path),
      isWhole: effect.kind !== 'delete',
    }));
    return leaves
      .filter((leaf) => paths.some(({ path, isWhole }) => leaf === path || (isWhole && leaf.startsWith(`${path}/`))))
      .sort();
  });
  fs.rmSync(root, { recursive: true });
  return { plans, wanted: reference.select(items).sort() };
}

/** @param {string} top @param {{ globs: string[], forFolders: boolean }} reference */
function fill(top, { globs, forFolders }) {
  const instance = (glob, filler) =>
    glob
      .replace(/\[(.)[^\]]*\]/g, '$1')
      .replaceAll('?', 'q')
      .replaceAll('*', filler);
  const fitting = globs
    .flatMap((glob) => [instance(glob, 'one'), instance(glob, 'two')])
    .filter((name) => /^[^/]+$/.test(name) && !/^\.+$/.test(name));
  const variants = [
    [0.3, 0],
    [1.5, 20],
    [5.5, 30e3],
    [20, 3e6],
    [400, 300e6],
    [400, 20],
  ];
  const items = new Map();
  const add = (path, isFolder, ageDays, bytes) =>
    items.set(path, { path, isFolder, bytes, ageMs: ageDays * 86_400_000, isEmpty: isFolder || bytes === 0 });
  for (const [index, [ageDays, bytes]] of variants.entries()) {
    const folder = ['', 'p/', 'p/q/', 'r/', 'r/s/t/', 'u/'][index];
    for (const name of [...fitting, 'decoy.dat', 'notes.md']) add(folder + name, false, ageDays, bytes);
    add(`loose${index}.dat`, false, ageDays, bytes);
    add(`${folder}hollow`, true, ageDays, 0);
  }
  // Folders get fitting names only where the command is about folders.
  for (const name of forFolders ? fitting : []) add(`v/${name}/inner.dat`, false, 400, 20);
  for (const { path } of [...items.values()]) {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      items.set(folder, { path: folder, isFolder: true, bytes: 4096, ageMs: 0.3 * 86_400_000, isEmpty: false });
    }
  }
  for (const { path, isFolder, bytes } of items.values()) {
    fs.mkdirSync(join(top, isFolder ? path : dirname(path)), { recursive: true });
    if (!isFolder) fs.writeFileSync(join(top, path), '');
    if (!isFolder) fs.truncateSync(join(top, path), bytes);
  }
  for (const { path, ageMs } of items.values())
    fs.utimesSync(join(top, path), new Date(), new Date(Date.now() - ageMs));
  return [...items.values()];
}
