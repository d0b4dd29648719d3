import * as z from 'zod';
import { shellWord } from '../../core/words.js';
import { type OutwardKind, outward } from '../../effects/kind.js';
import { isWithin, realPath, tildePath } from '../../home/paths.js';
import type { ServiceContext } from '../context.js';
import { gist, NotDone } from '../network.js';
import { describeExit, hasWorked, type Invocation, invocationOf, runCommand } from './client.js';

const schema = z.object({
  kind: z.literal('command'),
  /** command:NAME */
  path: z.string(),
  values: z.record(z.string(), z.string()),
  /** The command line as it was shown, with secrets masked. */
  line: z.string(),
  folder: z.string(),
});

export const command: OutwardKind<z.infer<typeof schema>> = {
  ...outward('command', 'ran'),
  schema,
  grant: ({ path }) => path,
  describe: ({ line }) => `run ${line}`,
  targets: ({ path }) => [path],
  alters: () => true,
  runsIn: ({ folder, line }, repository) => isWithin(repository, realPath(folder)) || line.includes(repository),
  inFull: ({ path, folder }) => ({ fields: { Command: path.slice('command:'.length), In: tildePath(folder) } }),
  async perform({ path, values, line, folder }, context) {
    const invocation = invocationOf(context, path.slice('command:'.length), values);
    if (lineOf(invocation, context) !== line || invocation.cwd !== folder)
      throw new NotDone('the command has been changed in demur.yaml since it was shown');
    const ran = await runCommand(context, invocation);
    const output = gist(context.redact(ran.output).trim().slice(-200));
    const said = describeExit(ran) + (output && `, saying "${output}"`);
    // A command that fails may have done any part of its work.
    if (!hasWorked(invocation, ran)) throw new Error(said);
    return { said };
  },
};

export function lineOf({ argv }: Invocation, { redact }: ServiceContext): string {
  return argv.map((word) => shellWord(redact(word))).join(' ');
}
