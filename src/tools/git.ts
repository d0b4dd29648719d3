// Reads a repository, with fixed arguments. Files and commits are shown for the given folder only.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { plural } from '../core/words.js';
import { git, records, tryGit } from '../effects/git.js';
import { Denied, type View } from '../sandbox/view.js';
import { Offset, partOf, type Tool, type ToolRequest, tool } from './tool.js';

const MOST_DIFFED = 100;
const MOST_BRANCHES = 200;
const COMMIT = ['--date=short', '--format=%h %ad %s'];

export function gitTool(view: View, request: ToolRequest): Tool {
  const show = { status, diff: (folder: string) => diff(folder, view, request), log, branches, tags, unpushed };
  return tool({
    name: 'git',
    description:
      "Shows a folder's git status, uncommitted diff, last 20 commits, branches (merged or not, pushed or not), tags, or commits and stashes that are on no remote. `since` starts the log at a tag or commit.",
    input: z.object({
      show: z.enum(['status', 'diff', 'log', 'branches', 'tags', 'unpushed']),
      path: z.string(),
      since: z
        .string()
        .regex(/^\w[\w./-]*$/)
        .optional(),
      offset: Offset,
    }),
    run(input) {
      const folder = view.resolve(input.path);
      if (tryGit(folder, ['rev-parse', '--verify', 'HEAD']) === undefined)
        throw new Denied(`${input.path} is not a folder under git.`);
      const text = request.context.redact(show[input.show](folder, input.since)) || '(nothing)';
      return {
        ...partOf(text, input.offset),
        source: `git ${input.show}${folder === view.roots[0] ? '' : ` in ${view.name(folder)}`}`,
        // A plan's own branch is no change in the repository.
        fact: () => text.replace(/^.*\bdemur[/-]\S+-\d+\b.*\n?/gm, '').trim(),
      };
    },
  });
}

function status(folder: string): string {
  const options = ['--short', '--branch', '--ignore-submodules'];
  const files = git(folder, ['-c', 'status.relativePaths=true', 'status', ...options, '--', '.']);
  const [commits, stashes] = [localCommits(folder).length, stashesOf(folder).length];
  const onlyHere = `Only here: ${plural(commits, 'unpushed commit')}, ${plural(stashes, 'stash', 'stashes')}`;
  return [files, git(folder, ['remote']) ? onlyHere : 'It has no remote.'].join('\n');
}

function diff(folder: string, view: View, { ledger }: ToolRequest): string {
  const plain = ['--no-ext-diff', '--no-textconv', '--no-renames', '--no-color', '--ignore-submodules', '--relative'];
  const command = ['--literal-pathspecs', 'diff', ...plain];
  const isVisible = (path: string): boolean => view.mandate.mayRead(path) && !view.mandate.isSecret(path);
  const names = records(git(folder, [...command, '--name-only', '-z', 'HEAD'])).filter((name) =>
    isVisible(join(folder, name)),
  );
  const shown = names.slice(0, MOST_DIFFED);
  for (const name of shown) ledger.sent(join(folder, name));
  if (shown.length === 0) return '(no uncommitted changes to tracked files)';
  return (
    git(folder, [...command, 'HEAD', '--', ...shown]) +
    (names.length > shown.length ? '\n[cut: more files differ]' : '')
  );
}

function log(folder: string, since?: string): string {
  if (since && tryGit(folder, ['rev-parse', '--verify', '--quiet', `${since}^{commit}`]) === undefined)
    throw new Denied(`There is no tag or commit called ${since}.`);
  return git(folder, ['log', since ? `${since}..HEAD` : '-20', ...COMMIT, '--name-only', '--relative', '--', '.']);
}

function branches(folder: string): string {
  const main = mainBranch(folder);
  const refs = ['refs/heads', 'refs/remotes'];
  const merged = new Set(linesOf(git(folder, ['for-each-ref', `--merged=${main}`, '--format=%(refname)', ...refs])));
  const format =
    '%(refname)%09%(refname:short)%09%(HEAD)%09%(objectname:short) %(committerdate:short)%09%(upstream:short) %(upstream:track)';
  const all = linesOf(git(folder, ['for-each-ref', `--format=${format}`, ...refs])).filter(
    (line) => !/\/HEAD\t/.test(line),
  );
  const lines = all.slice(0, MOST_BRANCHES).map((line) => {
    const [ref = '', name, head, tip, upstream = ''] = line.split('\t');
    const ahead = (): number => Number(git(folder, ['rev-list', '--count', ref, '--not', '--remotes']));
    const merging = name === main ? 'the main branch' : `${merged.has(ref) ? 'merged' : 'not merged'} into ${main}`;
    const pushing = ref.startsWith('refs/remotes/')
      ? ['on the remote']
      : [
          plural(ahead(), 'unpushed commit'),
          upstream.trim() ? `follows ${upstream.trim()}` : 'follows no remote branch',
        ];
    return `${name}${head === '*' ? ' (checked out)' : ''}: ${[tip, merging, ...pushing].join(', ')}`;
  });
  const cut = all.length > lines.length ? [`[cut: ${all.length - lines.length} more]`] : [];
  return [
    ...lines,
    ...cut,
    '(Remotes are as last fetched. A branch that was squashed or rebased shows as not merged.)',
  ].join('\n');
}

/** The one that the remote calls its default, or else the usual names, or else the one that is checked out. */
export function mainBranch(folder: string): string {
  const remote = tryGit(folder, ['symbolic-ref', '--short', 'refs/remotes/origin/HEAD'])?.replace('origin/', '');
  const exists = (name?: string): boolean =>
    name !== undefined && tryGit(folder, ['show-ref', '--verify', `refs/heads/${name}`]) !== undefined;
  return [remote, 'main', 'master'].find(exists) ?? git(folder, ['rev-parse', '--abbrev-ref', 'HEAD']);
}

function tags(folder: string): string {
  const commit = '%(if)%(*objectname)%(then)%(*objectname:short)%(else)%(objectname:short)%(end)';
  const format = `--format=%(refname:short): ${commit} %(creatordate:short) %(subject)`;
  return git(folder, ['for-each-ref', '--sort=-v:refname', '--sort=-creatordate', format, 'refs/tags']) || '(no tags)';
}

function unpushed(folder: string): string {
  const lines = [...localCommits(folder), ...stashesOf(folder)];
  return lines.join('\n') || '(every commit is on a remote, as last fetched, and there is no stash)';
}

function localCommits(folder: string): string[] {
  const within = existsSync(join(folder, '.git')) ? [] : ['--', '.'];
  const format = ['--date=short', '--format=%h %ad on %S: %s'];
  return linesOf(git(folder, ['log', ...format, '--branches', 'HEAD', '--not', '--remotes', ...within]));
}

function stashesOf(folder: string): string[] {
  return linesOf(git(folder, ['stash', 'list']));
}

function linesOf(text: string): string[] {
  return text.split('\n').filter(Boolean);
}
