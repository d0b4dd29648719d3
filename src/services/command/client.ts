// The person's named commands. A value fills its place in one argument, and no shell ever reads it.

import { accessSync, constants } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { errorWords } from '../../core/refusal.js';
import { expandTilde, type Home } from '../../home/paths.js';
import { type Ran, runProgram } from '../../home/program.js';
import type { ServiceContext } from '../context.js';
import { NotDone } from '../network.js';
import { COMMANDS, type NamedCommand, PLACEHOLDER } from './setting.js';

export interface Invocation {
  argv: string[];
  cwd: string;
  command: NamedCommand;
}

const LONGEST_VALUE = 4000;

/** Throws NotDone unless the values are exactly those that the command declares. */
export function invocationOf(
  { home, settings }: ServiceContext,
  name: string,
  values: Record<string, string>,
): Invocation {
  const commands = COMMANDS.of(settings);
  const command = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!command) throw new NotDone(`demur.yaml has no command "${name}"`);
  const stray = Object.keys(values).find((key) => !Object.hasOwn(command.args, key));
  if (stray !== undefined) throw new NotDone(`"${name}" takes no argument "${stray}"`);
  for (const [key, pattern] of Object.entries(command.args)) {
    const value = values[key];
    if (value === undefined) throw new NotDone(`"${name}" needs the argument "${key}"`);
    // The program would take it for an option.
    if (value.startsWith('-')) throw new NotDone(`"${key}" may not start with a dash`);
    if (value.length > LONGEST_VALUE || value.includes('\0') || !new RegExp(`^(?:${pattern})$`).test(value))
      throw new NotDone(`"${key}" must match ${pattern}`);
  }
  const argv = command.run.map((word) =>
    expandTilde(word).replace(PLACEHOLDER, (all, key) => (Object.hasOwn(values, key) ? String(values[key]) : all)),
  );
  return { argv, cwd: folderOf(home, command), command };
}

export async function runCommand(
  { settings }: ServiceContext,
  { argv, cwd, command }: Invocation,
  signal?: AbortSignal,
): Promise<Ran> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('ANTHROPIC_'));
  const env = { ...Object.fromEntries(inherited), ...command.env };
  return runProgram(argv, {
    cwd,
    env,
    signal,
    timeoutMs: settings.limits.commandMs,
    mostCharacters: command.read_only ? 2_000_000 : 24_000,
    mayLeaveChildren: !command.read_only,
  }).catch((error) => {
    throw new NotDone(`${argv[0]} could not be started (${errorWords(error)})`);
  });
}

export function hasWorked({ command }: Invocation, { exitCode }: Ran): boolean {
  return command.ok.includes(String(exitCode));
}

export function describeExit({ exitCode }: Ran): string {
  return exitCode === 'timed out' ? 'it was stopped at limits.command' : `it ended with exit ${exitCode}`;
}

/** Whether its program is there, without running it. */
export function isInstalled(home: Home, command: NamedCommand): boolean {
  const program = expandTilde(command.run[0] ?? '');
  const folders = program.includes('/') ? ['.'] : (command.env.PATH ?? process.env.PATH ?? '').split(delimiter);
  return folders.some((folder) => {
    try {
      accessSync(resolve(folderOf(home, command), folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

function folderOf(home: Home, command: NamedCommand): string {
  return resolve(home.dir, expandTilde(command.in ?? '.'));
}
