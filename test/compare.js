// node test/compare.js OLD NEW [SEEDS]: lives the same seeded life with two builds of demur, and fails if their --json or
// their database rows differ by more than fields that NEW has added. For changes that should change no behaviour.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { startMessagesServer } from './support/messages-server.js';

const [older, newer, seeds = 20] = process.argv.slice(2);
const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'demur-compare-')));
const startSeconds = Math.floor(Date.now() / 1000);
const TASKS = [
  'task: Delete *.log files, every: daily',
  'task: Archive old files',
  'task: Move old images to pictures',
  'task: Delete old images',
  'task: Sort files by type, review: always',
  'task: Count files',
  'task: Remove duplicates',
  'task: Reword the notes',
  'task: Mail the notes, allow: mail',
];
const FILES = { 'a.log': 50, 'a.png': 45, 'b.png': 400, 'a.txt': 45, 'b.txt': 400 };
const ACTS = ['yes', 'yes --always', 'no', 'ok', 'a', 'b', 'retry', 'say', 'undo', 'rerun', 'remove', 'edit', 'run'];
const TABLES = ['tasks', 'entries', 'runs', 'plans', 'journal', 'steps', 'rules', 'rejections'];
/** Times, inodes and what is hashed from them differ between any two lives. `topicsHold` checks the topics. */
const UNSTABLE = /(Ms|_ms|_at|_until)$|^(at|since|ino|inode|born|topic|hash|mark|dollars|key)$/;

const api = await startMessagesServer('made-up-key', ({ tools, messages }) => {
  const has = (name) => tools.some((tool) => tool.name === name);
  const promise = { gives: 'changes', changes: 'A word', fallback: 'As it is', check: 'Read it', steps: ['Edit'] };
  const contract = { ...promise, paths: ['.'], removes_files: false, uses_uncommitted: false };
  const assessment = { findings: [], fit: 'fits', decisions: [], readings: [{ text: 'Reword it', contract }] };
  if (has('submit_assessment')) return { calls: [['submit_assessment', assessment]] };
  const change = has('mail')
    ? ['mail', { to: ['a@example.com'], subject: 'Notes', body: 'Here.' }]
    : ['edit', { path: 'a.txt', old: 'content', new: 'substance' }];
  const claims = [{ text: 'It is a word', status: 'hypothesis', aside: true }];
  return {
    calls: messages.length === 1 ? [['read', { path: 'a.txt' }], change] : [['finish', { title: 'Reword', claims }]],
  };
});

function demur(program, ...args) {
  const options = { env: { TZ: 'UTC', HOME: '/nowhere', PATH: process.env.PATH } };
  return new Promise((resolve) =>
    execFile(process.execPath, [program, ...args, '--json', '--home', root], options, (error, stdout) =>
      resolve({ args, code: error?.code ?? 0, said: JSON.parse(stdout || 'null') }),
    ),
  );
}

function rowsOf(table) {
  const database = new DatabaseSync(join(root, 'state/demur.db'));
  const parsed = (value) => (/^[[{]/.test(value) ? JSON.parse(value) : value);
  const rows = database.prepare(`SELECT * FROM ${table}`).all();
  database.close();
  return rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, parsed(value)])));
}

function setUp(tasks) {
  fs.rmSync(root, { recursive: true });
  for (const index of tasks.keys())
    for (const [name, days] of Object.entries(FILES)) {
      const [path, time] = [join(root, `f${index}`, name), startSeconds - days * 86_400];
      fs.mkdirSync(dirname(path), { recursive: true });
      fs.writeFileSync(path, `content of a ${name.slice(2)}`);
      fs.utimesSync(path, time, time);
    }
  fs.writeFileSync(join(root, '.env'), `ANTHROPIC_API_KEY=made-up-key\nANTHROPIC_BASE_URL=${api.url}\n`);
  const smtp = `smtp: {url: "${api.url.replace('http', 'smtp')}", from: me@shop.example}`;
  fs.writeFileSync(join(root, 'demur.yaml'), `${smtp}\nlimits: {connector: 1s}\n`);
  const lines = tasks.map((task, index) => `- {id: t${index}, ${task}, in: f${index}}\n`);
  fs.writeFileSync(join(root, 'queue.yaml'), lines.join(''));
  return lines;
}

async function live(program, { tasks, acts }) {
  const lines = setUp(tasks);
  const said = [await demur(program, 'run')];
  for (const [act, pick] of acts) {
    const index = pick % tasks.length;
    const open = rowsOf('entries').filter(({ status }) => status === 'open');
    const id = String(open[pick % open.length]?.id ?? 1);
    if (act === 'remove') lines[index] = '';
    if (act === 'edit') lines[index] = `- {id: t${index}, task: Delete *.txt files, in: f${index}}\n`;
    fs.writeFileSync(join(root, 'queue.yaml'), lines.join(''));
    const other = { say: ['resolve', id, 'Only the oldest one'], undo: ['undo', `t${index}`] };
    const runs = { rerun: ['run', `t${index}`], remove: ['run'], edit: ['run'], run: ['run'] };
    said.push(await demur(program, ...({ ...other, ...runs }[act] ?? ['resolve', id, ...act.split(' ')])));
  }
  for (const command of ['outbox --all', 'log', 'rules']) said.push(await demur(program, ...command.split(' ')));
  return { said, rows: Object.fromEntries(TABLES.map((table) => [table, rowsOf(table)])) };
}

/** A question that OLD asked is the same question to NEW, and keeps its number. */
async function topicsHold() {
  const chores = TASKS.slice(0, -2);
  setUp(chores);
  await demur(older, 'run');
  const asked = rowsOf('entries').filter(({ type }) => type.endsWith('_needed'));
  for (const { task_key } of asked) await demur(newer, 'run', `t${task_key - 1}`);
  const now = rowsOf('entries').filter(({ type }) => type.endsWith('_needed'));
  return differences(asked, now, 'topics');
}

function differences(was, is, path) {
  const steady = (value) => String(value).replace(/\d\d:\d\d(:[\d.]+)?/g, '');
  if (typeof was !== 'object' || !was || !is) return steady(was) === steady(is) ? [] : [`${path}: ${was} -> ${is}`];
  if (was.length !== is.length) return [`${path}: ${was.length} items -> ${is.length}`];
  const keys = Object.keys(was).filter((key) => !UNSTABLE.test(key));
  return keys.flatMap((key) => differences(was[key], is[key], `${path}.${key}`));
}

const scenario = fc.record({
  tasks: fc.shuffledSubarray(TASKS, { minLength: 4, maxLength: 6 }),
  acts: fc.array(fc.tuple(fc.constantFrom(...ACTS), fc.nat(99)), { minLength: 10, maxLength: 10 }),
});
const found = await topicsHold();
for (const [seed, each] of fc.sample(scenario, { seed: 1, numRuns: Number(seeds), unbiased: true }).entries())
  found.push(...differences(await live(older, each), await live(newer, each), `life ${seed}`));
api.close();
fs.rmSync(root, { recursive: true });
console.log(found.join('\n') || `No difference in ${seeds} lives.`);
process.exitCode = found.length > 0 ? 1 : 0;
