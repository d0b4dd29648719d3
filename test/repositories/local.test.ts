import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git } from '../support/repositories.js';
import { routineHome } from '../support/routines.js';

function repository(body: string, keys = 'allow: git') {
  const home = routineHome(body, { 'src/a.txt': 'one\n' }, { keys });
  const run = (words: string) => git(home.work, ...words.split(' '));
  for (const words of ['init -b main', 'add .', 'commit -m First', 'branch merged']) run(words);
  return { ...home, git: run, branches: () => run('branch --format=%(refname:short)').split('\n') };
}

test('an unmerged branch waits for a yes, and undo brings it back after git has collected its garbage', async () => {
  const home = repository(`demur.deleteBranch('idea')`);
  home.git('switch -c idea');
  home.addFiles({ 'idea.txt': 'only here' });
  for (const words of ['add .', 'commit -m Idea', 'switch main']) home.git(words);
  expect(await home.outcomes()).toEqual(['waiting']);
  expect((await home.resolve(1, 'yes')).outcome).toBe('done');
  for (const words of ['reflog expire --expire=now --all', 'gc --prune=now']) home.git(words);
  expect(home.branches()).toEqual(['main', 'merged']);
  await home.undo('t');
  expect(home.git('show idea:idea.txt')).toBe('only here');
});

test.each([
  ['has moved', ['commit --allow-empty -m Later', 'branch -f merged']],
  ['is checked out elsewhere', ['worktree add ../other merged']],
])('a branch that %s by the time of the yes is kept', async (_what, meanwhile) => {
  const home = repository(`demur.deleteBranch('merged')`, 'allow: git, review: always');
  await home.pass();
  for (const words of meanwhile) home.git(words);
  expect((await home.resolve(1, 'yes')).body.problems.join()).toContain('so the branch is kept');
  expect(home.branches()).toContain('merged');
});

test.each([
  [`demur.deleteBranch('main')`, 'allow: git', 'is the main branch'],
  [`demur.deleteBranch('merged')`, '', 'do not permit'],
  [`demur.deleteBranch('merged')`, 'allow: git, in: ../work/src', 'whole repository'],
  [`demur.deleteBranch('merged')`, 'allow: git, read: ../work', 'whole repository'],
  [`demur.tag('a..b')`, 'allow: git', "can't be the name"],
  [`demur.write('b.txt', 'x'); demur.tag('v1')`, 'allow: git', 'in no commit'],
  [`demur.pushBranch('main')`, 'allow: git', 'do not permit'],
  [`demur.pushBranch('main')`, 'allow: "push:other"', 'does not have push:origin'],
])('%s with {%s} is refused', async (body, keys, why) => {
  const home = repository(body, keys);
  expect(await home.outcomes()).toEqual(['failed']);
  expect(JSON.stringify(home.outbox())).toContain(why);
  expect([home.branches(), home.git('tag')]).toEqual([['main', 'merged'], '']);
});

test('undo spares a tag that has been moved since', async () => {
  const home = repository(`demur.tag('v1'); demur.tag('v2')`);
  expect(await home.outcomes()).toEqual(['done']);
  home.git('tag -f v2');
  await home.undo('t');
  expect(home.git('tag')).toBe('v2');
});

test('a recurring task replaces its untouched branch, and keeps one that was added to', async () => {
  const home = repository(`demur.commit('Stamp'); demur.write('stamp.txt', demur.now)`);
  const own = () => home.branches().filter((name) => name.startsWith('demur/'));
  await home.pass();
  const [first] = own();
  expect(await home.nextDay()).toEqual(['done']);
  const [second] = own();
  expect([own().length, second === first]).toEqual([1, false]);
  for (const words of [`switch ${second}`, 'commit --allow-empty -m Mine', 'switch main']) home.git(words);
  await home.nextDay();
  const before = own();
  await home.nextDay();
  expect(own()).toEqual([second, expect.not.stringMatching(before[1])]);
  await home.undo('t');
  expect(own()).toEqual(before);
});

test.each([1, 2])('killed just after its change number %i to a ref, it finishes and can be undone', async (at) => {
  const home = repository(`demur.deleteBranch('merged'); demur.tag('v1')`);
  home.git('config branch.merged.remote origin');
  const [bin, real] = [join(home.root, 'bin'), execFileSync('which', ['git'], { encoding: 'utf8' }).trim()];
  const killer = `case "$*" in *update-ref*) echo >> ${bin}/count; [ $(wc -l < ${bin}/count) = ${at} ] && kill -9 $PPID;; esac`;
  mkdirSync(bin);
  writeFileSync(join(bin, 'git'), `#!/bin/sh\n${real} "$@"; code=$?\n${killer}\nexit $code\n`, { mode: 0o755 });
  expect((await home.cli(['run'], { env: { PATH: `${bin}:${process.env.PATH}` } })).signal).toBe('SIGKILL');
  expect(await home.pass()).toMatchObject([{ outcome: 'done', body: { problems: [] } }]);
  expect([home.branches(), home.git('tag')]).toEqual([['main'], 'v1']);
  expect(home.git('config --local --list')).not.toContain('branch.merged');
  await home.undo('t');
  expect([home.branches(), home.git('tag'), home.git('config branch.merged.remote')]).toEqual([
    ['main', 'merged'],
    '',
    'origin',
  ]);
});
