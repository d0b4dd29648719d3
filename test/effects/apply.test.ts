import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DAY, listing, OTHER_DISK, scratch, tree, unprivileged } from '../support/files.js';
import { makeHome } from '../support/home.js';

const read = (path: string) => fs.readFileSync(path, 'utf8');

test('two files of one name: nothing is overwritten, and the clash is reported', async () => {
  const home = makeHome('- Move *.txt to out, including subfolders', { 'a/x.txt': 'A', 'b/x.txt': 'B' });
  expect(await home.outcomes()).toEqual(['partial']);
  expect([read(home.path('out/x.txt')), read(home.path('b/x.txt'))]).toEqual(['A', 'B']);
  expect(home.outbox()).toMatchObject([
    { type: 'blocked', details: [expect.stringContaining('b/x.txt clashes with a/x.txt')] },
  ]);
});

test.each([
  ['Move x.txt to out', 'out/x.txt'],
  ['Copy x.txt to out', 'out/x.txt'],
  ['Compress x.txt', 'x.txt.gz'],
])('%s: a target that appears between plan and apply is kept', async (task, target) => {
  const home = makeHome(`- ${task}`, { 'x.txt': 'mine' }, 'review: always');
  await home.pass();
  home.addFiles({ [target]: 'theirs' });
  expect(await home.resolve(1, 'yes')).toMatchObject({
    outcome: 'partial',
    body: { problems: [expect.stringContaining('would replace')] },
  });
  expect([read(home.path('x.txt')), read(home.path(target))]).toEqual(['mine', 'theirs']);
});

test('a yes covers the unchanged files that were listed, and names the changed one', async () => {
  const home = makeHome('- Delete *.log', { 'a.log': 40, 'b.log': 40 });
  await home.pass();
  home.addFiles({ 'c.log': 40 });
  fs.appendFileSync(home.path('b.log'), 'more');
  expect(await home.resolve(1, 'yes')).toMatchObject({
    outcome: 'partial',
    body: { problems: ['b.log has changed since'] },
  });
  await home.pass();
  expect(home.files()).toEqual(['b.log', 'c.log']);
});

test('an edit that keeps the size and time still saves a file from deletion', async () => {
  const home = makeHome('- Delete *.log', { 'a.log': 'one' });
  await home.pass();
  const { mtime } = fs.statSync(home.path('a.log'));
  fs.writeFileSync(home.path('a.log'), 'two');
  fs.utimesSync(home.path('a.log'), mtime, mtime);
  await home.resolve(1, 'yes');
  expect(home.files()).toEqual(['a.log']);
});

test('undo spares later edits and taken names, and can be tried again', async () => {
  const home = makeHome('- id: t\n  task: Move *.txt to out', { 'a.txt': 1, 'b.txt': 1, 'c.txt': 1 });
  await home.pass();
  fs.writeFileSync(home.path('out/a.txt'), 'edited');
  home.addFiles({ 'b.txt': 'newcomer' });
  expect((await home.undo('t')).body.problems).toHaveLength(2);
  expect(home.files()).toEqual(['b.txt', 'c.txt', 'out/a.txt', 'out/b.txt']);
  expect(read(home.path('b.txt'))).toBe('newcomer');
  fs.rmSync(home.path('b.txt'));
  await home.undo('t');
  expect(home.files()).toEqual(['b.txt', 'c.txt', 'out/a.txt']);
});

test('undoing a copy keeps it when the original has gone', async () => {
  const home = makeHome('- id: t\n  task: Copy a.txt to out', { 'a.txt': 1 });
  await home.pass();
  fs.rmSync(home.path('a.txt'));
  await home.undo('t');
  expect(home.files()).toEqual(['out/a.txt']);
});

test('undo gives folders their times back too', async () => {
  const home = makeHome('- id: t\n  task: Move *.txt from sub/ to out', { 'sub/a.txt': 1, 'sub/': 50 });
  const before = fs.statSync(home.path('sub')).mtimeMs;
  await home.pass();
  await home.undo('t');
  expect(fs.statSync(home.path('sub')).mtimeMs).toBeCloseTo(before, 1);
});

