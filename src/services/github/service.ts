import { routineCall } from '../../tools/tool.js';
import { notSetUp, type Service } from '../service.js';
import type { Tracker } from '../tracker.js';
import { githubToken } from './credential.js';
import { commentsOn, openForge, postComment, repositoryOfTicket } from './issues.js';
import { pullRequest } from './pull-request.js';
import { push } from './push.js';
import { GITHUB } from './setting.js';

const tracker: Tracker = {
  example: 'owner/repo#212',
  nameOf(written) {
    const name = written.replace(/^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/issues\/(\d+)\/?$/, '$1#$2');
    return /^[\w.-]+\/[\w.-]+#\d+$/.test(name.trim()) ? name : undefined;
  },
  pollMs: (settings) => GITHUB.of(settings)?.poll ?? 0,
  async open(context, ticket) {
    const forge = await openForge(context);
    return {
      trusted: GITHUB.of(context.settings)?.answers_from ?? [],
      comments: () => commentsOn(forge, ticket),
      post: (markdown) => postComment(forge, ticket, markdown),
    };
  },
};

export const github = {
  setting: GITHUB,
  secrets: (settings) => [GITHUB.of(settings)?.token],
  addresses: (settings) => [GITHUB.of(settings)?.api],
  implies: ({ ticket }, grant) => ticket !== undefined && grant === `ticket:${repositoryOfTicket(ticket)}`,
  require(_task, settings) {
    if (!GITHUB.of(settings)) throw notSetUp('It needs GitHub', 'github: { token: ... }');
  },
  describe: ({ ticket }) => [`the ticket ${ticket}`],
  tools: async ({ request }) => (await import('./tools.js')).ticketTools(request),
  calls: { ticket: routineCall('reads', 'ticket') },
  effects: { push, pull_request: pullRequest },
  credentials: { form: 'github', of: () => [githubToken] },
  tracker,
} satisfies Service;
