import * as z from 'zod';
import { checkDraft } from '../../core/draft.js';
import { type OutwardKind, outward, type SendContext } from '../../effects/kind.js';
import { openForge, openPullRequest, pullRequestOf } from './issues.js';

const schema = z.object({
  kind: z.literal('pull_request'),
  /** owner/repo */
  path: z.string(),
  /** The ticket that it follows, if that is not in this repository. */
  ticket: z.string().optional(),
  /** The branch. */
  name: z.string(),
  into: z.string(),
  title: z.string(),
  body: z.string(),
});
export type PullRequest = z.infer<typeof schema>;

/** The limits are GitHub's. */
const Edited = z.object({
  Title: z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(256, 'must have at most 256 characters')
    .regex(/^\P{Cc}*$/u, 'must be one line'),
  Text: z.string().max(65_536, 'must have at most 65,536 characters'),
});

export const pullRequest: OutwardKind<PullRequest> = {
  ...outward('pull request', 'opened'),
  schema,
  grant: ({ path, ticket = path }) => `ticket:${ticket}`,
  needs: { kind: 'push', sentence: 'The pull request needs the push.' },
  describe: ({ path, title }) => `open the pull request "${title}" in ${path}`,
  inFull: ({ name, into, body }) => ({ fields: { From: name, Into: into }, body }),
  editable: {
    draftOf: ({ title, body }) => ({ fields: { Title: title }, body }),
    withDraft: (effect, { fields, body }) => ({
      ...effect,
      title: checkDraft(Edited, { Title: fields.Title ?? '', Text: body }).Title,
      body,
    }),
  },
  async perform(effect, context) {
    const { path, name: head, into: base, title, body } = effect;
    const { html_url } = await openPullRequest(await openForge(context), path, { title, body, head, base });
    return {
      said: html_url,
      confirm: async () => ((await addressOf(effect, context)) ? undefined : 'it is not among the open ones'),
    };
  },
  recognise: addressOf,
};

async function addressOf({ path, name }: PullRequest, context: SendContext): Promise<string | undefined> {
  return (await pullRequestOf(await openForge(context), path, name))?.html_url;
}
