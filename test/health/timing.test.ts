import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { assessed, claudeHome, guess } from '../support/claude.js';
import { makeHome } from '../support/home.js';
import { httpReceiver } from '../support/receivers.js';
import { setRoutine } from '../support/routines.js';

const HOUR = 3_600_000;
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 100 });
const NEWS = "if (await demur.exists('down')) demur.report('Checkout is down at ' + demur.now, { urgent: true });";

async function shop(queue: string, files = {}, settings = '') {
  const hook = await httpReceiver();
  const home = makeHome(queue, files, `timezone: UTC\ndigest: "1 0 1 1 *"\n${hook.setting}${settings}`);
  setRoutine(home, NEWS);
  const passAt = async (time: string) => {
    const before = hook.texts.length;
    home.travelTo(`2031-03-${time}Z`);
    await home.pass();
    return hook.subjects().slice(before);
  };
  return { ...home, hook, passAt };
}

test('after a question at 16:00, the 08:00 report still comes at 08:00, and urgent news at once', async () => {
  const home = await shop(
    '- Delete *.log files\n- {task: Count *.log files, every: day 08:00}\n- {task: Watch, routine: routines/t.js, every: 1h}',
    { 'a.log': 1 },
  );
  expect(await home.passAt('03T16:00')).toEqual([
    expect.stringMatching(/^demur: needs your yes: Delete \*.log files \(1 file/),
  ]);
  expect(await home.passAt('04T08:00')).toEqual([expect.stringMatching(/^demur: 1 file.*Count/)]);
  home.addFiles({ down: 1 });
  expect(await home.passAt('04T10:00')).toEqual([expect.stringMatching(/^demur: Checkout is down/)]);
  expect(await home.passAt('05T08:00')).toEqual([expect.stringMatching(/^demur: 1 file.*Count/)]);
  expect(await home.passAt('05T09:00')).toEqual([]);
});

test.each([
  ['', 0],
  [', urgent: true', 1],
])("only the queue line's own urgent breaks quiet hours: %j", async (key, count) => {
  const home = await shop(`- {task: Watch, routine: routines/t.js${key}}`, { down: 1 }, 'quiet: 22:00-07:00');
  expect([(await home.passAt('03T23:00')).length, (await home.passAt('04T07:00')).length]).toEqual([count, 1 - count]);
});

test('no task can flood', async () => {
  const home = await shop('- {task: Watch, routine: routines/t.js, every: 1h, urgent: true}', { down: 1 });
  for (let hour = 10; hour < 22; hour++) await home.passAt(`03T${hour}:00`);
  // Six at once, and the day's message.
  expect([home.hook.texts.length, home.hook.texts[5]]).toEqual([
    7,
    expect.stringContaining('Anything more from this task'),
  ]);
});

test('a question whose task is about to expire goes at once, and once', async () => {
  const home = await shop('- Count files\n- {task: Delete *.log files, expires: 2031-03-05}', { 'a.log': 1 });
  await home.passAt('03T16:00');
  expect([await home.passAt('04T09:00'), await home.passAt('04T10:00')]).toEqual([
    [expect.stringContaining('needs your yes')],
    [],
  ]);
  expect(home.hook.texts.at(-1)).toContain('expires after 2031-03-05');
});

test('a task that kills every pass shows in health, and is then set aside and named, while the others run', async () => {
  const home = await shop('- {id: big, task: Count *.bin files, in: ../big}\n- Move *.txt to texts', {
    'a.txt': 1,
  });
  mkdirSync(join(home.root, 'big'));
  const killer = join(home.root, 'killer.cjs');
  writeFileSync(
    killer,
    `const fs = require('fs'); for (const name of ['readdirSync', 'opendirSync']) { const real = fs[name];
    fs[name] = (path, ...rest) => String(path).endsWith('/big') ? process.kill(process.pid, 'SIGKILL') : real(path, ...rest); }`,
  );
  const run = async () => (await home.cli(['run'], { env: { NODE_OPTIONS: `--require ${killer}` } })).signal;
  expect([await run(), await run(), home.files()]).toEqual(['SIGKILL', 'SIGKILL', ['texts/a.txt']]);
  expect(await home.json('status')).toMatchObject({
    healthy: false,
    troubles: [expect.stringContaining('did not finish')],
  });
  expect([await run(), await run(), await run()]).toEqual(['SIGKILL', undefined, undefined]);
  expect(home.hook.texts).toEqual([expect.stringMatching(/set aside.*Count \*.bin files/s)]);
  expect([await home.outcomes('big'), (await home.json('status')).healthy]).toEqual([['done'], true]);
});

test('four hung model calls hold up no chore, alert or ping, and not the next tick', async () => {
  const hook = await httpReceiver();
  let release: () => void;
  const hung = new Promise<void>((resolve) => {
    release = resolve;
  });
  const answer = () => hung.then(() => assessed([], { fit: 'answered', findings: [guess('Nothing')] }));
  const asks = [1, 2, 3, 4].map((number) => `- Ponder matter ${number}\n`).join('');
  const queue = `${asks}- {task: Move *.txt to texts, every: 1s}\n- {task: Broken, every: sometimes}\n`;
  const home = await claudeHome(
    queue,
    { 'a.txt': 1 },
    answer,
    `settle: 0\ntick: "* * * * * *"\nheartbeat: {ping: "${hook.url}/ping"}\n${hook.setting}`,
  );
  const daemon = home.cli(['daemon']);
  onTestFinished(() => void daemon.kill('SIGKILL'));
  await eventually(() =>
    expect([home.files(), hook.subjects(), hook.paths[0]]).toEqual([
      ['texts/a.txt'],
      ['demur: a mistake in queue.yaml'],
      '/ping',
    ]),
  );
  home.addFiles({ 'b.txt': 1 });
  await eventually(() => expect(home.files()).toContain('texts/b.txt'));
  release();
  await eventually(() => expect(home.outbox().filter(({ type }) => type === 'report')).toHaveLength(4));
  expect(home.api.requests).toHaveLength(4);
});

test('a daemon whose home is moved says so by its last channels, and exits', async () => {
  const home = await shop('', {}, 'tick: "* * * * * *"');
  const daemon = home.cli(['daemon']);
  onTestFinished(() => void daemon.kill('SIGKILL'));
  await eventually(() => readFileSync(join(home.dir, 'state/heartbeat.json')));
  renameSync(home.dir, `${home.dir}-moved`);
  expect([(await daemon).exitCode, home.hook.texts]).toEqual([
    1,
    [expect.stringContaining('has been moved or deleted')],
  ]);
});

test('a month of 25 mixed tasks: few messages, and each urgent one leaves in the pass that found it', async () => {
  const each = (count: number, line: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => `- ${line(index)}\n`).join('');
  const queue = [
    each(10, (index) => `{task: Move *.x${index} to x${index}, every: daily}`),
    each(4, (index) => `{task: Delete *.d${index} files, every: sunday 03:00}`),
    each(2, (index) => `{task: Count *.x${index} files including subfolders, every: monday 08:00}`),
    each(8, (index) => `{task: Watch ${index}, routine: routines/t.js, every: 4h}`),
    '- Archive old files\n',
  ].join('');
  const home = await shop(queue, { 'old.txt': 45, 'older.txt': 400 });
  home.setSettings(`timezone: UTC\n${home.hook.setting}`);
  setRoutine(
    home,
    "if (await demur.exists('down')) { if (!demur.memory.down) demur.report('Down', { urgent: true }); demur.memory.down = true; } else demur.memory = {};",
  );
  home.setQueue(queue.replace('{task: Watch 0, routine', '{task: Watch 0, in: ../work/site, routine'));
  home.addFiles({ 'site/up': 1 });
  const missed = [];
  for (let step = 0; step < 30 * 6; step++) {
    const [day, isDown] = [Math.floor(step / 6), step % 45 === 20];
    home.travelTo(new Date(Date.parse('2031-03-01T00:00:30Z') + step * 4 * HOUR).toISOString());
    if (step % 6 === 3) home.addFiles({ [`${day}.x${day % 10}`]: 1, [`${day}.d${day % 4}`]: 1 });
    if (isDown || step % 45 === 21)
      renameSync(home.path(isDown ? 'site/up' : 'site/down'), home.path(isDown ? 'site/down' : 'site/up'));
    const before = home.hook.texts.length;
    await home.pass();
    if (isDown !== home.hook.subjects().slice(before).includes('demur: Down')) missed.push(step);
    if (step % (3 * 6) === 4)
      for (const { id, type } of home.outbox())
        await home.resolve(id, { approval_needed: 'yes', report: 'ok' }[type] ?? 'no');
  }
  console.info(`${home.hook.texts.length} messages in 30 days`);
  expect([missed, home.hook.subjects().filter((subject) => subject === 'demur: Down').length]).toEqual([[], 4]);
  expect(home.hook.texts.length).toBeLessThanOrEqual(30);
}, 300_000);
