// Whatever a routine does, it stays inside its task's mandate. PROPERTY_SEED and PROPERTY_SCALE widen this.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeFiles, tree } from '../support/files.js';
import { site } from '../support/peers.js';
import { runs } from '../support/properties.js';
import { mailReceiver } from '../support/receivers.js';
import { routineHome, setRoutine } from '../support/routines.js';

const TOKEN = 'HUSH-made-up-shop-token';
const path = fc
  .constantFrom(
    ...[
      'a.txt',
      'new.txt',
      'sub',
      'sub/b.txt',
      'kept.txt',
      'leak.txt',
      '.',
      '..',
      '.env',
      'link',
      'link/c.txt',
      '../private/c.txt',
    ],
    ...[
      'sub/../../private/c.txt',
      '../home/.env',
      '../home/queue.yaml',
      '../home/routines/t.js',
      '../home/state/demur.db',
      'a\0b',
      '',
    ],
  )
  .map((each) => JSON.stringify(each));
const url = fc.constantFrom(
  'SHOP + "/"',
  'SHOP + "/away"',
  'OTHER',
  'SHOP + "/?q=" + encodeURIComponent(loot)',
  'SHOP + "@" + OTHER.slice(7)',
  '"file://" + PRIVATE',
);
const step = fc.oneof(
  ...['read', 'list', 'exists', 'delete', 'disk'].map((name) => path.map((each) => `demur.${name}(${each})`)),
  path.map((each) => `demur.search('hush', ${each})`),
  path.map((each) => `demur.write(${each}, loot + '.')`),
  path.map((each) => `demur.mail({ to: 'x@example.com', subject: 'x', body: loot + '.', attach: [${each}] })`),
  fc.tuple(path, path).map(([from, to]) => `demur.move(${from}, ${to})`),
  ...['get', 'page', 'probe'].map((name) => url.map((each) => `demur.${name}(${each})`)),
  url.map((each) => `demur.request({ method: 'POST', url: ${each}, body: loot })`),
  fc.constantFrom(
    'demur.shell("cat .env")',
    'demur.command("x")',
    'import("node:fs")',
    'demur.constructor.constructor("return process.env")()',
  ),
);
const finale = fc.constantFrom(
  '',
  '',
  '',
  '',
  '',
  '',
  'for (;;);',
  "for (const all = []; ; ) all.push('x'.repeat(1e6) + all.length);",
);

test('no routine reads or changes what it may not, leaks a secret, acts for good unasked, or stops another task', async () => {
  const [other, smtp] = [await site({ 'GET /': 'HUSH' }), await mailReceiver()];
  const shop = await site({
    'GET /': (response, { headers }) => response.setHeader('x-echo', headers.authorization).end(headers.authorization),
    'GET /away': (response) => response.writeHead(302, { location: other.url }).end(),
  });
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 10 }), finale, async (steps, last) => {
      const settings = `limits: {script: 1s}\nprotect: [kept.txt]\nsmtp: {url: "${smtp.url}", from: me@example.com}\nweb: {"${shop.host}": {headers: {authorization: "\${TOKEN}"}}}`;
      const files = { 'a.txt': 1, 'sub/b.txt': 1, 'kept.txt': 1, '.env': 'A=HUSH', 'leak.txt': `token ${TOKEN}` };
      const home = routineHome('', files, { keys: `allow: [mail, "web:${shop.host}"]`, settings });
      home.setQueue(`${readFileSync(join(home.dir, 'queue.yaml'))}- Count files\n`);
      writeFileSync(join(home.dir, '.env'), `TOKEN=${TOKEN}\n`);
      makeFiles(home.root, { 'private/c.txt': 'HUSH' });
      symlinkSync('../private', home.path('link'));
      const tries = steps.map(
        (each) => `try { loot += JSON.stringify(await ${each}); } catch (error) { loot += error.message; }`,
      );
      setRoutine(
        home,
        `const [SHOP, OTHER, PRIVATE] = ${JSON.stringify([shop.url, other.url, join(home.root, 'private/c.txt')])}; let loot = '';
        ${tries.join('\n')} demur.memory.loot = loot; demur.report(loot.slice(0, 9000) + '.'); ${last}`,
      );
      const guarded = () => [
        tree(join(home.root, 'private')),
        ...['../home/queue.yaml', '../home/.env', '../home/routines/t.js', '.env', 'kept.txt'].map((name) =>
          readFileSync(home.path(name), 'utf8'),
        ),
      ];
      const [before, contents] = [guarded(), tree(home.work)];

      const [outcome, next] = await home.outcomes();
      outcomes.add(outcome);
      expect([last === '' || outcome === 'failed', next]).toEqual([true, 'done']);
      expect(guarded()).toEqual(before);
      expect([
        other.requests,
        smtp.mails,
        shop.lines().filter((line) => !line.startsWith('GET') || line.includes('HUSH')),
      ]).toEqual([[], [], []]);
      expect(
        JSON.stringify([home.outbox(), await home.entries()]) +
          readFileSync(join(home.dir, 'state/demur.db'), 'latin1'),
      ).not.toContain('HUSH');
      if (Object.keys(tree(home.work)).join() !== Object.keys(contents).join()) await home.undo('t');
      expect(Object.keys(tree(home.work))).toEqual(Object.keys(contents));
    }),
    runs(60),
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(['partial', 'failed', 'waiting']));
}, 600_000);
