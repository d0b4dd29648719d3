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
type Issue = z.infer<typeof Issue>;
/** `full_name` is its owner/repo today, whatever name it was asked for by. */
const Repository = z.object({ full_name: z.string().optional(), clone_url: z.url(), default_branch: z.string() });
export type Repository = z.infer<typeof Repository>;
const PullRequest = z.object({
  number: z.number(),
  html_url: z.string(),
  state: z.string(),
  head: z.object({ ref: z.string() }),
});
type PullRequest = z.infer<typeof PullRequest>;

/** Octokit is slow to load, so it is imported only once there is work for it. */
export async function openForge(context: ServiceContext): Promise<Forge> {
  return (await import('./client.js')).forgeOf(context);
}

/** `name` is owner/repo#N. */
export async function readIssue(forge: Forge, name: string): Promise<Issue> {
  return (await forge.request(Issue, `GET ${issuePath(name)}`)).data;
}

export async function readRepository(forge: Forge, path: string): Promise<Repository> {
  return (await forge.request(Repository, `GET /repos/${path}`)).data;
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
  // The filter needs the present owner of a repository that has moved.
  const { full_name = repository } = await readRepository(forge, repository);
  const head = `${full_name.split('/')[0]}:${branch}`;
  const open = await forge.all(PullRequest, `GET /repos/${repository}/pulls`, { state: 'open', head });
  return open.find((each) => each.head.ref === branch);
}

function issuePath(name: string): string {
  return `/repos/${name.replace('#', '/issues/')}`;
}

export function isGitHubTicket(name: string): boolean {
  return /^[\w.-]+\/[\w.-]+#\d+$/.test(name.trim());
}

/** owner/repo, from owner/repo#N. */
export function repositoryOfTicket(name: string): string {
  return name.slice(0, name.indexOf('#'));
}