test('deleted files are kept for keep_days, and then their space comes back', async () => {
  const home = makeHome('- id: t\n  task: Delete *.log', { 'a.log': 1 }, 'keep_days: 2');
  await home.pass();
  await home.resolve(1, 'yes');
  const kept = () => listing(join(home.dir, 'state/kept'));
  home.travel(DAY);
  await home.pass();
  expect(kept()).toHaveLength(1);
  home.travel(1.1 * DAY);
  await home.pass();
  expect(kept()).toEqual([]);
  expect((await home.undo('t')).body.problems).toEqual(['a.log is no longer kept']);
});

test('with keep_days 0 nothing is kept', async () => {
  const home = makeHome('- Delete *.log', { 'a.log': 1 }, 'keep_days: 0');
  await home.pass();
  await home.resolve(1, 'yes');
  expect([home.files(), fs.existsSync(join(home.dir, 'state/kept'))]).toEqual([[], false]);
});

test.runIf(OTHER_DISK)('a move to another file system keeps times, modes and links, both ways', async () => {
  const far = scratch(OTHER_DISK);
  const home = makeHome(`- id: t\n  task: Move everything to ${far}\n  in: [../work, ${far}]`, {
    'run.sh': { age: 400, mode: 0o750 },
    'dir/secret': { age: 9, mode: 0o600 },
    'dir/empty/': 3,
  });
  fs.symlinkSync('secret', home.path('dir/link'));
  const before = home.tree();
  expect(await home.outcomes()).toEqual(['done']);
  expect([tree(far), home.files()]).toEqual([before, []]);
  await home.undo('t');
  expect([home.tree(), listing(far)]).toEqual([before, []]);
});

test('a folder that may not be written fails its own task, by name, and can be retried', async () => {
  const home = makeHome('- Move PDFs from locked to docs\n- Move *.txt to notes', { 'locked/a.pdf': 1, 'b.txt': 1 });
  fs.chmodSync(home.path('locked'), 0o555);
  expect(await unprivileged(home.root, () => home.outcomes())).toEqual(['failed', 'done']);
  expect(home.files()).toEqual(['locked/a.pdf', 'notes/b.txt']);
  expect(home.outbox()).toMatchObject([
    { type: 'blocked', details: ['locked/a.pdf could not be moved: permission denied'], next: 'demur resolve 1 retry' },
  ]);
  expect(await home.pass()).toEqual([]);
  fs.chmodSync(home.path('locked'), 0o755);
  expect((await home.resolve(1, 'retry'))?.outcome).toBe('done');
});

test('a subfolder that may not be read is reported, not taken as empty', async () => {
  const home = makeHome('- Move PDFs to docs, including subfolders', { 'closed/a.pdf': 1, 'b.pdf': 1 });
  fs.chmodSync(home.path('closed'), 0);
  const [run] = await unprivileged(home.root, () => home.pass());
  fs.chmodSync(home.path('closed'), 0o755);
  expect(run).toMatchObject({ outcome: 'partial', body: { problems: ["closed can't be read: permission denied"] } });
});

test.runIf(process.platform === 'linux')('a file that is still being written is not compressed', async () => {
  const home = makeHome('- Compress *.log', { 'app.log': 1, 'done.log': 1 });
  const descriptor = fs.openSync(home.path('app.log'), 'a');
  const { stdout } = await home.cli(['run']);
  fs.closeSync(descriptor);
  expect(stdout).toContain('app.log is being written by another program');
  expect(home.files()).toEqual(['app.log', 'done.log.gz']);
});

test('a copy with the same size and time but other bytes is a clash', async () => {
  const home = makeHome('- Copy x.txt to backup', { 'x.txt': 'AAA', 'backup/x.txt': 'BBB' });
  expect(await home.outcomes()).toEqual(['partial']);
});

test('an earlier run can be undone by its number', async () => {
  const home = makeHome('- id: t\n  task: Move *.txt to out', { 'a.txt': 1 });
  const [first] = await home.pass();
  home.addFiles({ 'b.txt': 1 });
  await home.pass('t');
  await home.cli(['undo', 't', '--run', String(first.id)]);
  expect(home.files()).toEqual(['a.txt', 'out/b.txt']);
});
