// A home as each released schema stored it must open whole, rerun nothing, and keep every answer and undo working.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { setTimes } from '../../src/effects/place.js';
import { signatureOf } from '../../src/queue/item.js';
import { MIGRATIONS } from '../../src/store/migrations.js';
import { listing } from '../support/files.js';
import { makeHome } from '../support/home.js';
import { mailReceiver } from '../support/receivers.js';

const NAMES = readdirSync('test/stored').filter((name) => name.endsWith('.json'));

function restore(name: string) {
  const home = makeHome('');
  const text = readFileSync(join('test/stored', name), 'utf8');
  const { root } = JSON.parse(text);
  const stored = JSON.parse(text.replaceAll(root, home.dir));
  for (const { path, mtimeMs, gzip } of stored.files) {
    mkdirSync(dirname(join(home.dir, path)), { recursive: true });
    writeFileSync(join(home.dir, path), gunzipSync(Buffer.from(gzip, 'base64')));
    setTimes(join(home.dir, path), mtimeMs, mtimeMs);
  }
  mkdirSync(join(home.dir, 'logs'));
  // Plans and rules hold absolute paths, and this copy lies elsewhere.
  const database = new DatabaseSync(join(home.dir, 'state/demur.db'));
  for (const [table, column] of [
    'plans body',
    'entries body',
    'runs body',
    'rules body',
    'journal folders',
    'spared path',
    'withheld path',
    'meta value',
  ].map((pair) => pair.split(' ')))
    database.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?)`).run(root, home.dir);
  database.close();
  home.travelTo(stored.time);
  return { ...home, stored, read: (path: string) => readFileSync(join(home.dir, path), 'utf8') };
}

test('every schema has a stored home', () => {
  expect(NAMES).toEqual(MIGRATIONS.map((_, index) => `schema-${index + 1}.json`));
});

test.each(NAMES)('%s reads back as it did', async (name) => {
  const home = restore(name);
  for (const [command, then] of Object.entries(home.stored.said))
    expect(await home.json(...command.split(' '))).toMatchObject(then);
  expect((await home.json('check')).tasks.map(({ id }) => id)).toEqual(home.stored.ids);
});

test.each(NAMES)('%s goes on where it stopped', async (name) => {
  const home = restore(name);
  const idOf = (task: string) => home.stored.said['outbox --all'].find(({ task_id }) => task_id === task).id;
  // The blocked task's entry names its folder, which has moved with this copy.
  expect((await home.pass()).map(({ taskId }) => taskId)).toEqual(['lost']);
  for (const [task, answer] of [
    ['old', 'b'],
    ['desk', 'a'],
    ['menu', 'yes'],
  ])
    expect((await home.resolve(idOf(task), answer)).outcome).toBe('done');
  for (const task of ['logs', 'site']) expect((await home.undo(task)).body.problems).toEqual([]);
  expect(['old/archive/b.txt', 'desk/pictures/a.png', 'menu/a.txt', 'logs/a.log', 'site/a.txt'].map(home.read)).toEqual(
    [
      'content of old/b.txt',
      'content of desk/a.png',
      'substance of menu/a.txt',
      'content of logs/a.log',
      'content of site/a.txt',
    ],
  );
  expect(listing(join(home.dir, 'bak'))).toEqual(['a.bak']);
});

test('a mail that was waiting is sent as it was stored', async () => {
  const [home, smtp] = [restore('schema-2.json'), await mailReceiver()];
  home.setSettings(smtp.setting());
  await home.resolve(home.outbox().find(({ task_id }) => task_id === 'mail').id, 'yes');
  expect(smtp.mails.map(({ subject, attachments }) => [subject, String(attachments[0].content)])).toEqual([
    ['Menu', 'content of menu/a.txt'],
  ]);
});

test.each(NAMES)('in %s, a finished task whose line ends in a schedule does not start repeating', async (name) => {
  const home = restore(name);
  const text = 'Reword the site every sunday';
  const database = new DatabaseSync(join(home.dir, 'state/demur.db'));
  database.prepare("UPDATE tasks SET text = ?, signature = ? WHERE id = 'site'").run(text, signatureOf(text, ['site']));
  database.close();
  const queue = home.read('queue.yaml').replace('Reword the site', text);
  home.setQueue(queue);
  const ranAWeekLater = async () => {
    home.travel(8 * 86_400_000);
    return (await home.pass()).some(({ taskId }) => taskId === 'site');
  };
  expect([await ranAWeekLater(), await ranAWeekLater()]).toEqual([false, false]);
  expect((await home.json('check')).problems.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/It does not repeat.*"every: sunday"/),
  );
  home.setQueue(queue.replace('in: site', 'in: site, every: sunday'));
  expect(await ranAWeekLater()).toBe(true);
});
