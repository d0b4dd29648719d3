import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withAgent } from '../../src/agent/agent.js';
import { runPass } from '../../src/agent/pass.js';
import { homeAt } from '../../src/home/paths.js';
import { DAY } from '../support/files.js';
import { makeHome } from '../support/home.js';

const MOVE = '- Move *.pdf to docs\n';
const DELETE = '- Delete *.log\n';

test('reordering, adding an id and moving the home rerun nothing', async () => {
  const home = makeHome(MOVE + DELETE, { 'a.pdf': 1, 'a.log': 1 });
  await home.pass();
  home.addFiles({ 'b.pdf': 1 });
  home.setQueue('- id: logs\n  task: Delete  *.log\n- id: pdfs\n  task: Move *.pdf to docs\n');
  expect(await home.pass()).toEqual([]);
  expect(home.outbox()).toMatchObject([{ id: 1, task_id: 'logs' }]);
  renameSync(home.dir, `${home.dir}2`);
  expect((await withAgent(homeAt(`${home.dir}2`), {}, runPass)).runs).toEqual([]);
});

test.each([
  ['caught empty', (home) => home.setQueue('')],
  ['caught missing', (home) => rmSync(join(home.dir, 'queue.yaml'))],
  ['caught half-written', (home) => home.setQueue('- task: "Move *.p')],
])('a queue %s loses no entry and reruns nothing', async (_, spoil) => {
  const queue = `# mine\n\n${MOVE}\n\n-   Delete *.log   # soon\n`;
  const home = makeHome(queue, { 'a.pdf': 1, 'a.log': 1 });
  await home.pass();
  expect(readFileSync(join(home.dir, 'queue.yaml'), 'utf8')).toBe(queue);
  const outbox = home.outbox();
  home.addFiles({ 'b.pdf': 1 });
  spoil(home);
  await home.pass();
  home.setQueue(queue);
  // The machine sleeps before it sees the line again.
  home.travel(3 * DAY);
  expect(await home.pass()).toEqual([]);
  expect(home.outbox()).toEqual(outbox);
});

test('a queue saved in the middle of a pass is obeyed, and the task comes back', async () => {
  const home = makeHome(MOVE, { 'a.pdf': 1 });
  const { runs } = await withAgent(homeAt(home.dir), { progress: () => home.setQueue('') }, runPass);
  expect([runs[0].outcome, home.files()]).toEqual(['deferred', ['a.pdf']]);
  home.setQueue(MOVE);
  expect(await home.outcomes()).toEqual(['done']);
});

test('a finished line typed again after more than a day is new work', async () => {
  const home = makeHome(MOVE, { 'a.pdf': 1 });
  await home.pass();
  home.setQueue('');
  await home.pass();
  home.travel(2 * DAY);
  home.setQueue(MOVE);
  expect(await home.outcomes()).toEqual(['done']);
});

test('a bad item is not a removed task', async () => {
  const home = makeHome(DELETE, { 'a.log': 1 });
  await home.pass();
  home.setQueue('- task: Delete *.log\n  reveiw: always');
  await home.pass();
  expect(home.outbox()).toMatchObject([
    { id: 1, status: 'open' },
    { id: 2, type: 'alert' },
  ]);
  await expect(home.resolve(1, 'yes')).rejects.toThrow("can't be read");
  home.setQueue(DELETE);
  await home.pass();
  expect(home.outbox()).toMatchObject([{ id: 1 }]);
});

test('a missing folder is reported once, and the task runs when it is there', async () => {
  const home = makeHome('- task: Move *.pdf to docs\n  in: ../work/usb');
  expect(await home.outcomes()).toEqual(['blocked']);
  expect(home.outbox()).toMatchObject([{ reason: expect.stringContaining(home.path('usb')) }]);
  await home.resolve(1, 'ok');
  expect([await home.pass(), home.outbox()]).toEqual([[], []]);
  home.addFiles({ 'usb/a.pdf': 1 });
  expect(await home.outcomes()).toEqual(['done']);
});

test('a task waits for the one that it comes after, and says when that can no longer come', async () => {
  const queue = `- {task: Move *.pdf to docs, after: logs}\n- {id: logs, task: Delete *.log}\n`;
  const [approved, rejected] = [1, 2].map(() => makeHome(queue, { 'a.pdf': 1, 'a.log': 1 }));
  for (const home of [approved, rejected]) expect(await home.outcomes()).toEqual(['waiting']);
  await approved.resolve(1, 'yes');
  expect(await approved.outcomes()).toEqual(['done']);
  await rejected.resolve(1, 'no');
  expect(await rejected.outcomes()).toEqual(['blocked']);
});

test('a recurring task waits for its slot, and catches up once', async () => {
  const home = makeHome('- task: Move *.pdf to docs\n  every: day 03:00');
  home.travelTo('2027-01-04T12:00Z');
  expect(await home.pass()).toEqual([]);
  home.travel(5 * DAY);
  expect([await home.outcomes(), await home.outcomes()]).toEqual([['done'], []]);
});

test('a recurring task never asks the same thing twice', async () => {
  const home = makeHome('- task: Archive old files\n  every: 1d', { a: 40, b: 100 });
  await home.pass();
  await home.resolve(1, 'a');
  home.addFiles({ c: 40, d: 100 });
  home.travel(DAY);
  expect([await home.outcomes(), home.outbox()]).toEqual([['done'], []]);
  expect(home.files()).toEqual(['archive/a', 'archive/b', 'archive/c', 'archive/d']);
});

test('a recurring delete needs a yes each time, in one entry that keeps its age', async () => {
  const home = makeHome('- task: Delete *.log\n  every: 1d', { 'a.log': 1 });
  await home.pass();
  const [first] = home.outbox();
  home.travel(DAY);
  await home.pass();
  expect(home.outbox()).toEqual([first]);
  home.addFiles({ 'b.log': 1 });
  home.travel(DAY);
  await home.pass();
  expect(home.outbox()).toMatchObject([{ id: 2, timestamp: first.timestamp, options: [{ count: 2 }] }]);
  await expect(home.resolve(1, 'yes')).rejects.toThrow('superseded');
  await home.resolve(2, 'yes');
  home.addFiles({ 'c.log': 1 });
  home.travel(DAY);
  expect([await home.outcomes(), home.files()]).toEqual([['waiting'], ['c.log']]);
});

test('after undo, later runs leave those files alone until the task is run by name', async () => {
  const home = makeHome('- id: t\n  task: Move *.pdf to docs\n  every: 1d', { 'a.pdf': 1 });
  await home.pass();
  await home.undo('t');
  await expect(home.undo('t')).rejects.toThrow('undone already');
  home.addFiles({ 'b.pdf': 1 });
  home.travel(DAY);
  await home.pass();
  expect(home.files()).toEqual(['a.pdf', 'docs/b.pdf']);
  await home.pass('t');
  expect(home.files()).toEqual(['docs/a.pdf', 'docs/b.pdf']);
});

test('a line that takes over the id of a removed one keeps its own history', async () => {
  const home = makeHome(`${MOVE}- id: tidy\n  task: Delete *.log`, { 'a.pdf': 1 });
  await home.pass();
  home.setQueue('- id: tidy\n  task: Move *.pdf to docs');
  expect(await home.pass()).toEqual([]);
});
