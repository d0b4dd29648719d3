import { type Credential, findingOf } from '../credential.js';
import { notSetUp, type Service } from '../service.js';
import { ticketService } from '../tickets/service.js';
import { jiraAccount, ownAccountId } from './client.js';
import { basicLogin, JIRA } from './setting.js';
import { jiraTracker } from './tracker.js';

const jiraToken: Credential = {
  name: 'jira',
  hash: jiraAccount,
  probe: (context) =>
    ownAccountId(context).then(
      () => ({ state: 'ok' }),
      (error: unknown) => findingOf(error, 'Jira', 'jira.token', context),
    ),
};

export const jira = {
  ...ticketService(jiraTracker),
  setting: JIRA,
  secrets(settings) {
    const login = JIRA.of(settings);
    return login ? [login.token, basicLogin(login)] : [];
  },
  addresses: (settings) => [JIRA.of(settings)?.url, JIRA.of(settings)?.email],
  require(_task, settings) {
    if (!JIRA.of(settings)) throw notSetUp('It needs Jira', 'jira: { url: ..., email: ..., token: ... }');
  },
  credentials: { form: 'jira', of: () => [jiraToken] },
} satisfies Service;
