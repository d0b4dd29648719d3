// A ticket as a task's material, and the push and pull request that follow its branch.

import * as z from 'zod';
import { describeCheck } from '../../core/evidence.js';
import { Blocked, errorWords } from '../../core/refusal.js';
import { git, tryGit } from '../../effects/git.js';
import { tildePath } from '../../home/paths.js';
import { Offset, partOf, type Tool, type ToolRequest, tool } from '../../tools/tool.js';
import type { ServiceContext } from '../context.js';
import { NotDone } from '../network.js';
import type { Built, ServiceTools } from '../service.js';
import { inertText, isOwnComment } from '../tracker.js';
import { openForge, readTicket, repositoryOfTicket, type Ticket } from './issues.js';
import type { PullRequest } from './pull-request.js';
import type { Push } from './push.js';
import { GITHUB } from './setting.js';

export async function ticketTools(request: ToolRequest): Promise<ServiceTools> {
  const { ticket: name = '' } = request.task;
  const ticket = await loadTicket(request.context, name);
  return {
    reading: [ticketTool(request, ticket)],
    opening() {
      if (ticket.state === 'closed')
        throw new Blocked('The ticket is closed.', 'Reopen it, or remove its line from the queue.');
      return [{ tool: 'ticket', input: {} }];
    },
    afterwards: (built) => publicationOf(built, name, ticket),
  };
}

/** Trying again costs nothing, so one that can't be read is Blocked. */
async function loadTicket(context: ServiceContext, name: string): Promise<Ticket> {
  try {
    return await readTicket(await openForge(context), name);
  } catch (error) {
    const status = error instanceof NotDone ? error.status : undefined;
    const fix = status ? 'Check its name, and that github.token is good and may see that repository. ' : '';
    throw new Blocked(
      `The ticket could not be read: ${context.redact(errorWords(error))}.`,
      `${fix}It is tried again by itself.`,
    );
  }
}

function ticketTool({ task, context, ledger }: ToolRequest, ticket: Ticket): Tool {
  const trusted = GITHUB.of(context.settings)?.answers_from ?? [];
  // Quoted line by line, so that no comment can pass itself off as another's.
  const said = (login: string, what: string, text: string): string =>
    `${what} by ${login || 'a deleted account'} (${trusted.includes(login.toLowerCase()) ? 'the person' : 'someone else'}):\n${text.replace(/^/gm, '| ')}`;
  const textWith = (comments: Ticket['comments']): string =>
    context.redact(
      [
        ...(ticket.state === 'closed' ? ['The ticket is closed.'] : []),
        said(ticket.user, 'Issue', `${ticket.title}\n\n${ticket.body}`),
        ...comments.map(({ user, body }) => said(user, 'Comment', body)),
      ].join('\n\n'),
    );
  return tool({
    name: 'ticket',
    description: "Reads the task's ticket and its comments.",
    input: z.object({ offset: Offset }),
    run({ offset }) {
      ledger.sent(`the ticket ${task.ticket}`);
      return {
        ...partOf(textWith(ticket.comments), offset),
        fact: () => textWith(ticket.comments.filter(({ body }) => !isOwnComment(body))),
        source: `ticket ${task.ticket}`,
      };
    },
  });
}

function publicationOf(
  { branches, claims, checks, shortfalls }: Built,
  name: string,
  { repository }: Ticket,
): { effects: (Push | PullRequest)[]; shortfalls: string[] } {
  const path = repositoryOfTicket(name);
  const [found] = branches.flatMap((of) => remotesOf(of.path, path).map((remote) => ({ of, remote })));
  if (!found)
    return {
      effects: [],
      shortfalls: branches.map((each) => `Not pushed: no remote of ${tildePath(each.path)} is ${path}`),
    };
  const { of, remote } = found;
  const current = tryGit(of.path, ['symbolic-ref', '--short', 'HEAD']);
  const isShared =
    current && tryGit(of.path, ['rev-parse', '--verify', '--quiet', `refs/remotes/${remote}/${current}`]);
  const unpushed = git(of.path, ['log', '--format=%h %s', of.base, '--not', `--remotes=${remote}`])
    .split('\n')
    .filter(Boolean);
  const facts = [
    ...claims.map(({ text, status }) => (status === 'verified' ? text : `Unverified: ${text}`)),
    ...checks.map(describeCheck),
    ...shortfalls,
  ];
  const link = `${shortfalls.length > 0 ? 'Part of' : 'Closes'} #${name.split('#')[1]}`;
  return {
    shortfalls: [],
    effects: [
      { kind: 'push', path, url: repository.clone_url, name: of.name, of, unpushed },
      {
        kind: 'pull_request',
        path,
        name: of.name,
        into: isShared ? current : repository.default_branch,
        title: of.message.split('\n')[0] ?? '',
        body: [link, '', ...facts.map((fact) => `- ${inertText(fact)}`)].join('\n'),
      },
    ],
  };
}

function remotesOf(top: string, repository: string): string[] {
  const isSame = (url: string): boolean =>
    ['/', ':'].some((mark) =>
      url
        .toLowerCase()
        .replace(/(\.git)?\/*$/, '')
        .endsWith(mark + repository.toLowerCase()),
    );
  return git(top, ['remote'])
    .split('\n')
    .filter((remote) => remote && isSame(git(top, ['remote', 'get-url', remote])));
}
