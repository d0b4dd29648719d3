// Kills a real process before each change that it makes, in turn, and checks what the next pass makes of it.
import { readdirSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { tarOf } from '../support/archives.js';
import { type Files, listing, makeFiles, OTHER_DISK, scratch, tree } from '../support/files.js';
import { makeHome } from '../support/home.js';
import { interrupting } from '../support/interrupting.js';

const TWO = { 'a.txt': 3, 'b.txt': { age: 5, mode: 0o600 } };
const CASES: [string, Files, boolean][] = [
  ['Move *.txt to out', TWO, false],
  ['Copy a.txt to out', TWO, false],
  ['Compress a.txt', TWO, false],
  ['Delete the old-site folder', { 'old-site/a.txt': 3 }, false],
  ['Trash a.txt', TWO, false],
  ['Trash the site folder', { 'site/a.txt': 3 }, false],
  ['Extract site.tar and delete it', { 'site.tar': { content: await tarOf({ 'a.txt': 'one' }) } }, false],
  ['Zip the site folder and delete the original', { 'site/a.txt': 3 }, false],
  ['Flatten', { 'x/a.txt': 3 }, false],
  ['Move a.txt to out, overwriting', { 'a.txt': 3, 'out/a.txt': 9 }, false],
  ['Move a.txt to out/{year}, then rename b.txt to {date} {name}', TWO, false],
  ['Move a.txt to FAR', TWO, true],
  ['Move the site folder to FAR', { 'site/a.txt': 3 }, true],
];
const START = Date.now();

async function waitingPlan(task: string, files: Files, isFar: boolean) {
  const far = scratch(isFar ? OTHER_DISK : undefined);
  const data = scratch();
  vi.stubEnv('XDG_DATA_HOME', data);
  const countInBin = () => listing(data).filter((path) => !path.endsWith('/')).length;
  const home = makeHome(
    `- id: t\n  task: ${JSON.stringify(task.replace('FAR', far))}\n  in: [../work${isFar ? `, ${far}` : ''}]`,
    {},
    'review: always',
  );
  makeFiles(home.work, files, START);
  await home.pass();
  // A zip holds the time of its making. Its undo shows that its files are right, or it would be kept.
  const inWork = () => Object.entries(home.tree()).map((entry) => (entry[0].endsWith('.zip') ? entry[0] : entry));
  return { ...home, world: () => [inWork(), tree(far), countInBin()] };
}

for (const [task, files, isFar] of CASES) {
  test.runIf(OTHER_DISK || !isFar).each(['apply', 'undo'])(`${task}: killed at every point of %s`, async (stage) => {
    const reference = await waitingPlan(task, files, isFar);
    const original = reference.world();
    await reference.resolve(1, 'yes');
    const applied = reference.world();
    expect(applied).not.toEqual(original);

    for (let at = 1; ; at++) {
      const home = await waitingPlan(task, files, isFar);
      if (stage === 'undo') await home.resolve(1, 'yes');
      const { signal } = await home.cli(stage === 'apply' ? ['resolve', '1', 'yes'] : ['undo', 't'], interrupting(at));
      if (!signal) {
        expect(at).toBeGreaterThan(1);
        break;
      }
      expect(home.outbox()).toEqual([]);
      const finished = await home.pass();
      expect(finished, `at ${at}`).toMatchObject([
        { outcome: stage === 'apply' ? 'done' : 'undone', body: { problems: [] } },
      ]);
      expect(home.world(), `at ${at}`).toEqual(stage === 'apply' ? applied : original);
      if (stage === 'apply') await home.undo('t');
      expect(home.world(), `at ${at}`).toEqual(original);
    }
  });
}

test('a guess that is killed halfway is finished and still reported', async () => {
  const home = makeHome('- Move old *.txt to out', { 'a.txt': 100, 'b.txt': 100, 'c.txt': 40 });
  expect((await home.cli(['run'], interrupting(3))).signal).toBe('SIGKILL');
  expect(await home.outcomes()).toEqual(['done_on_assumption']);
  expect(home.files()).toEqual(['c.txt', 'out/a.txt', 'out/b.txt']);
  expect(home.outbox()).toMatchObject([{ id: 1, type: 'assumption_made' }]);
});

test('after a crash, a task that has left the queue has its step put in order and goes no further', async () => {
  const home = makeHome('- Move *.txt to out', { ...TWO, 'out/': 1 });
  await home.cli(['run'], interrupting(2));
  expect(readdirSync(home.work)).toContain('a.txt');
  expect(readdirSync(home.path('out'))).toContain('a.txt');
  home.setQueue('');
  expect(await home.outcomes()).toEqual(['partial']);
  expect(home.files()).toEqual(['b.txt', 'out/a.txt']);
});

test('a half-applied approval waits out a typo in the queue, and what it then skips is reported', async () => {
  const home = makeHome('- task: Delete *.txt', { ...TWO, 'c.txt': 1 });
  await home.pass();
  await home.cli(['resolve', '1', 'yes'], interrupting(3));
  home.setQueue('- task: Delete *.txt\n  evry: day');
  expect(await home.pass()).toEqual([]);
  home.setQueue('- task: Delete *.txt');
  home.addFiles({ 'c.txt': 'edited' });
  expect([await home.outcomes(), home.files()]).toEqual([['partial'], ['c.txt']]);
  expect(home.outbox()).toMatchObject([{ type: 'blocked', details: ['c.txt has changed since'] }]);
});
