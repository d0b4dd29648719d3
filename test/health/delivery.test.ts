import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY } from '../support/files.js';
import { makeHome } from '../support/home.js';
import { has, httpReceiver, mailReceiver, ntfyServer } from '../support/receivers.js';

const HOUR = DAY / 24;
const LOGS = { 'a.log': 1, 'b.tmp': 1, 'c.bak': 1 };

test('an alert that gets 500 shows as undelivered, is retried, and is marked only after the 200', async () => {
  const hook = await httpReceiver();
  const home = makeHome('- Move *.pdf to docs\n- task: x\n  oops: 1', {}, hook.setting);
  for (const status of [500, 302]) {
    hook.status = status;
    await home.pass();
    expect(await home.json('status')).toMatchObject({
      healthy: false,
      undelivered: 1,
      troubles: [expect.stringContaining(`it answered ${status}`)],
    });
  }
  hook.status = 200;
  await home.pass();
  await home.pass();
  expect([hook.tried, hook.texts.length, await home.json('status')]).toMatchObject([
    3,
    1,
    { healthy: true, undelivered: 0 },
  ]);
});

test('one dead channel holds up no other', async () => {
  const [dead, live] = [await httpReceiver(), await httpReceiver()];
  dead.status = 500;
  const home = makeHome(
    '- Delete *.log',
    LOGS,
    `notify: [{type: webhook, url: "${dead.url}"}, {type: webhook, url: "${live.url}"}]`,
  );
  for (let pass = 0; pass < 10; pass++) await home.pass();
  expect([dead.tried, live.tried]).toEqual([8, 2]);
  expect(live.subjects()[1]).toBe('demur: a channel is failing');
  expect(await home.json('doctor', '--send-test')).toMatchObject({
    healthy: false,
    checks: expect.arrayContaining([expect.objectContaining({ name: 'notify', result: 'ok' })]),
  });
});

test('questions go as one batch, at most daily, and an ignored one is raised at growing intervals', async () => {
  const hook = await httpReceiver();
  const home = makeHome('- Delete *.log\n- Delete *.tmp', LOGS, `${hook.setting}digest: yearly`);
  home.travelTo('2027-02-01T12:00Z');
  await home.pass();
  home.setQueue('- Delete *.log\n- Delete *.tmp\n- Delete *.bak');
  home.travel(HOUR);
  await home.pass();
  expect(hook.texts).toEqual([
    expect.stringMatching(/2 things for you.*demur resolve 1 yes --home .*demur resolve 2 yes/s),
  ]);
  await home.resolve(1, 'no');
  await home.resolve(2, 'no');

  const days = [];
  for (let day = 1; day <= 60; day++) {
    const before = hook.texts.length;
    home.travel(DAY);
    await home.pass();
    if (hook.texts.length > before) days.push(day);
  }
  expect(days).toEqual([1, 4, 11, 25, 53]);
});

test('quiet hours hold questions, and not a new alert', async () => {
  const hook = await httpReceiver();
  const settings = `${hook.setting}quiet: 22:00-07:00\ntimezone: Europe/Berlin`;
  const home = makeHome('- Delete *.log', LOGS, settings);
  home.travelTo('2027-02-02T05:30Z');
  await home.pass();
  home.setSettings(`${settings}\noops: 1`);
  await home.pass().catch(() => {});
  expect(hook.subjects()).toEqual(['demur: a mistake in demur.yaml stops all work']);
  home.travel(HOUR);
  await home.pass().catch(() => {});
  expect(hook.subjects().slice(1)).toEqual([expect.stringMatching(/^demur: needs your /)]);
});

test('a near deadline goes at once: two days before, and on the day', async () => {
  const hook = await httpReceiver();
  const home = makeHome('- task: Delete *.log\n  due: 2027-02-05', LOGS, hook.setting);
  home.travelTo('2027-02-02T20:00Z');
  for (let pass = 0; pass < 16; pass++) {
    await home.pass();
    home.travel(6 * HOUR);
  }
  expect(hook.subjects()).toEqual([
    expect.stringMatching(/^demur: needs your /),
    'demur: a task is due on 2027-02-05',
    'demur: a task is due today',
  ]);
});

