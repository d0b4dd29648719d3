// Times whole processes with a clean environment. The two sides of a ratio take turns, so that both meet the same noise.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** @typedef {{ argv: string[], before?: () => void, check?: (output: string) => boolean }} Side */

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const ROOT = realpathSync(mkdtempSync(join(tmpdir(), 'demur-bench-')));
export const ENV = { PATH: process.env.PATH, HOME: ROOT, TZ: 'UTC' };
process.on('exit', () => rmSync(ROOT, { recursive: true, force: true }));

/** @param {string} home @param {string[]} args @returns {string[]} */
export const demur = (home, ...args) => [process.execPath, CLI, ...args, '--home', home];

/** It throws unless the work was really done. @param {Side} side @returns {{ tookMs: number, stderr: string }} */
function start({ argv: [program, ...args], before, check = () => true }) {
  before?.();
  const startMs = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    env: ENV,
    cwd: ROOT,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const tookMs = performance.now() - startMs;
  if (status !== 0 || !check(stdout)) throw new Error(`${args.join(' ')} went wrong: ${stderr}${stdout.slice(0, 500)}`);
  return { tookMs, stderr };
}

/** Milliseconds by the clock. @param {Side} side @returns {number} */
export const run = (side) => start(side).tookMs;

/** Milliseconds of user and system time, over all threads. @param {Side} side @returns {number} */
export function cpuMs(side) {
  const { stderr } = start({ ...side, argv: ['bash', '-c', 'TIMEFORMAT="%3U %3S"; time "$@"', 'bash', ...side.argv] });
  const [user, system] = stderr.trim().split(/\s/).slice(-2).map(Number);
  return (user + system) * 1000;
}

/** The most resident memory of a Node process, in MB. @param {Side} side @returns {number} */
export function peakMB({ argv: [node, ...args], ...side }) {
  const atExit = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';
  const { stderr } = start({ ...side, argv: [node, '--import', atExit, ...args] });
  return (Number(stderr.trim().split('\n').at(-1)) * 1024) / 1e6;
}

/** @param {string} work @param {number[]} figures @param {number} [target] @param {string} unit */
export function report(work, [ours, theirs], target, unit = 'ms') {
  const ratio = ours / theirs;
  const verdict = target === undefined ? '' : `  target ${target}x  ${ratio <= target ? 'met' : 'MISSED'}`;
  console.log(
    `${work.padEnd(52)}${ours.toFixed(0).padStart(6)} ${unit} /${theirs.toFixed(0).padStart(5)} ${unit} = ${ratio.toFixed(2)}x${verdict}`,
  );
  if (ratio > target) process.exitCode = 1;
}

/** A folder that is only read. With BENCH_TREES=DIR it is kept there for the next run. @param {string} name @param {(folder: string) => void} make @returns {string} */
export function tree(name, make) {
  const folder = resolve(process.env.BENCH_TREES ?? ROOT, name);
  if (existsSync(folder)) return folder;
  mkdirSync(`${folder}-unfinished`, { recursive: true });
  make(`${folder}-unfinished`);
  renameSync(`${folder}-unfinished`, folder);
  return folder;
}

/** The median of each side, after one round to warm the caches. @param {Side[]} sides @param {number} rounds @param {(side: Side) => number} measure @returns {number[]} */
export function medians(sides, rounds, measure = run) {
  const times = Array.from({ length: rounds + 1 }, () => sides.map(measure)).slice(1);
  return sides.map((_side, index) => times.map((round) => round[index]).sort((a, b) => a - b)[Math.floor(rounds / 2)]);
}

/** A fresh home, whose tasks work in its folder `work`. @param {string} name @param {string[]} tasks @param {string} settings @returns {string} */
export function homeWith(name, tasks, settings = '') {
  const home = join(ROOT, name);
  rmSync(home, { recursive: true, force: true });
  mkdirSync(join(home, 'work'), { recursive: true });
  writeFileSync(join(home, 'queue.yaml'), tasks.map((task) => `- ${task}\n`).join(''));
  writeFileSync(join(home, 'demur.yaml'), `folders: [work]\n${settings}`);
  return home;
}

/** One file in a thousand is a year old. @param {string} folder @param {number} count @param {number} perFolder */
export function fill(folder, count, perFolder = Infinity) {
  const old = new Date(Date.now() - 365 * 86_400_000);
  for (let index = 0; index < count; index++) {
    const inside = perFolder === Infinity ? folder : join(folder, `d${Math.floor(index / perFolder)}`);
    if (index % perFolder === 0) mkdirSync(inside, { recursive: true });
    writeFileSync(join(inside, `f${index}.txt`), '');
    if (index % 1000 === 0) utimesSync(join(inside, `f${index}.txt`), old, old);
  }
}

/** @param {number} count @param {(index: number) => string} make @returns {string[]} */
export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
