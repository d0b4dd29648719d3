import { notSetUp, type Service } from '../service.js';
import { ticketService } from '../tickets/service.js';
import { githubToken } from './credential.js';
import { isGitHubTicket, repositoryOfTicket } from './issues.js';
import { pullRequest } from './pull-request.js';
import { push } from './push.js';
import { GITHUB } from './setting.js';
import { githubTracker } from './tracker.js';

export const github = {
  ...ticketService(githubTracker),
  setting: GITHUB,
  secrets: (settings) => [GITHUB.of(settings)?.token],
  addresses: (settings) => [GITHUB.of(settings)?.api],
  // A ticket on any tracker grants the push and the pull request that follow it.
  implies: ({ ticket }, grant) =>
    ticket !== undefined && grant === `ticket:${isGitHubTicket(ticket) ? repositoryOfTicket(ticket) : ticket}`,
  require(_task, settings) {
    if (!GITHUB.of(settings)) throw notSetUp('It needs GitHub', 'github: { token: ... }');
  },
  effects: { push, pull_request: pullRequest },
  credentials: { form: 'github', of: () => [githubToken] },
} satisfies Service;
