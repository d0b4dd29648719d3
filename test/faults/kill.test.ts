// SIGKILL at seeded random moments. `npm run faults` plays 500 rounds; KILL_ROUNDS and KILL_SEED choose others.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { setPaused } from '../../src/store/pause.js';
import { call, claudeHome, editing, sending } from '../support/claude.js';
import { listing, OTHER_DISK, scratch, tree } from '../support/files.js';
import { interrupting } from '../support/interrupting.js';
import { site } from '../support/peers.js';

const FILES = Object.fromEntries(
  ['a.txt', 'b.txt', 'c.txt', 'd.pdf', 'e.jpg', 'sub/f.txt', 'sub/g.txt', 'sub/deep/h.txt'].map((name) => [name, 100]),
);
const CHANGES = [
  call('edit', { path: 'a.txt', old: 'content', new: 'substance' }),
  call('move', { from: 'b.txt', to: 'new/b.txt' }),
  call('write', { path: 'new/notes.md', content: 'notes' }),
  call('delete', { path: 'c.txt' }),
];
const TASKS = [
  'Move *.txt to docs, not in subfolders',
  'Sort files by type, not in subfolders',
  'Copy *.txt to backup, including subfolders',
  'Compress *.txt, including subfolders',
  'Add the prefix "old-" to *.txt, including subfolders',
  'Archive files older than 30 days, including subfolders',
  'Delete *.txt files, including subfolders',
  'Move *.txt to FAR, including subfolders',
  'Rework the notes',
  'Announce the notes',
];
type Stage = 'apply' | 'resolve' | 'undo';

/** A home that is one command short of `stage`. */
async function prepare(task: string, stage: Stage) {
  const [far, shop] = [scratch(OTHER_DISK), await site({ 'POST /1': {}, 'POST /2': {}, 'POST /3': {} })];
  const posts = [1, 2, 3].map((number) => call('web_request', { method: 'POST', url: `${shop.url}/${number}` }));
  const script = task.startsWith('Announce')
    ? sending(CHANGES[2], ...posts)
    : editing('a.txt', 'content of', ...CHANGES);
  const isHeld = stage !== 'apply' || /^(Delete|Rework|Announce)/.test(task);
  const folders = task.includes('FAR') ? `[../work, ${far}]` : '../work';
  const queue = `- id: t\n  task: ${task.replace('FAR', far)}\n  in: ${folders}\n  allow: web:${shop.host}\n  review: ${isHeld}\n`;
  const home = await claudeHome(queue, FILES, script);
  if (isHeld) await home.pass();
  // An answer that is saved during a pause is applied by the next pass.
  if (isHeld && stage === 'apply') await home.open(({ store }) => setPaused(store, true, 0));
  if (isHeld && stage !== 'resolve') await home.resolve(1, 'yes');
  await home.open(({ store }) => setPaused(store, false, 0));
  const contents = () =>
    [home.work, far].map((dir) => Object.entries(tree(dir)).map(([name, { content }]) => [name, content]));
  return {
    home,
    far,
    shop,
    contents,
    command: { apply: ['run'], resolve: ['resolve', '1', 'yes'], undo: ['undo', 't'] }[stage],
  };
}

async function killed(home, command: string[], at: number, isFromOutside = false) {
  const { env } = interrupting(at, isFromOutside ? 'none' : 'SIGKILL');
  const child = home.cli(command, { env: { ...env, INTERRUPT_WIDELY: '1', INTERRUPT_UNDER: '' } });
  // It lands a moment later, wherever the process then is: inside a commit, a copy or a request.
  child.stderr.on('data', (words) => String(words).includes('interrupted') && child.kill('SIGKILL'));
  return child;
}

const references = new Map();

/** What the command leaves when nothing stops it, and how many changes it makes on the way. */
async function referenceOf(task: string, stage: Stage) {
  if (!references.has(task + stage)) {
    const { home, contents, command } = await prepare(task, stage);
    const before = contents();
    const { stderr, exitCode } = await killed(home, command, 0);
    expect(exitCode, stderr).toBe(0);
    expect(contents()).not.toEqual(before);
    references.set(task + stage, { after: contents(), changes: Number(/changes: (\d+)/.exec(stderr)[1]) });
  }
  return references.get(task + stage);
}

function expectNothingLost({ home, far }) {
  const everything = [home.work, far, ...['kept', 'contents'].map((name) => join(home.dir, 'state', name))]
    .filter((dir) => existsSync(dir))
    .flatMap((dir) =>
      listing(dir)
        .filter((name) => !name.endsWith('/') && !name.includes('.demur-'))
        .map((name) => join(dir, name)),
    )
    .map((path) => String(path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)));
  expect(Object.keys(FILES).filter((name) => !everything.includes(`content of ${name}`))).toEqual([]);
  expect(home.outbox()).toBeInstanceOf(Array);
}

const share = fc.noBias(fc.integer({ min: 0, max: 999 })).map((number) => number / 1000);
const moments = fc.sample(fc.record({ share, isFromOutside: fc.boolean(), again: fc.option(share, { freq: 2 }) }), {
  numRuns: Number(process.env.KILL_ROUNDS ?? 15),
  seed: Number(process.env.KILL_SEED ?? 1),
});
// Ten tasks and three stages, so every pair comes up once in 30 rounds.
const rounds = moments.map((moment, round) => ({
  ...moment,
  round,
  task: TASKS[round % 10],
  stage: (['apply', 'resolve', 'undo'] as const)[round % 3],
}));

let landed = 0;
// A process may end by itself just before a late kill.
afterAll(() => {
  console.info(`${landed} of ${rounds.length} first kills landed`);
  expect(landed).toBeGreaterThan(0.7 * rounds.length);
});

test.each(rounds)(
  'round $round: $task, killed at $share of $stage',
  async ({ task, stage, share, isFromOutside, again }) => {
    const { after, changes } = await referenceOf(task, stage);
    const world = await prepare(task, stage);
    const { home, shop, contents, command } = world;
    const [before, sentBefore] = [contents(), shop.requests.length];
    const { signal } = await killed(home, command, 1 + Math.floor(share * changes), isFromOutside);
    landed += Number(signal === 'SIGKILL');
    expectNothingLost(world);
    if (again !== null) await killed(home, ['run'], 1 + Math.floor(again * changes));
    expectNothingLost(world);

    expect((await home.cli(['run'])).stderr).toBe('');
    // A command that was killed before it had saved anything has done nothing, and is given again.
    const isUnsaved =
      stage === 'undo' ? !(await home.json('log')).runs.some((run) => run.took_back) : home.outbox()[0]?.id === 1;
    if (isUnsaved) expect([contents(), shop.requests.length]).toEqual([before, sentBefore]);
    if (isUnsaved) await home.cli(command);
    const [question] = home.outbox();
    if (question?.ambiguity?.includes('unknown outcome')) {
      const hasArrived = shop.lines().some((line) => question.ambiguity.includes(line.replace(' ', ` ${shop.url}`)));
      await home.resolve(question.id, hasArrived ? 'happened' : 'again');
    }
    expect(contents()).toEqual(after);
    expect(shop.lines()).toEqual(task.startsWith('Announce') ? ['POST /1', 'POST /2', 'POST /3'] : []);
    expect([home.outbox(), await home.outcomes()]).toEqual([[], []]);
  },
);
