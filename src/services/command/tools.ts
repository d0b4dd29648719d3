import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import type { Ran } from '../../home/program.js';
import { Denied } from '../../sandbox/view.js';
import { type Outside, orDenied, refuseMask } from '../../tools/outside.js';
import { Offset, partOf, type Tool, tool, WINDOW } from '../../tools/tool.js';
import { gist } from '../network.js';
import { describeExit, hasWorked, type Invocation, invocationOf, runCommand } from './client.js';
import { command, lineOf } from './effect.js';

const Call = z.object({ name: z.string(), args: z.record(z.string(), z.string()).default({}) });

export function readCommandTool(outside: Outside): Tool {
  const { context } = outside.request;
  const runs = new Map<string, Ran>();
  return tool({
    name: 'command_read',
    description: "Runs one of the person's read-only commands now, and shows its output.",
    input: Call.extend({ offset: Offset }),
    async run(call) {
      const invocation = granted(outside, call);
      if (!invocation.command.read_only) throw new Denied(`"${call.name}" is not read-only, so it can only be staged.`);
      const source = `the command ${lineOf(invocation, context)}`;
      const ran =
        (call.offset ? runs.get(source) : undefined) ??
        (await runCommand(context, invocation, context.signal).catch((error) => {
          throw outside.noteUnread(source, errorWords(error));
        }));
      const output = context.redact(ran.output);
      if (!hasWorked(invocation, ran))
        throw outside.noteUnread(source, `${describeExit(ran)} ${gist(output)}`.trim(), {
          more: output.slice(-WINDOW),
          rejectedBy: ran.exitCode === 'timed out' ? undefined : call.name,
        });
      outside.noteRead(source, call.name);
      if (ran.isCut) outside.noteUnread(`the middle of ${source}`, 'its output is too long');
      runs.set(source, ran);
      return {
        text: partOf(output || '(no output)', call.offset).text,
        whole: () => context.redact(ran.stdout || ran.stderr),
        fact: () => context.redact([ran.stdout, ran.stderr, `exit ${ran.exitCode}`].join('\n')),
        source,
        echoes: Object.values(call.args).join('\n'),
      };
    },
  });
}

export function stageCommandTool(outside: Outside): Tool {
  return tool({
    name: 'command_stage',
    description:
      "Stages one of the person's commands. It runs after staged files are in place, but can't see changes that go to a git branch. You won't see its output.",
    input: Call,
    run(call) {
      const invocation = granted(outside, call);
      const line = lineOf(invocation, outside.request.context);
      return outside.stage(command, {
        kind: 'command',
        path: `command:${call.name}`,
        values: call.args,
        line,
        folder: invocation.cwd,
      });
    },
  });
}

function granted({ request: { context, mandate } }: Outside, { name, args }: z.infer<typeof Call>): Invocation {
  if (!mandate.allows(`command:${name}`)) throw new Denied(`The task is not allowed command:${name}.`);
  refuseMask(args);
  if (Object.values(args).some((value) => context.redact(value) !== value))
    throw new Denied('That holds a secret, and is never sent.');
  return orDenied(() => invocationOf(context, name, args));
}
