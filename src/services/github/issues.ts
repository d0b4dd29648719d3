// Issues, comments and pull requests, in the shapes that GitHub and Gitea share.

import * as z from 'zod';
import type { ServiceContext } from '../context.js';
import type { Forge } from './client.js';

const Body = z
  .string()
  .nullish()
  .transform((text) => (text ?? '').replace(/\r\n?/g, '\n'));
/** An account that was deleted has no login. */
const Author = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? '');

const Comment = z.object({ id: z.number(), user: Author, body: Body, html_url: z.string().optional() });
type Comment = z.infer<typeof Comment>;
const Issue = z.object({ title: z.string(), body: Body, user: Author, state: z.string() });
const Repository = z.object({ clone_url: z.url(), default_branch: z.string() });
const PullRequest = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  head: z.object({ ref: z.string() }),
});
type PullRequest = z.infer<typeof PullRequest>;

export interface Ticket extends z.infer<typeof Issue> {
  comments: Comment[];
  repository: z.infer<typeof Repository>;
}

/** Octokit is slow to load, so it is imported only once there is work for it. */
export async function openForge(context: ServiceContext): Promise<Forge> {
  return (await import('./client.js')).forgeOf(context);
}

/** `name` is owner/repo#N. */
export async function readTicket(forge: Forge, name: string): Promise<Ticket> {
  const { data: issue } = await forge.request(Issue, `GET ${issuePath(name)}`);
  const { data: repository } = await forge.request(Repository, `GET /repos/${repositoryOfTicket(name)}`);
  return { ...issue, repository, comments: await commentsOn(forge, name) };
}

/** Oldest first. */
export function commentsOn(forge: Forge, name: string): Promise<Comment[]> {
  return forge.all(Comment, `GET ${issuePath(name)}/comments`);
}

export async function postComment(forge: Forge, name: string, body: string): Promise<Comment> {
  return (await forge.request(Comment, `POST ${issuePath(name)}/comments`, { body })).data;
}

export async function openPullRequest(
  forge: Forge,
  repository: string,
  fields: { title: string; body: string; head: string; base: string },
): Promise<PullRequest> {
  return (await forge.request(PullRequest, `POST /repos/${repository}/pulls`, fields)).data;
}

/** The open one for this branch. Gitea ignores the `head` filter, so it is applied here too. */
export async function pullRequestOf(
  forge: Forge,
  repository: string,
  branch: string,
): Promise<PullRequest | undefined> {
  const head = `${repository.split('/')[0]}:${branch}`;
  const open = await forge.all(PullRequest, `GET /repos/${repository}/pulls`, { state: 'open', head });
  return open.find((each) => each.head.ref === branch);
}

function issuePath(name: string): string {
  return `/repos/${name.replace('#', '/issues/')}`;
}

/** owner/repo, from owner/repo#N. */
export function repositoryOfTicket(name: string): string {
  return name.slice(0, name.indexOf('#'));
}
