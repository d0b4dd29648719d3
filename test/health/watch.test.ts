import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runPass } from '../../src/agent/pass.js';
import { watch } from '../../src/agent/watchdog.js';
import { homeAt } from '../../src/home/paths.js';
import { DAY, listing } from '../support/files.js';
import { makeHome } from '../support/home.js';
import { interrupting } from '../support/interrupting.js';
import { httpReceiver } from '../support/receivers.js';

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 40_000, interval: 200 });

test('a daemon that lives but has stopped ticking: status exits 1, pings stop, and the watcher speaks', async () => {
  const hook = await httpReceiver();
  const home = makeHome('', {}, `${hook.setting}tick: "* * * * * *"\nheartbeat: {ping: "${hook.url}/ping"}`);
  const daemon = home.cli(['daemon']);
  onTestFinished(() => void daemon.kill('SIGKILL'));
  await eventually(() => expect(hook.paths.length).toBeGreaterThan(1));
  expect((await home.cli(['status'])).exitCode).toBe(0);

  // Between two passes, so that it holds no lock on the database.
  await eventually(async () => {
    daemon.kill('SIGSTOP');
    if (
      (await home.cli(['outbox'], { timeout: 5000 })).exitCode === 0 &&
      (await home.cli(['check'], { timeout: 5000 })).exitCode === 0
    )
      return;
    daemon.kill('SIGCONT');
    throw new Error('It was stopped in the middle of a pass');
  });
  const pings = hook.paths.length;
  await eventually(async () => expect(await home.json('status')).toMatchObject({ healthy: false, overdue: true }));
  expect([(await home.cli(['status'])).exitCode, hook.paths.length]).toEqual([1, pings]);

  const looks = [];
  for (let look = 0; look < 3; look++) looks.push((await home.json('service', 'watch')).watched);
  expect([looks, hook.subjects(), hook.paths.at(-1)]).toEqual([
    ['suspect', 'alarm', 'alarm'],
    ['demur: passes have stopped'],
    '/ping/fail',
  ]);
  daemon.kill('SIGCONT');
  await eventually(() => expect([hook.subjects().at(-1), home.outbox()]).toEqual(['demur: working again', []]));
});

test('a machine that has only just woken raises no alarm', async () => {
  const home = makeHome('');
  for (let night = 0; night < 2; night++) {
    await home.pass();
    home.travel(2 * DAY);
    expect(await watch(homeAt(home.dir), { now: home.now })).toBe('suspect');
  }
});

test('an unhealthy pass sends the failure ping, and broken settings still reach the person', async () => {
  const hook = await httpReceiver();
  const home = makeHome('', {}, `${hook.setting}heartbeat: {ping: "${hook.url}/ping/"}\nprotcet: x`);
  await home.cli(['run']);
  expect([hook.paths, hook.texts]).toEqual([['/ping/fail'], [expect.stringContaining('Did you mean "protect"')]]);
});

test('settings that are not even YAML reach the person by the last good channel', async () => {
  const hook = await httpReceiver();
  const home = makeHome('', {}, hook.setting);
  await home.pass();
  home.setSettings(`${hook.setting}quiet: [`);
  await home.cli(['run']);
  expect(hook.subjects()).toEqual(['demur: a mistake in demur.yaml stops all work']);
});

test('a run by hand does not hide that the daemon has died', async () => {
  const home = makeHome('');
  await home.open((agent) => runPass(agent, { isDaemon: true }));
  await home.pass();
  home.travel(DAY / 24);
  expect(await watch(homeAt(home.dir), { now: home.now })).toBe('suspect');
});

test('a queue that is gone is unhealthy, and doctor shows a ping that fails', async () => {
  const hook = await httpReceiver();
  hook.status = 404;
  const home = makeHome('', {}, `heartbeat: {ping: "${hook.url}"}`);
  await home.pass();
  expect(await home.cli(['doctor'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('it answered 404') });
  fs.rmSync(join(home.dir, 'queue.yaml'));
  await home.pass();
  expect((await home.cli(['status', '--home', home.dir])).exitCode).toBe(1);
});

test('a damaged database reaches the person too, once a day', async () => {
  const hook = await httpReceiver();
  const home = makeHome('', {}, `${hook.setting}heartbeat: {ping: "${hook.url}/ping"}`);
  await home.cli(['run']);
  fs.writeFileSync(join(home.dir, 'state/demur.db'), 'rubbish'.repeat(999));
  for (const args of [['run'], ['service', 'watch']]) expect((await home.cli(args)).exitCode).toBe(1);
  expect([hook.subjects(), hook.paths]).toEqual([
    ['demur: all work has stopped'],
    ['/ping', '/ping/fail', '/ping/fail'],
  ]);
});

test('pause at step 3 of 20 lets that step finish, and survives a restart', async () => {
  const home = makeHome('- Move *.txt to out', {
    ...Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`${index}.txt`, 1])),
    'out/': 1,
  });
  const running = home.cli(['run'], interrupting(5, 'SIGSTOP'));
  onTestFinished(() => void running.kill('SIGKILL'));
  await new Promise((resolve) => running.stderr?.once('data', resolve));
  expect((await home.cli(['pause'])).exitCode).toBe(0);
  running.kill('SIGCONT');
  await running;
  expect((await home.cli(['run'])).stderr).toContain('paused');
  expect([listing(home.path('out')).length, (await home.json('status')).paused]).toEqual([3, true]);
  await home.cli(['resume']);
  expect([await home.outcomes(), listing(home.path('out')).length]).toEqual([['done'], 20]);
});

test('a yes during a pause is saved, and applied after it', async () => {
  const home = makeHome('- Delete *.log', { 'a.log': 1 });
  await home.pass();
  await home.cli(['pause']);
  expect([(await home.cli(['resolve', '1', 'yes'])).stdout, home.files()]).toEqual([
    expect.stringContaining('demur resume'),
    ['a.log'],
  ]);
  await home.cli(['resume']);
  expect([await home.outcomes(), home.files()]).toEqual([['done'], []]);
});
