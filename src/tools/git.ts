import { join } from 'node:path';
import * as z from 'zod';
import { git, records, tryGit } from '../effects/git.js';
import { Denied, type View } from '../sandbox/view.js';
import { type Tool, type ToolRequest, tool } from './tool.js';

const LONGEST_RESULT = 20_000;
const MOST_DIFFED = 100;

/** git status, diff and log, with fixed arguments and for the given folder only. */
export function gitTool(view: View, { context, ledger }: ToolRequest): Tool {
  const isVisible = (path: string): boolean => view.mandate.mayRead(path) && !view.mandate.isSecret(path);
  const show = {
    status: (folder: string): string =>
      git(folder, [
        '-c',
        'status.relativePaths=true',
        'status',
        '--short',
        '--branch',
        '--ignore-submodules',
        '--',
        '.',
      ]),
    log: (folder: string): string =>
      git(folder, ['log', '-20', '--date=short', '--format=%h %ad %s', '--name-only', '--relative', '--', '.']),
    diff(folder: string): string {
      const diff = [
        '--literal-pathspecs',
        'diff',
        '--no-ext-diff',
        '--no-textconv',
        '--no-renames',
        '--no-color',
        '--ignore-submodules',
        '--relative',
      ];
      const names = records(git(folder, [...diff, '--name-only', '-z', 'HEAD'])).filter((name) =>
        isVisible(join(folder, name)),
      );
      const shown = names.slice(0, MOST_DIFFED);
      for (const name of shown) ledger.sent(join(folder, name));
      if (shown.length === 0) return '(no uncommitted changes to tracked files)';
      return (
        git(folder, [...diff, 'HEAD', '--', ...shown]) +
        (names.length > shown.length ? '\n[cut: more files differ]' : '')
      );
    },
  };
  return tool({
    name: 'git',
    description: "Shows a folder's git status, its uncommitted diff, or its last 20 commits.",
    input: z.object({ show: z.enum(['status', 'diff', 'log']), path: z.string() }),
    run(input) {
      const folder = view.resolve(input.path);
      if (tryGit(folder, ['rev-parse', '--verify', 'HEAD']) === undefined)
        throw new Denied(`${input.path} is not a folder under git.`);
      const text = context.redact(show[input.show](folder));
      const cut = text.length > LONGEST_RESULT ? '\n[cut: name a subfolder for the rest]' : '';
      return { text: (text.slice(0, LONGEST_RESULT) || '(nothing)') + cut, source: `git ${input.show}` };
    },
  });
}
