import { appendFileSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { makeHome } from '../support/home.js';
import { interrupting } from '../support/interrupting.js';

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000, interval: 50 });

function start(home: ReturnType<typeof makeHome>, args: string[], options = {}) {
  const child = home.cli(args, options);
  let stderr = '';
  child.stderr?.on('data', (chunk) => {
    stderr += chunk;
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, says: (words: string) => eventually(() => expect(stderr).toContain(words)) };
}

test('a pass that is stuck mid-plan keeps others out, and then applies an answer left for it', async () => {
  const home = makeHome('- Delete *.log', { 'a.log': 1, 'a.pdf': 1, 'b.pdf': 1 });
  await home.pass();
  home.setQueue('- Delete *.log\n- Move *.pdf to docs');
  const stuck = start(home, ['run', '--json'], interrupting(3, 'SIGSTOP'));
  await stuck.says('interrupted');

  expect(await home.json('run')).toMatchObject({ tasks: [], warnings: [expect.stringContaining('Another pass')] });
  expect(await home.cli(['resolve', '1', 'yes'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('answer is saved'),
  });
  expect(home.files()).toContain('a.log');

  stuck.child.kill('SIGCONT');
  expect(JSON.parse(String((await stuck.child).stdout)).tasks).toMatchObject([
    { outcome: 'done' },
    { outcome: 'done' },
  ]);
  expect(home.files()).toEqual(['docs/a.pdf', 'docs/b.pdf']);
});

test('six first passes at once, then six answers at once, do each thing once', async () => {
  const home = makeHome('- Move *.pdf to docs\n- Delete *.log', { 'a.pdf': 1, 'a.log': 1 });
  const six = async (...args: string[]) =>
    (await Promise.all([1, 2, 3, 4, 5, 6].map(() => home.cli(args)))).map(({ exitCode }) => exitCode).sort();
  expect(await six('run')).toEqual([0, 0, 0, 0, 0, 0]);
  expect(await six('resolve', '1', 'yes')).toEqual([0, 2, 2, 2, 2, 2]);
  expect((await home.json('log')).runs.map((run) => run.outcome)).toEqual(['done', 'waiting', 'done']);
  expect([home.files(), home.outbox()]).toEqual([['docs/a.pdf'], []]);
  expect((await home.json()).warnings).toEqual([]);
});

test.each(['SIGINT', 'SIGTERM'] as const)(
  'the daemon takes a line once the file has settled, lets resolve work, and ends on %s',
  async (signal) => {
    const home = makeHome('- Delete *.log\n', { 'a.log': 1, 'a.pdf': 1 }, 'tick: "* * * * * *"\nsettle: 2s');
    const daemon = start(home, ['daemon']);
    await eventually(() => expect(home.outbox()).toHaveLength(1));

    const queue = join(home.dir, 'queue.yaml');
    appendFileSync(queue, '- Move *.pdf to docs\n');
    await eventually(() => expect(existsSync(home.path('docs/a.pdf'))).toBe(true));
    const [, moved] = (await home.json('log')).runs;
    expect(Date.parse(moved.timestamp) - statSync(queue).mtimeMs).toBeGreaterThanOrEqual(2000);

    expect((await home.cli(['resolve', '1', 'yes'])).exitCode).toBe(0);
    expect(home.files()).toEqual(['docs/a.pdf']);
    daemon.child.kill(signal);
    expect(await daemon.child).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Moved 1 file') });
  },
);
