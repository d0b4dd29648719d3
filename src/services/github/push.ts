// Pushes the one commit that was shown, to a branch that does not exist yet. It can replace nothing.

import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import { gitInvocation } from '../../effects/git.js';
import { type OutwardKind, outward, type SendContext } from '../../effects/kind.js';
import { Branch, branch, commitOf, tipOf } from '../../effects/kinds/branch.js';
import { type Ran, runProgram } from '../../home/program.js';
import { gist, isPrivate, NotDone } from '../network.js';
import { GITHUB, GITHUB_API } from './setting.js';

const schema = z.object({
  kind: z.literal('push'),
  /** owner/repo */
  path: z.string(),
  /** The ticket that it follows, if that is not in this repository. */
  ticket: z.string().optional(),
  url: z.string(),
  name: z.string(),
  of: Branch,
  /** The person's own commits below it that the remote is not known to have. They would go too. */
  unpushed: z.array(z.string()),
});
export type Push = z.infer<typeof schema>;

const NO_WORKFLOW_PERMISSION =
  'the branch changes .github/workflows, which github.token may not do. On GitHub, give the token the "Workflows" write permission, or the "workflow" scope if it is a classic one';

export const push: OutwardKind<Push> = {
  ...outward('branch', 'pushed'),
  schema,
  grant: ({ path, ticket = path }) => `ticket:${ticket}`,
  describe: ({ path, name }) => `push ${name} to ${path}`,
  diff: ({ of }, show, blobs) => branch.diff?.(of, show, blobs) ?? [],
  inFull: ({ url, of, unpushed }) => ({
    fields: {
      To: url,
      Files: of.changes.map(({ file }) => file).join(', '),
      'With your unpushed commits': unpushed.join('; '),
    },
    body: of.message,
  }),
  alters: (_effect, { tool }) => tool === 'git',
  async perform(effect, context) {
    if (!tipOf(effect.of)) throw new NotDone('the branch is no longer there');
    const commit = commitOf(effect.of, context.blobs);
    const ref = `refs/heads/${effect.name}`;
    await remoteTip(effect, context).catch((error) => {
      throw new NotDone(errorWords(error));
    });
    // An empty lease means "only if there is no such branch".
    const flags = [
      '--porcelain',
      '--no-verify',
      '--no-follow-tags',
      '--recurse-submodules=no',
      `--force-with-lease=${ref}:`,
    ];
    const { exitCode, output } = await gitAtRemote(effect, context, ['push', ...flags, effect.url, `${commit}:${ref}`]);
    const refusal = /^!\t\S+\t(\[(remote )?rejected\].*)|(error: 40[13].*)/m.exec(output);
    if (refusal && /to create or update workflow/.test(output)) throw new NotDone(NO_WORKFLOW_PERMISSION);
    if (refusal) throw new NotDone(`git answered "${refusal[1] ?? refusal[3]}"`);
    if (exitCode !== 0) throw new Error(`git said "${gist(output)}"`);
    return {
      said: saidOf(commit),
      confirm: async () =>
        (await remoteTip(effect, context)) === commit ? undefined : 'the remote branch is not at that commit',
    };
  },
  async recognise(effect, context) {
    const commit = commitOf(effect.of, context.blobs);
    return (await remoteTip(effect, context)) === commit ? saidOf(commit) : undefined;
  },
};

function saidOf(commit: string): string {
  return `the remote has ${commit.slice(0, 8)}`;
}

async function remoteTip(effect: Push, context: SendContext): Promise<string | undefined> {
  const { exitCode, output } = await gitAtRemote(effect, context, [
    'ls-remote',
    effect.url,
    `refs/heads/${effect.name}`,
  ]);
  if (exitCode !== 0) throw new Error(`git said "${gist(output)}"`);
  return /^([0-9a-f]{40,64})\t/m.exec(output)?.[1];
}

/** The token travels in the environment, for this one address, and only if that belongs to the API's own host. */
function gitAtRemote({ url, of }: Push, { settings }: SendContext, words: string[]): Promise<Ran> {
  const { api = GITHUB_API, token = '' } = GITHUB.of(settings) ?? {};
  const [remote, apiHost] = [new URL(url), new URL(api).host];
  if (!isPrivate(remote) || ![remote.host, `api.${remote.host}`].includes(apiHost))
    return Promise.reject(new NotDone(`${remote.origin} is not where github.api is, so the token is not sent there`));
  const { args, env } = gitInvocation(['-c', 'credential.helper=', '-c', 'http.followRedirects=false', ...words], {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${url}.extraHeader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
    LC_ALL: 'C',
  });
  return runProgram(['git', ...args], { cwd: of.path, env, timeoutMs: settings.limits.commandMs });
}
