import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { makeHome } from '../support/home.js';
import { site, tlsServer } from '../support/peers.js';
import { DAY } from '../support/routines.js';

function watching(task: string, host?: string, files = {}, settings = '') {
  const home = makeHome(
    `- id: t\n  task: ${task}\n  every: daily\n${host ? `  allow: web:${host}\n` : ''}`,
    files,
    settings,
  );
  /** The day on which each new entry came, and what it said. */
  const live = async (days: number, each: (day: number) => void = () => {}) => {
    const told = [];
    for (let day = 0; day < days; day++, home.travel(DAY)) {
      each(day);
      const known = (await home.entries()).length;
      await home.pass();
      told.push(...(await home.entries()).slice(known).map(({ reason, details = [] }) => [day, reason, ...details]));
    }
    return told;
  };
  return { ...home, live };
}

const page = (price: number, news: string) =>
  `<script>var nonce = ${Math.random()}</script><h2>News</h2><p>${news}</p><a href="/?t=${Math.random()}">More</a>
  <div id="plans"><h2>Pricing</h2><h3>Pro</h3><p>$${price}</p></div><h2>About</h2>`;

test.each([
  ['Tell me when URL changes', [2, 4]],
  ['Only tell me if the "Pricing" section of URL changes.', [4]],
  ['Watch #plans on URL for changes', [4]],
])('%s', async (task, days) => {
  const rival = await site({});
  const home = watching(task.replace('URL', `${rival.url}/p`), rival.host);
  const told = await home.live(6, (day) => {
    rival.routes['GET /p'] = page(day < 4 ? 20 : 25, day < 2 ? 'Open' : 'Shut');
  });
  expect(told.map(([day]) => day)).toEqual(days);
  expect(told.at(-1).slice(2)).toEqual(['Was: $20 (under "Pro")', 'Now: $25 (under "Pro")']);
});

test.each([
  ['a bot check', '<h1>Just a moment...</h1>', 'bot check'],
  ['an error page', '<h1>Down for maintenance</h1>', 'error page'],
  ['an empty page', '<div id="app"></div>', 'no part called'],
  ['a 503', (response) => response.writeHead(503).end(), '503'],
])('%s is told once, and is neither a change nor "no change"', async (_name, answer, words) => {
  const rival = await site({});
  const home = watching(`Tell me when the Pricing section of ${rival.url}/p changes`, rival.host);
  const told = await home.live(5, (day) => {
    rival.routes['GET /p'] = day === 1 || day === 2 ? answer : page(20, 'Open');
  });
  expect([told, home.outbox()]).toEqual([[[1, expect.stringMatching(`could not check.*${words}`)]], []]);
});

test('a certificate is told of when it is near its end, and when it has ended', async () => {
  const host = await tlsServer(6);
  const told = await watching(`Warn me when the certificate of ${host} expires within 3 days`, host).live(9);
  expect(told).toEqual([
    [3, expect.stringMatching(/certificate of .* expires on .*, in 3 days/)],
    [6, expect.stringContaining('expired on')],
  ]);
});

test('a domain is told of once, and again in its next term', async () => {
  const ends = (days: number) => ({
    events: [{ eventAction: 'expiration', eventDate: new Date(Date.now() + days * DAY).toISOString() }],
  });
  const registry = await site({ 'GET /domain/shop.example': ends(31.5) });
  const home = watching(
    'Tell me when the domain shop.example is about to expire',
    'shop.example',
    {},
    `rdap: ${registry.url}`,
  );
  const told = await home.live(
    8,
    (day) => day === 4 && Object.assign(registry.routes, { 'GET /domain/shop.example': ends(35.5) }),
  );
  expect(told.map(([day]) => day)).toEqual([2, 6]);
});

test('a disk is told of once while it is fuller than the share', async () => {
  const [full, roomy] = [0, 99].map((share) => watching(`Tell me when the disk is more than ${share}% full`));
  expect([await full.live(3), await roomy.live(1)]).toEqual([
    [[0, expect.stringMatching(/is \d+% full, with .* free/)]],
    [],
  ]);
});

test('a backup that has stopped is told of once for each stop, and a copy with an old date counts as new', async () => {
  const home = watching('Tell me when no new file has come into backups for 2 days', undefined, {
    'backups/0.tar': 0.5,
  });
  mkdirSync(home.path('backups/empty'));
  const told = await home.live(9, (day) => day === 4 && home.addFiles({ 'backups/4.tar': 300 }));
  expect(told).toEqual([
    [2, expect.stringContaining('No new file has come into backups')],
    [expect.toBeOneOf([6, 7]), expect.any(String)],
  ]);
});

test.each([
  ['- {task: "Tell me when https://rival.example/p changes", every: daily}', 'allow: web:rival.example'],
  ['- {task: "Tell me when https://rival.example/p changes", allow: "web:rival.example"}', 'every: daily'],
  ['- {task: "Tell me when https://rival.example/p changes its price", every: daily}', 'needs Claude'],
  ['- {task: "Tell me when notes.txt changes", every: daily}', 'needs Claude'],
])('%s is blocked, and says what it lacks', async (queue, words) => {
  const home = makeHome(queue);
  expect(await home.outcomes()).toEqual(['blocked']);
  expect(home.outbox()[0].reason + home.outbox()[0].fix).toContain(words);
});