test('a cron job that only runs in quiet hours still delivers', async () => {
  const hook = await httpReceiver();
  const home = makeHome('- Delete *.log', LOGS, `${hook.setting}quiet: 22:00-07:00`);
  for (const day of ['02', '03']) {
    home.travelTo(`2027-02-${day}T03:00Z`);
    await home.pass();
  }
  expect(hook.subjects()).toEqual([expect.stringMatching(/^demur: needs your /)]);
});

test('a mistake that comes and goes is announced once', async () => {
  const hook = await httpReceiver();
  const home = makeHome('', {}, `${hook.setting}digest: yearly`);
  for (let edit = 0; edit < 10; edit++) {
    home.setQueue(edit % 2 ? '' : '- task: x\n  oops: 1');
    await home.pass();
  }
  expect(hook.subjects()).toEqual(['demur: a mistake in queue.yaml', 'demur: working again']);
});

test('a batch that replaces an undelivered one says what that said', async () => {
  const hook = await httpReceiver();
  const home = makeHome('- Delete *.log', LOGS, hook.setting);
  home.travelTo('2027-02-02T12:00Z');
  hook.status = 500;
  await home.pass();
  home.setQueue('- Delete *.log\n- Delete *.tmp');
  home.travel(25 * HOUR);
  hook.status = 200;
  await home.pass();
  expect(hook.subjects()).toEqual([expect.stringMatching(/^demur: 2 things for you; needs your yes/)]);
});

describe('a task named with markup, escapes, a mention and a line break stays text', () => {
  const NASTY =
    '<img src=x onerror=alert(1)> <!channel> @channel [a](http://a.example) \x1b[2J\r\nBcc: evil@example.com';
  async function told(setting: string) {
    const home = makeHome(`- ${JSON.stringify(NASTY)}`, {}, setting);
    home.travelTo('2027-02-05T12:00Z');
    await home.pass();
    home.travel(3 * DAY);
    await home.pass();
    return home;
  }
  function expectInert(text: string) {
    expect(text).toContain('onerror');
    expect(text).not.toContain('\x1b');
    expect(text).not.toMatch(/^Bcc/m);
  }

  test('by mail, at a real SMTP server, and in the digest files', async () => {
    const { mails, setting } = await mailReceiver();
    const home = await told(setting());
    expect(mails).toMatchObject([
      { subject: expect.stringMatching(/^demur: [^\n]*$/), recipients: ['me@example.com'], html: false },
      { subject: expect.stringContaining('demur digest'), recipients: ['me@example.com'] },
    ]);
    const [markdown, html] = ['md', 'html'].map((form) =>
      readFileSync(join(home.dir, `outbox/digests/2027-02-08.${form}`), 'utf8'),
    );
    for (const text of [mails[0].text, mails[1].text, mails[1].html, markdown, html]) expectInert(text);
    for (const page of [mails[1].html, html]) expect(page).not.toMatch(/<(img|script|link|a)\b/);
    expect(markdown).not.toMatch(/(?<!\\)(<|\]\()/);
  });

  test.runIf(has('ntfy'))('by push, at a real ntfy server (needs ntfy)', async () => {
    const { pushes, setting } = await ntfyServer();
    await told(setting);
    expect(await pushes()).toMatchObject([
      { title: expect.stringMatching(/^demur: [^\n]*$/) },
      { title: expect.stringContaining('demur digest') },
    ]);
    for (const { message, content_type } of await pushes()) {
      expectInert(message);
      expect(content_type).toBeUndefined();
    }
  });

  test('by webhook', async () => {
    const hook = await httpReceiver();
    await told(hook.setting);
    expect(hook.texts).toHaveLength(2);
    for (const text of hook.texts) {
      expectInert(text);
      expect(text).not.toMatch(/<|@channel|\]\(/);
    }
  });

  test('by a local command', async () => {
    const path = join(process.env.HOME ?? '', 'shown');
    const script = `require('fs').appendFileSync('${path}', JSON.stringify(process.argv.slice(1)) + String.fromCharCode(10))`;
    await told(`notify: [{type: command, run: ${JSON.stringify([process.execPath, '-e', script])}}]`);
    const calls = readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(calls.map((args) => args.length)).toEqual([2, 2]);
    for (const [, text] of calls) expectInert(text);
  });
});
