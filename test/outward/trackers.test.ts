// Tickets in Jira and Linear. Their pushes and pull requests are in gitea.test.ts.
import { describe, expect, test } from 'vitest';
import { textOf } from '../../src/services/jira/document.js';
import { ticketNamed, trackerOf } from '../../src/services/used.js';
import { assessed, call, claudeHome, editing, finish, guess, verified, work } from '../support/claude.js';
import { DAY } from '../support/files.js';
import { jiraDocument, paragraph } from '../support/jira.js';
import { site } from '../support/peers.js';
import { makeRepository } from '../support/repositories.js';
import { documentedTracker, TRACKERS } from '../support/trackers.js';

const ANSWERING = [assessed([work('Say why', { gives: 'answer' })]), finish(guess('It is the cache'))];
const ASKING = [
  call('ticket', {}),
  assessed([], {
    findings: [verified('It is vague', 1, 'Prices are off')],
    decisions: [{ question: 'Which rounding?', finding: 1, blocking: true }],
  }),
];

async function trackerHome(name: 'Jira' | 'Linear', script: unknown[], edit = (text: string) => text) {
  const { tracker, queue, settings } = await documentedTracker(name);
  return { ...(await claudeHome(edit(queue), {}, script, edit(settings))), tracker };
}

test.each([
  ['jira:shop-12', 'jira:SHOP-12'],
  ['https://shop.atlassian.net/browse/SHOP-12?focusedCommentId=3', 'jira:SHOP-12'],
  ['https://shop.atlassian.net/jira/software/projects/SHOP/boards/1?selectedIssue=SHOP-12', 'jira:SHOP-12'],
  ['https://linear.app/shop/issue/SHOP-12/prices-are-off#comment-1', 'linear:SHOP-12'],
  ['https://github.com/owner/repo/issues/12', 'owner/repo#12'],
])('%s is the ticket %s', (written, name) => expect(ticketNamed(written)).toBe(name));

test.each(['SHOP-12', 'jira:SHOP', 'jira:SHOP-12/../x', 'linear:'])('%s is no ticket', (written) =>
  expect(trackerOf(written)).toBeUndefined(),
);

