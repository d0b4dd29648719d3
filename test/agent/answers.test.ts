import { expect, test } from 'vitest';
import { DAY } from '../support/files.js';
import { makeHome } from '../support/home.js';

const AGED = { 'new.log': 5, 'mid.log': 45, 'old.log': 120 };

async function asked(task = 'Delete old *.log files', more = '') {
  const home = makeHome(`- id: t\n  task: ${task}\n${more}`, AGED);
  await home.pass();
  return home;
}

test('ninety days of waiting and an empty answer do nothing', async () => {
  const home = await asked();
  home.travel(90 * DAY);
  expect(await home.pass()).toEqual([]);
  for (const answer of ['', '  ', undefined]) await expect(home.resolve(1, answer)).rejects.toThrow('empty');
  expect(home.files()).toHaveLength(3);
  expect(home.outbox()).toMatchObject([{ id: 1, status: 'open' }]);
});

test.each([
  ['yes', {}, 'does not say which'],
  ['ok', {}, 'is a question'],
  ['yse', {}, 'not an answer'],
  ['z', {}, 'not an answer'],
  ['b please', {}, 'not an answer'],
  ['b', { except: [2] }, 'no step 2'],
  ['no', { except: [1] }, '--except'],
  ['a', { note: 'all except mid' }, 'only recorded'],
  ['yes, go ahead', {}, 'not an answer'],
  ['looks good', {}, 'not an answer'],
  ['a', { note: 'but not mid.log' }, 'only recorded'],
])('"%s" %j is refused, and the entry stays open', async (answer, more, words) => {
  const home = await asked();
  await expect(home.resolve(1, answer, more)).rejects.toThrow(words);
  expect([home.files().length, home.outbox().length]).toEqual([3, 1]);
});

test('each kind of closed or unknown entry has its own refusal', async () => {
  const home = await asked();
  await expect(home.resolve(9, 'a')).rejects.toThrow('no entry 9');
  home.setQueue('');
  await expect(home.resolve(1, 'a')).rejects.toThrow('suspended');
  home.setQueue('- id: t\n  task: Delete old.log');
  await expect(home.resolve(1, 'a')).rejects.toThrow('withdrawn');
  await home.pass();
  await home.resolve(2, 'yes');
  await expect(home.resolve(2, 'yes')).rejects.toThrow('already answered');
  expect(home.files()).toEqual(['mid.log', 'new.log']);
});

test('--except strikes out steps', async () => {
  const home = await asked();
  expect((await home.resolve(1, 'a', { except: [2] }))?.outcome).toBe('done');
  expect(home.files()).toEqual(['new.log', 'old.log']);
});

test('no rejects for good, and keeps the reason', async () => {
  const home = await asked();
  await home.resolve(1, 'no', { note: 'needed for the audit' });
  expect([await home.pass(), home.outbox(), home.files().length]).toEqual([[], [], 3]);
  expect(await home.entries()).toMatchObject([
    { status: 'answered', answer: { text: 'no', note: 'needed for the audit' } },
  ]);
});

test.each(['older than 100 days', '100 days', 'delete old.log'])(
  '"%s" sends the task round again, and approves nothing',
  async (answer) => {
    const home = await asked();
    expect((await home.resolve(1, answer))?.outcome).toBe('waiting');
    expect(home.outbox()).toMatchObject([{ id: 2, options: [{ sample: ['old.log'] }] }]);
    expect(home.files()).toHaveLength(3);
  },
);

test('an answer that is not understood can be dropped again', async () => {
  const home = await asked();
  expect((await home.resolve(1, 'whatever legal can spare'))?.outcome).toBe('blocked');
  await home.resolve(2, 'forget');
  expect(home.outbox()).toMatchObject([{ id: 3, type: 'clarification_needed' }]);
});

test('another option on an assumption undoes the guess and applies that one', async () => {
  const home = makeHome('- Sort by date', {});
  home.travelTo('2026-06-15');
  home.addFiles({ a: 0, b: 100 });
  await home.pass();
  expect(home.files()).toEqual(['2026-03/b', '2026-06/a']);
  expect((await home.resolve(1, 'b'))?.outcome).toBe('done');
  expect(home.files()).toEqual(['2026/a', '2026/b']);
});

test.each([
  ['ok', ['mid.log', 'new.log', 'x/old.log']],
  ['b', ['mid.log', 'new.log', 'x/old.log']],
  ['no', ['mid.log', 'new.log', 'old.log']],
  ['older than 2 days', ['x/mid.log', 'x/new.log', 'x/old.log']],
])('"%s" on an assumption', async (answer, files) => {
  const home = await asked('Move old *.log to x');
  await home.resolve(1, answer);
  await home.pass();
  expect([home.files(), home.outbox()]).toEqual([files, []]);
});

test('the narrowest reading is assumed even when it matches nothing', async () => {
  const home = makeHome('- Move old *.log to x', { 'mid.log': 45 });
  expect(await home.outcomes()).toEqual(['done_on_assumption']);
  expect(home.files()).toEqual(['mid.log']);
  await home.resolve(1, 'a');
  expect(home.files()).toEqual(['x/mid.log']);
});

test('a vague archive waits even when its readings agree; an explicit one does not', async () => {
  expect(await makeHome('- Archive old files', { a: 200 }).outcomes()).toEqual(['waiting']);
  expect(await makeHome('- Archive files older than 90 days', { a: 200 }).outcomes()).toEqual(['done']);
  expect(await makeHome('- Archive files older than 90 days', { a: 200, 'sub/b': 200 }).outcomes()).toEqual([
    'waiting',
  ]);
});

test('a paused task keeps its entry and refuses a yes; an expired one withdraws it', async () => {
  const home = await asked('Delete old.log');
  home.setQueue('- id: t\n  task: Delete old.log\n  paused: true');
  await expect(home.resolve(1, 'yes')).rejects.toThrow('paused');
  home.setQueue('- id: t\n  task: Delete old.log\n  expires: 2020-01-01');
  await expect(home.resolve(1, 'yes')).rejects.toThrow('withdrawn');
  expect(home.files()).toHaveLength(3);
});

test('a task whose expiry is put back asks again', async () => {
  const home = await asked('Delete old.log');
  home.setQueue('- id: t\n  task: Delete old.log\n  expires: 2020-01-01');
  await home.pass();
  home.setQueue('- id: t\n  task: Delete old.log\n  expires: 2099-01-01');
  expect(await home.outcomes()).toEqual(['waiting']);
});

test("no to a recurring task's guess takes back every run of it, and the task then asks", async () => {
  const home = await asked('Move old *.log to x', '  every: 1d');
  home.addFiles({ 'second.log': 100 });
  home.travel(DAY);
  await home.pass();
  await home.resolve(1, 'no');
  expect(home.files()).toEqual(['mid.log', 'new.log', 'old.log', 'second.log']);
  home.addFiles({ 'third.log': 40 });
  home.travel(DAY);
  expect(await home.outcomes()).toEqual(['waiting']);
});

test('a clash that the person has accepted does not come back', async () => {
  const home = makeHome('- task: Move old *.log to x\n  every: 1d', { ...AGED, 'dup.log': 100, 'x/dup.log': 1 });
  await home.pass();
  await home.resolve(2, 'ok');
  await home.resolve(1, 'ok');
  home.travel(DAY);
  expect([await home.outcomes(), home.outbox()]).toEqual([['done'], []]);
});
