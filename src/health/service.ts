import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { errorWords, Refusal } from '../core/refusal.js';
import { shellWord } from '../core/words.js';
import { type ServiceFiles, STOP_SECONDS } from './service-files.js';

const RETRY_MS = 500;

export async function installService(service: ServiceFiles): Promise<void> {
  for (const command of service.stop) run(command);
  for (const { path, text } of service.files) {
    mkdirSync(dirname(path), { recursive: true });
    // A proxy's address may hold a password.
    rmSync(path, { force: true });
    writeFileSync(path, text, { mode: 0o600 });
  }
  for (const command of service.start) {
    const failure = await runWhenFree(command, service.busyStatus);
    if (failure === undefined) continue;
    const fix = `From a login of your own, run: ${service.start.map((words) => words.map(shellWord).join(' ')).join(' && ')}`;
    throw new Refusal(
      {
        reason: `${command[0]} failed: ${failure.words}.`,
        prevented: 'The files are written, but nothing is running.',
        fix,
        docs: 'unattended.md',
      },
      1,
    );
  }
}

/** Returns the files that were there. */
export function uninstallService({ files, stop }: ServiceFiles): string[] {
  const present = files.map(({ path }) => path).filter((path) => existsSync(path));
  for (const command of present.length > 0 ? stop : []) run(command);
  for (const path of present) rmSync(path);
  return present;
}

/** Why it failed, if it did. */
function run([program = '', ...args]: readonly string[]): { status: number | null; words: string } | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8', timeout: 120_000 });
  if (error) return { status, words: errorWords(error) };
  return status === 0
    ? undefined
    : { status, words: stderr.trim().split('\n')[0]?.replace(/\.$/, '') || `exit ${status}` };
}

/** launchd refuses to start a service while its last instance is still stopping. */
async function runWhenFree(
  command: Parameters<typeof run>[0],
  busyStatus: number | undefined,
): Promise<ReturnType<typeof run>> {
  for (let waitedMs = 0; ; waitedMs += RETRY_MS) {
    const failure = run(command);
    if (!failure || failure.status !== busyStatus || waitedMs > STOP_SECONDS * 1000) return failure;
    await setTimeout(RETRY_MS);
  }
}
