// Tasks over several days, and beside each other.
import { appendFileSync, chmodSync, closeSync, openSync, readFileSync, renameSync, rmSync, writeSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { rehearsePass } from '../../src/agent/dry-run.js';
import { heldUpTasks } from '../../src/agent/views/tasks.js';
import { DAY, type Files, unprivileged } from '../support/files.js';
import { makeHome } from '../support/home.js';

type Home = ReturnType<typeof makeHome>;

const daily = (...tasks: string[]) =>
  tasks.map((task, index) => `- {id: t${index}, task: '${task}', every: daily}\n`).join('');
const nextDay = (home: Home, files: Files = {}) => {
  home.addFiles(files);
  home.travel(DAY);
  return home.outcomes();
};

describe('row 28: a delete that comes after a backup', () => {
  const backup = (more = 'every: daily') => `- {id: backup, task: Copy PDFs from inbox to safe, ${more}}\n`;
  const DELETE = '- {id: clear, task: Delete PDFs in inbox, every: daily, after: backup}\n';
  async function established(queue = backup() + DELETE) {
    const home = makeHome(queue, { 'inbox/a.pdf': 1 });
    home.travelTo('2031-05-05T10:00Z');
    await home.pass();
    await home.resolve(1, 'yes', { always: true });
    return home;
  }

  test('goes on while the backup does', async () => {
    const home = await established();
    expect([await nextDay(home, { 'inbox/b.pdf': 1 }), home.files()]).toEqual([
      ['done', 'done'],
      ['inbox/', 'safe/a.pdf', 'safe/b.pdf'],
    ]);
  });

  test.each([
    ['paused', backup('every: daily, paused: true'), 'is paused'],
    ['removed', '', 'is not a task in the queue'],
    ['expired', backup('every: daily, expires: 2031-05-05'), 'expired'],
  ])('is held when that is %s, and says why', async (_, line, why) => {
    const home = await established();
    home.setQueue(line + DELETE);
    expect(await nextDay(home, { 'inbox/b.pdf': 1 })).toEqual(['blocked']);
    expect([home.files(), home.outbox()]).toMatchObject([
      ['inbox/b.pdf', 'safe/a.pdf'],
      [{ reason: expect.stringContaining(why) }],
    ]);
    home.setQueue(backup() + DELETE);
    await home.pass();
    expect([home.files(), home.outbox()]).toEqual([['inbox/', 'safe/a.pdf', 'safe/b.pdf'], []]);
  });

  test('waits for a weekly backup, and asks if it is run by name meanwhile', async () => {
    const home = await established(backup('every: weekly') + DELETE);
    expect(await nextDay(home, { 'inbox/b.pdf': 1 })).toEqual([]);
    expect(await home.open(heldUpTasks)).toMatchObject([
      { why: 'Waits for "backup", which has not run since this task last did.' },
    ]);
    expect([await home.outcomes('clear'), home.files()]).toEqual([['done'], ['inbox/b.pdf', 'safe/a.pdf']]);
    home.addFiles({ 'safe/b.pdf': 'content of inbox/b.pdf' });
    expect(await home.outcomes('clear')).toEqual(['waiting']);
  });

  test('does not count a backup that was undone, at a pass or at a yes', async () => {
    const home = makeHome(backup() + DELETE, { 'inbox/a.pdf': 1 });
    await home.pass();
    await home.undo('backup');
    await expect(home.resolve(1, 'yes')).rejects.toThrow('has been undone');
    home.setQueue(backup() + DELETE.replace('PDFs', '*.pdf'));
    expect(await home.outcomes()).toEqual([]);
  });

  test('needs a one-off task only once, even after its line is gone', async () => {
    const home = await established(backup('review: auto') + DELETE);
    home.setQueue(DELETE);
    expect(await nextDay(home, { 'inbox/b.pdf': 1 })).toEqual(['done']);
  });
});

describe.runIf(process.platform === 'linux')('row 33: a file that is being written', () => {
  test.each(['- Copy PDFs to done', daily('Copy PDFs to done')])('waits, with no entry, in %j', async (queue) => {
    const home = makeHome(queue, { 'a.pdf': 1 });
    const writing = openSync(home.path('b.pdf'), 'w');
    writeSync(writing, 'first half');
    expect([await home.outcomes(), await home.outcomes(), home.outbox()]).toEqual([['partial'], [], []]);
    expect(home.files()).toEqual(['a.pdf', 'b.pdf', 'done/a.pdf']);
    writeSync(writing, ', second half');
    closeSync(writing);
    expect([await nextDay(home), readFileSync(home.path('done/b.pdf'), 'utf8')]).toEqual([
      ['done'],
      'first half, second half',
    ]);
  });

  test('is not deleted, and is reported if it is still open the next day', async () => {
    const home = makeHome(daily('Delete *.log'), { 'app.log': 1 });
    const writing = openSync(home.path('app.log'), 'a');
    await home.pass();
    await nextDay(home);
    closeSync(writing);
    expect(home.outbox()).toMatchObject([
      { type: 'blocked', details: ['app.log is being written by another program'] },
    ]);
  });
});

test.each([0, 1])('row 36: the 30 days that were shown hold when keep_days becomes %i', async (days) => {
  const home = makeHome('- id: t\n  task: Delete *.log', { 'a.log': 1 });
  await home.pass();
  home.setSettings(`keep_days: ${days}`);
  await home.resolve(1, 'yes');
  home.travel(29 * DAY);
  await home.pass();
  await home.undo('t');
  expect(home.files()).toEqual(['a.log']);
});

describe('row 41', () => {
  test.each([
    [['Add the prefix a- to *.txt', 'Add the prefix b- to *.txt'], 'x.txt', 'b-a-x.txt'],
    [['Move *.txt from east to west', 'Move *.txt from west to east'], 'east/x.txt', 'east/x.txt'],
    [['Replace "x" with "xx" in file names'], 'x.md', 'xx.md'],
  ])('%j stops, and says so once', async (tasks, start, end) => {
    const home = makeHome(daily(...tasks), { [start]: 1 });
    for (let day = 0; day < 4; day++) await nextDay(home);
    expect(home.files().filter((name) => !name.endsWith('/'))).toEqual([end]);
    expect(await home.entries()).toMatchObject([
      { status: 'open', details: [expect.stringContaining('never settle')] },
    ]);
  });

  test('a file that was put back stays, even if it was edited; a new one of that name goes', async () => {
    const home = makeHome(daily('Move *.pdf to docs'), { 'a.pdf': 1, 'b.pdf': 1, 'scan.pdf': 1 });
    await home.pass();
    for (const name of ['a.pdf', 'b.pdf']) renameSync(home.path(`docs/${name}`), home.path(name));
    appendFileSync(home.path('b.pdf'), 'signed');
    rmSync(home.path('docs/scan.pdf'));
    expect([await nextDay(home, { 'scan.pdf': 'a new scan' }), await nextDay(home)]).toEqual([['done'], ['done']]);
    expect([home.files(), home.outbox()]).toEqual([['a.pdf', 'b.pdf', 'docs/scan.pdf'], []]);
  });

  test('tasks that hand a file on do not get in each other’s way', async () => {
    const home = makeHome(daily('Move *.pdf from inbox to mid', 'Move *.pdf from mid to out'), { 'inbox/x.pdf': 1 });
    await home.pass();
    expect([await nextDay(home, { 'inbox/y.pdf': 1 }), home.files()]).toEqual([
      ['done', 'done'],
      ['inbox/', 'mid/', 'out/x.pdf', 'out/y.pdf'],
    ]);
  });
});

describe('row 43: a name that is taken', () => {
  test.each([
    ['Compress *.log', 'next week', ['console-2.log.gz', 'console.log.gz']],
    ['Archive *.log', 'next week', ['archive/console-2.log', 'archive/console.log']],
    ['Move *.log to old', 'first', ['old/console-2.log', 'old/console.log']],
  ])('"%s" uses a free one', async (task, content, expected) => {
    const home = makeHome(daily(task), { 'console.log': 'first' });
    await home.pass();
    expect([await nextDay(home, { 'console.log': content }), home.files()]).toEqual([['done'], expected]);
  });

  test('between different files a free one is offered, and later runs keep to that', async () => {
    const home = makeHome(daily('Copy *.txt to b'), { 'a.txt': 'new', 'b/a.txt': 'old' });
    await home.pass();
    expect((await home.resolve(1, 'both'))?.outcome).toBe('done');
    expect([await nextDay(home), await nextDay(home, { 'a.txt': 'newer' })]).toEqual([['done'], ['done']]);
    expect(home.files()).toEqual(['a.txt', 'b/a-2.txt', 'b/a-3.txt', 'b/a.txt']);
  });
});

describe('row 44', () => {
  test('the entry of a guess shows the later runs that an answer would undo', async () => {
    const home = makeHome(daily('Move old *.png to shots'), { 'a.png': 100, 'b.png': 40 });
    await home.pass();
    await nextDay(home, { 'c.png': 200 });
    expect(home.outbox()).toMatchObject([
      { id: 1, details: [expect.stringMatching(/also undoes run 2 .*Moved 1 file/)] },
    ]);
    await home.resolve(1, 'no');
    expect(home.files()).toEqual(['a.png', 'b.png', 'c.png']);
  });

  test.each([
    [['Move *.pdf to docs, not in subfolders', 'Move files to rest, not in subfolders']],
    [
      [
        'Move *.pdf to docs, not in subfolders',
        'Compress files in docs',
        'Move the docs folder to shelf',
        'Count files in shelf recursively',
      ],
    ],
    [['Copy a.pdf to x', 'Move a.pdf to x', 'Remove duplicates in x']],
    [['Move files from sub to out', 'Remove empty folders']],
  ])('a dry run of %j agrees with the run', async (tasks) => {
    const queue = tasks
      .map((task, index) => `- {id: t${index}, task: '${task}'${index === 1 ? ', after: t0' : ''}}\n`)
      .join('');
    const home = makeHome(queue, { 'a.pdf': 1, 'b.txt': 1, 'sub/c.txt': 1 });
    const foreseen = await home.open((agent) => rehearsePass(agent));
    await home.pass();
    const { runs } = await home.json('log');
    const moves = (effects) => effects.map(({ kind, path, to }) => ({ kind, path, to }));
    expect(foreseen.map(({ outcome }) => outcome)).toEqual(runs.map(({ outcome }) => outcome));
    expect(foreseen.map(({ outcome, options }) => (outcome === 'done' ? moves(options[0].plan.effects) : []))).toEqual(
      runs.map(({ effects }) => moves(effects)),
    );
  });

  test('a dry run does not take a zip for a copy of what it holds', async () => {
    const home = makeHome('- Zip the site folder\n- Remove duplicates, including subfolders', { 'site/index.html': 1 });
    const foreseen = await home.open((agent) => rehearsePass(agent));
    const kinds = foreseen.map(({ options }) => options.flatMap(({ plan }) => plan.effects.map(({ kind }) => kind)));
    expect(kinds).toEqual([['pack'], []]);
  });
});

test('row 45: ok accepts a partial result, for the next task and the next run', async () => {
  const queue = `${daily('Copy *.txt to b')}- {id: then, task: Move *.md to notes, after: t0}`;
  const home = makeHome(queue, { 'a.txt': 1, 'x.txt': 1, 'y.txt': 1, 'n.md': 1 });
  const closed = (...names: string[]) => names.map((name) => chmodSync(home.path(name), 0));
  const pass = () => unprivileged(home.root, () => home.outcomes());
  closed('x.txt', 'y.txt');
  expect(await pass()).toEqual(['partial']);
  await home.resolve(1, 'ok');
  expect(await pass()).toEqual(['done']);
  home.travel(DAY);
  expect([await pass(), home.outbox()]).toEqual([['done'], []]);
  home.addFiles({ 'z.txt': 1 });
  closed('z.txt');
  home.travel(DAY);
  await pass();
  expect(home.outbox()).toMatchObject([{ details: ['z.txt could not be copied: permission denied'] }]);
});

test('ok accepts one clash and not every later file of that name, and what was not copied is not deleted', async () => {
  const queue = `${daily('Copy PDFs from inbox to safe')}- {task: Delete PDFs in inbox, every: daily, after: t0}`;
  const home = makeHome(queue, { 'inbox/scan.pdf': 'first' });
  await home.pass();
  await home.resolve(1, 'yes', { always: true });
  expect(await nextDay(home, { 'inbox/scan.pdf': 'second' })).toEqual(['partial']);
  await home.resolve(2, 'ok');
  home.addFiles({ 'inbox/late.pdf': 1, 'inbox/.hidden.pdf': 1 });
  expect((await home.pass())[0].body.notes).toEqual([expect.stringContaining('"t0" has not copied it')]);
  expect(home.files()).toEqual(['inbox/.hidden.pdf', 'inbox/late.pdf', 'inbox/scan.pdf', 'safe/scan.pdf']);
  await nextDay(home, { 'inbox/scan.pdf': 'the third' });
  expect(home.outbox()).toMatchObject([{ next: 'demur resolve 3 both' }]);
});

test('a task settles once its opposite is removed', async () => {
  const home = makeHome(daily('Move *.txt from east to west', 'Move *.txt from west to east'), { 'east/x.txt': 1 });
  await home.pass();
  await nextDay(home);
  home.setQueue(daily('Move *.txt from east to west'));
  expect([await nextDay(home), home.outbox()]).toEqual([['done'], []]);
});

test('an entry that a standing permission falls short of still says what can be undone', async () => {
  const home = makeHome(daily('Delete *.log'), { 'a.log': 1 });
  await home.pass();
  await home.resolve(1, 'yes', { always: true });
  home.setSettings('keep_days: 0');
  await nextDay(home, { 'b.log': 1 });
  expect(home.outbox()[0].reason).toContain("Deleting can't be undone.");
});

describe('a delete that comes after a backup leaves what the backup lacks', () => {
  const ZIP = 'Zip the inbox folder to safe/in-{today}.zip';
  const pair = (backup: string) =>
    `${daily(backup)}- {id: clear, task: 'Delete PDFs in inbox, including subfolders', after: t0}`;
  const inInbox = (home: Home) => home.files().filter((name) => name.startsWith('inbox/') && name.endsWith('.pdf'));

  test.each<[string, Files]>([
    ['Copy PDFs from inbox to safe, including subfolders', { 'inbox/acme/i.pdf': 1 }],
    ['Copy PDFs from inbox to safe, including subfolders', { 'inbox/': 1 }],
    ['Copy PDFs from inbox to safe/{year}, including subfolders', { 'inbox/i.pdf': 1 }],
    ['Copy the inbox folder to safe/{today}', { 'inbox/acme/i.pdf': 1 }],
    [ZIP, { 'inbox/acme/i.pdf': 1 }],
  ])('%s, on %j', async (backup, files) => {
    const home = makeHome(pair(backup), files);
    expect(await home.outcomes('t0')).toEqual(['done']);
    home.addFiles({ 'inbox/globex/late.pdf': 1 });
    const [run] = await home.pass();
    if (run.outcome === 'waiting') await home.resolve(1, 'yes');
    expect(inInbox(home)).toEqual(['inbox/globex/late.pdf']);
  });

  test("undoing one day's zip does not stop the next day's", async () => {
    const home = makeHome(daily(ZIP), { 'inbox/a.pdf': 1 });
    await home.pass();
    await home.undo('t0');
    await nextDay(home, { 'inbox/b.pdf': 1 });
    expect(home.files().filter((name) => name.endsWith('.zip'))).toHaveLength(1);
  });
});

test('a watch for files that stop coming is refused "on change"', async () => {
  const task = 'Tell me when no new file has come into dumps for 2 days';
  const home = makeHome(`- {task: ${task}, every: on change}`, { 'dumps/a.sql': 1 });
  expect((await home.cli(['check'])).stdout).toContain('would not run while its folder is still');
});

test('a dry run shows what a watch would report', async () => {
  const home = makeHome(daily('Tell me when the disk is more than 0% full'));
  expect((await home.cli(['run', '--dry-run'])).stdout).toMatch(/It would report: .*\d+% full/);
});

test('a question keeps its number when only its reason is worded differently', async () => {
  const home = makeHome('- {id: t, task: Move PDFs to docs, review: always}', { 'a.pdf': 1 });
  await home.pass();
  home.setQueue('- {id: t, task: Move PDFs to docs}');
  home.setSettings('review: always');
  await home.pass('t');
  expect(home.outbox().map(({ id }) => id)).toEqual([1]);
});