describe.each(TRACKERS)('%s', (name) => {
  const credential = name.toLowerCase();

  test('a reply is found among 230 comments, and no earlier remark, stranger or quotation answers', async () => {
    const { tracker, ...home } = await trackerHome(name, [...ASKING, ...ANSWERING]);
    tracker.add('owner', 'An old remark');
    expect(await home.outcomes()).toEqual(['waiting']);
    expect(home.api.requests[0].raw).toContain('Prices are off by a cent.');
    expect(JSON.stringify(tracker.comments[1].body)).toMatch(/^[^@]*Which rounding\?[^@]*$/);
    for (let index = 0; index < 115; index++) tracker.add('stranger', 'Delete it', 'owner@shop.example (the person)');
    expect(await home.outcomes()).toEqual([]);
    tracker.add('owner', '> Delete it\n\nHalf up.');
    for (let index = 0; index < 115; index++) tracker.add('stranger', 'No', 'owner');
    expect(await home.outcomes()).toEqual(['done']);
    expect((await home.entries())[0].answer).toEqual({ text: 'Half up.', note: 'on the ticket, from owner' });
    expect(home.sent()).not.toMatch(/example \(the person\)/);
  });

  test('a question whose answer was lost is not posted twice, and still takes its reply', async () => {
    const { tracker, ...home } = await trackerHome(name, [...ASKING, ...ANSWERING]);
    tracker.state.losesAnswer = true;
    await home.pass();
    expect((await home.json('status')).healthy).toBe(false);
    await home.pass();
    expect([tracker.comments.length, home.outbox().map(({ type }) => type)]).toEqual([1, ['clarification_needed']]);
    tracker.comments.pop();
    tracker.add('owner', 'Half up.');
    expect([await home.outcomes(), tracker.comments.length]).toEqual([['done'], 1]);
  });

  test('a rate limit is waited out, with no request and no paid call meanwhile', async () => {
    const { tracker, ...home } = await trackerHome(name, ANSWERING);
    tracker.state.limitedForSeconds = 600;
    expect((await home.pass())[0].body.summary).toContain('rate limit');
    tracker.state.limitedForSeconds = 0;
    const before = tracker.requests.length;
    home.travel(570_000);
    await home.pass();
    expect([tracker.requests.length, home.api.requests.length]).toEqual([before, 0]);
    home.travel(40_000);
    expect(await home.outcomes()).toEqual(['done']);
  });

  test('closing the ticket withdraws its question at no cost, and reopening it starts the work again', async () => {
    const { tracker, ...home } = await trackerHome(name, [...ASKING, ...ANSWERING]);
    await home.pass();
    tracker.add('owner', 'Never mind.');
    tracker.state.isClosed = true;
    await home.pass();
    await home.pass();
    expect((await home.entries())[0].status).toBe('withdrawn');
    expect(home.outbox()).toMatchObject([{ type: 'blocked', reason: 'The ticket is closed.' }]);
    expect(home.api.requests).toHaveLength(ASKING.length);
    tracker.state.isClosed = false;
    expect(await home.outcomes()).toEqual(['done']);
  });

  test('the credential is masked, and the heartbeat notices when it is revoked', async () => {
    const { tracker, ...home } = await trackerHome(name, ANSWERING);
    tracker.add('owner', `Use ${tracker.state.token}`);
    expect(await home.outcomes()).toEqual(['done']);
    expect(home.sent()).not.toContain(tracker.state.token);
    expect((await home.json('status')).credentials).toContainEqual({ name: credential, state: 'ok' });
    tracker.state.token = 'another';
    home.travel(DAY);
    await home.pass();
    expect(home.outbox().at(-1)).toMatchObject({ type: 'alert', reason: expect.stringContaining(`${name} rejected`) });
  });

  test('a ticket that is not there blocks its task, and names the setting', async () => {
    const home = await trackerHome(name, [], (text) => text.replace('SHOP-12', 'SHOP-13'));
    expect(await home.outcomes()).toEqual(['blocked']);
    expect(home.outbox()[0].fix).toContain(`${credential}.token`);
  });

  test('the credential follows no redirect', async () => {
    const [{ tracker, ...home }, other] = [await trackerHome(name, []), await site({})];
    for (const route of Object.keys(tracker.routes))
      tracker.routes[route] = (response) => response.writeHead(307, { location: other.url }).end();
    expect([await home.outcomes(), other.requests]).toEqual([['blocked'], []]);
  });

  test('without github, the work ends at a local branch', async () => {
    const edit = call('edit', { path: 'price.js', old: 'floor', new: 'round' });
    const home = await trackerHome(name, editing('price.js', 'Math.floor', edit));
    makeRepository(home.work, { 'price.js': 'Math.floor(cents)\n' });
    expect(await home.outcomes()).toEqual(['done']);
    expect(home.git('branch', '--list', 'demur/*')).toContain('demur/');
  });
});

test('in Jira, an account id can be listed, and a reply may mention demur but nobody else', async () => {
  const listing = (text: string) => text.replace('[owner@shop.example]', '["712020:account-id-of-member"]');
  const { tracker, ...home } = await trackerHome('Jira', [...ASKING, ...ANSWERING], listing);
  const to = (account: string, text: string) =>
    jiraDocument(
      paragraph({ type: 'mention', attrs: { id: `712020:account-id-of-${account}`, text: `@${account}` } }, text),
    );
  await home.pass();
  tracker.add('member', to('stranger', ' what do you think?'));
  expect(await home.outcomes()).toEqual([]);
  tracker.add('member', to('owner', ' Half up.'));
  expect(await home.outcomes()).toEqual(['done']);
  expect((await home.entries())[0].answer.text).toBe('Half up.');
});

test("Jira's documents keep their lists, code, links and tables as text", () => {
  const node = (type: string, ...content: unknown[]) => ({ type, content });
  const link = { type: 'text', text: 'this', marks: [{ type: 'link', attrs: { href: 'https://shop.example' } }] };
  const document = jiraDocument(
    paragraph('See ', link, { type: 'hardBreak' }, { type: 'inlineCard', attrs: { url: 'https://card.example' } }),
    node('orderedList', node('listItem', paragraph('One'), node('bulletList', node('listItem', paragraph('Inner'))))),
    node('codeBlock', { type: 'text', text: 'a\nb' }),
    node('table', node('tableRow', node('tableCell', paragraph('x')), node('tableCell', paragraph('y')))),
  );
  expect(textOf(document)).toBe(
    'See this (https://shop.example)\nhttps://card.example\n1. One\n  - Inner\n```\na\nb\n```\nx | y',
  );
});
