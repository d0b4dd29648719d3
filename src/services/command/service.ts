import { grantsOf } from '../../core/grants.js';
import { secretsInArguments, secretsInVariables } from '../secrets.js';
import { notSetUp, type Service } from '../service.js';
import { isInstalled } from './client.js';
import { command } from './effect.js';
import { COMMANDS } from './setting.js';

export const commands = {
  setting: COMMANDS,
  secrets: (settings) =>
    Object.values(COMMANDS.of(settings)).flatMap(({ run, env }) => [
      ...secretsInArguments(run),
      ...secretsInVariables(env),
    ]),
  grant: 'command:NAME',
  require(task, settings) {
    const name = grantsOf(task, 'command').find((each) => !Object.hasOwn(COMMANDS.of(settings), each));
    if (name) throw notSetUp(`It is allowed the command "${name}"`, `commands: { ${name}: { run: [...] } }`);
  },
  describe: (task, settings) =>
    grantsOf(task, 'command').map((name) => {
      const { about, args, run = [], read_only } = COMMANDS.of(settings)[name] ?? {};
      return `command "${name}" (${read_only ? 'read-only' : 'can only be staged'}): ${about ?? run.join(' ')}; args, as patterns: ${JSON.stringify(args)}`;
    }),
  async tools(outside) {
    const { readCommandTool, stageCommandTool } = await import('./tools.js');
    const { task, context } = outside.request;
    const areReadOnly = grantsOf(task, 'command').map((name) => COMMANDS.of(context.settings)[name]?.read_only);
    return {
      reading: areReadOnly.some(Boolean) ? [readCommandTool(outside)] : [],
      staging: () => (areReadOnly.every(Boolean) ? [] : [stageCommandTool(outside)]),
    };
  },
  calls: {
    command: {
      reads: true,
      callOf: ([name, args], settings) => ({
        tool: COMMANDS.of(settings)[String(name)]?.read_only ? 'command_read' : 'command_stage',
        input: { name, args: args ?? undefined },
      }),
    },
  },
  effects: { command },
  programs: (settings) => Object.values(COMMANDS.of(settings)).map((each) => ({ folder: each.in, words: each.run })),
  examine: ({ home, settings }) =>
    Object.entries(COMMANDS.of(settings)).map(([name, each]) => ({
      name: `command:${name}`,
      ...(isInstalled(home, each)
        ? { result: 'ok', detail: 'its program is there' }
        : { result: 'failed', detail: `${each.run[0]} is not there, or may not be run` }),
    })),
} satisfies Service;
