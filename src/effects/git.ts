// Runs git so that it changes nothing that it was not asked to: no hooks, no helpers, and no refreshing of the index.
import { spawnSync } from 'node:child_process';

const QUIET = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'diff.autoRefreshIndex=false',
  'gc.auto=0',
  'core.quotePath=false',
  'log.showSignature=false',
];
const TIMEOUT_MS = 120_000;
const MOST_OUTPUT_BYTES = 1_000_000_000;

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

export function gitBytes(folder: string, args: readonly string[], { input, env }: GitOptions = {}): Buffer {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GIT_(?!CONFIG)|ANTHROPIC_)/.test(name));
  const { status, stdout, stderr, error } = spawnSync(
    'git',
    [...QUIET.flatMap((setting) => ['-c', setting]), ...args],
    {
      cwd: folder,
      input,
      env: {
        ...Object.fromEntries(inherited),
        GIT_OPTIONAL_LOCKS: '0',
        GIT_TERMINAL_PROMPT: '0',
        GIT_NO_LAZY_FETCH: '1',
        ...env,
      },
      timeout: TIMEOUT_MS,
      maxBuffer: MOST_OUTPUT_BYTES,
    },
  );
  if (error || status !== 0)
    throw new Error(`git ${args[0]}: ${error?.message ?? String(stderr).trim().split('\n')[0]}`);
  return stdout;
}

export function git(folder: string, args: readonly string[], options?: GitOptions): string {
  return gitBytes(folder, args, options).toString().replace(/\n$/, '');
}

/** For questions that git answers "no" to by failing. */
export function tryGit(folder: string, args: readonly string[], options?: GitOptions): string | undefined {
  try {
    return git(folder, args, options);
  } catch {
    return undefined;
  }
}

/** The records of a command that was given -z. */
export function records(output = ''): string[] {
  return output.split('\0').filter(Boolean);
}
