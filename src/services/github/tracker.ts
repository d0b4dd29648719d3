import { hiddenMark, questionMarkdown } from '../tickets/question.js';
import type { TicketAuthor, Tracker } from '../tracker.js';
import { commentsOn, isGitHubTicket, openForge, postComment, readIssue } from './issues.js';
import { GITHUB, GITHUB_ACCESS_ADVICE } from './setting.js';

export const githubTracker: Tracker = {
  example: 'owner/repo#212',
  accessAdvice: GITHUB_ACCESS_ADVICE,
  nameOf(written) {
    const name = written.replace(/^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/issues\/(\d+)\/?$/, '$1#$2');
    return isGitHubTicket(name) ? name : undefined;
  },
  pollMs: (settings) => GITHUB.of(settings)?.poll ?? 0,
  async read(context, ticket) {
    const forge = await openForge(context);
    const listed = GITHUB.of(context.settings)?.answers_from ?? [];
    const authorOf = (login: string): TicketAuthor => ({ name: login, isListed: listed.includes(login.toLowerCase()) });
    const { title, body, user, state } = await readIssue(forge, ticket);
    const comments = await commentsOn(forge, ticket);
    return {
      title,
      body,
      author: authorOf(user),
      isClosed: state === 'closed',
      comments: comments.map((comment) => ({ order: comment.id, author: authorOf(comment.user), body: comment.body })),
    };
  },
  async ask(context, ticket, question) {
    const who = GITHUB.of(context.settings)?.answers_from.map((login) => `@${login}`);
    const markdown = questionMarkdown(question, who?.join(' or '), hiddenMark(question.id));
    return (await postComment(await openForge(context), ticket, markdown)).id;
  },
};
