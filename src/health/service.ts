import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorWords, Refusal } from '../core/refusal.js';
import { shellWord } from '../core/words.js';
import type { ServiceFiles } from './service-files.js';

export function installService(service: ServiceFiles): void {
  for (const command of service.stop) run(command);
  for (const { path, text } of service.files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  for (const command of service.start) {
    const failure = run(command);
    if (failure === undefined) continue;
    const fix = `From a login of your own, run: ${service.start.map((words) => words.map(shellWord).join(' ')).join(' && ')}`;
    throw new Refusal(
      {
        reason: `${command[0]} failed: ${failure}.`,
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
function run([program = '', ...args]: readonly string[]): string | undefined {
  const { status, stderr, error } = spawnSync(program, args, { encoding: 'utf8', timeout: 120_000 });
  if (error) return errorWords(error);
  return status === 0 ? undefined : stderr.trim().split('\n')[0]?.replace(/\.$/, '') || `exit ${status}`;
}
