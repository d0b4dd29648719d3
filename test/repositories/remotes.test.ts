import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { call, claudeHome, sending } from '../support/claude.js';
import { site, startGitea } from '../support/peers.js';
import { has } from '../support/receivers.js';
import { git } from '../support/repositories.js';
import { routineHome } from '../support/routines.js';

const FILES = { 'a.txt': 'one\n' };
const ALLOW = 'allow: [git, "push:origin"]';
const RELEASE = [
  call('write', { path: 'CHANGELOG.md', content: '# 1.1\n' }),
  call('git_tag', { name: 'v1.1', message: 'Release 1.1' }),
  call('git_push', { type: 'branch', name: 'main' }),
  call('git_push', { type: 'tag', name: 'v1.1' }),
];

describe.skipIf(!has('gitea'))('with Gitea (needs gitea)', () => {
  let gitea: Awaited<ReturnType<typeof startGitea>>;
  let count = 0;
  beforeAll(async () => {
    gitea = await startGitea();
  }, 60_000);
  afterAll(() => gitea.stop());

  const settings = () => `github: { token: ${gitea.tokens.owner}, api: "${gitea.url}/api/v1" }`;
  const releasing = () => claudeHome(`- {id: t, task: Release 1.1, ${ALLOW}}`, FILES, sending(...RELEASE), settings());

  async function publish({ work }: { work: string }) {
    const name = `repo${++count}`;
    await gitea.api('/user/repos', { name, default_branch: 'main', private: true });
    const run = (words: string) =>
      git(work, '-c', `http.extraHeader=Authorization: token ${gitea.tokens.owner}`, ...words.split(' '));
    const origin = `remote add origin ${gitea.url}/owner/${name}.git`;
    for (const words of ['init -b main', 'add .', 'commit -m First', origin, 'push -u origin main']) run(words);
    await expect.poll(async () => (await gitea.api(`/repos/owner/${name}`)).empty, { timeout: 20_000 }).toBe(false);
    return run;
  }

  test('merged branches are cleaned up, brought back by undo, and then left alone', async () => {
    const body = `for (const { name, isMerged, isInUse } of await demur.branches()) if (isMerged && !isInUse) demur.deleteBranch(name)`;
    const home = routineHome(body, FILES, { keys: ALLOW, settings: settings() });
    const run = await publish(home);
    for (const words of [
      'branch fix/a',
      'branch b',
      'push -u origin b',
      'switch -c open',
      'commit --allow-empty -m Open',
      'switch -c here main',
    ])
      run(words);
    const before = run('branch -vv');
    expect(await home.pass()).toMatchObject([{ outcome: 'done', body: { summary: 'Deleted 2 branches.' } }]);
    expect(run('branch --format=%(refname:short)')).toBe('here\nmain\nopen');
    await home.undo('t');
    expect(run('branch -vv')).toBe(before);
    await home.nextDay();
    expect(run('branch -vv')).toBe(before);
  });

  test('a remote branch goes after a yes, unless it has moved since it was shown', async () => {
    const body = `for (const { name, isMerged } of await demur.remoteRefs()) if (isMerged) demur.deleteRemoteBranch(name)`;
    const home = routineHome(body, FILES, { keys: ALLOW, settings: settings() });
    const run = await publish(home);
    run('push origin main:refs/heads/a main:refs/heads/b');
    expect(await home.outcomes()).toEqual(['waiting']);
    for (const words of ['commit --allow-empty -m More', 'push origin main:b']) run(words);
    await home.resolve(1, 'yes');
    expect(run('ls-remote --heads origin').match(/(?<=heads\/).*/g)).toEqual(['b', 'main']);
  });

  test('changelog, tag and push take one approval', async () => {
    const home = await releasing();
    const run = await publish(home);
    run('commit --allow-empty -m Unshared');
    expect(await home.outcomes()).toEqual(['waiting']);
    const [{ options }] = home.outbox();
    expect(options[0].diff).toContain('+# 1.1');
    expect(options[0].outward[0].fields['With your unpushed commits']).toMatch(/^\w+ Unshared$/);
    expect([run('tag'), run('ls-remote --tags origin')]).toEqual(['', '']);
    run('commit --allow-empty -m Never-shown');

    expect(await home.resolve(1, 'yes')).toMatchObject({ outcome: 'done', body: { problems: [] } });
    const commit = run('rev-parse demur/t-1');
    expect(run('ls-remote origin main v1.1^{}')).toBe(`${commit}\trefs/heads/main\n${commit}\trefs/tags/v1.1^{}`);
    expect(run('log --format=%s v1.1')).toBe('Do the work\nUnshared\nFirst');
    expect([run('show v1.1:CHANGELOG.md'), home.outbox()]).toEqual(['# 1.1', []]);
    expect(home.sent()).not.toContain(gitea.tokens.owner);
  });

  test('a release whose branch has moved is asked about, and even "anyway" replaces nothing', async () => {
    const home = await releasing();
    const run = await publish(home);
    await home.pass();
    for (const words of ['commit --allow-empty -m Theirs', 'push origin main']) run(words);
    const before = run('ls-remote origin');
    await home.resolve(1, 'yes');
    expect(home.outbox()[0].details.join()).toContain('main on origin');
    await home.resolve(2, 'anyway');
    expect(JSON.stringify(home.outbox())).toContain('has changed on origin');
    expect(run('ls-remote origin')).toBe(before);
  });

  test("a routine releases with the person's own git credentials", async () => {
    const body = `demur.commit('Release'); demur.write('a.txt', 'two'); demur.tag('v2'); demur.pushTag('v2')`;
    const home = routineHome(body, FILES, { keys: ALLOW });
    const run = await publish(home);
    const store = join(home.root, 'logins');
    writeFileSync(store, `${gitea.url.replace('//', `//owner:${gitea.tokens.owner}@`)}\n`);
    git(home.work, 'config', 'credential.helper', `store --file ${store}`);
    await home.pass();
    expect((await home.resolve(1, 'yes')).outcome).toBe('done');
    expect([run('show v2:a.txt'), run('ls-remote origin v2')]).toEqual(['two', `${run('rev-parse v2')}\trefs/tags/v2`]);
  });

  test('another branch that is checked out is not pushed as main', async () => {
    const home = routineHome(`demur.pushBranch('main')`, FILES, { keys: ALLOW, settings: settings() });
    (await publish(home))('checkout -b wip');
    expect([await home.outcomes(), JSON.stringify(home.outbox())]).toEqual([
      ['failed'],
      expect.stringContaining('wip is checked out'),
    ]);
  });

  test('another host gets no token, and one that wants a login fails without a prompt', async () => {
    const other = await site({
      'GET /r.git/info/refs': (response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    });
    const home = routineHome(`demur.pushBranch('main')`, FILES, { keys: ALLOW, settings: settings() });
    (await publish(home))(`remote set-url origin ${other.url}/r.git`);
    expect(await home.outcomes()).toEqual(['failed']);
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});
