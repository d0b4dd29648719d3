// A strict stand-in for Linear with one ticket, SHOP-12. outward/tracker-stand-ins.test.ts holds it to Linear's SDK.
import { randomUUID } from 'node:crypto';
import { buildSchema, GraphQLError, graphql } from 'graphql';
import * as z from 'zod';
import { site } from './peers.js';

export const LINEAR_KEY = 'made-up-linear-key';

/** The part of Linear's schema that demur uses. */
export const LINEAR_SCHEMA = buildSchema(`
  scalar DateTime
  type Query { viewer: User!, issue(id: String!): Issue! }
  type Mutation { commentCreate(input: CommentCreateInput!): CommentPayload! }
  input CommentCreateInput { id: String, issueId: String, body: String }
  type CommentPayload { success: Boolean!, comment: Comment! }
  type User { id: ID!, name: String!, email: String! }
  type WorkflowState { type: String! }
  type Comment { id: ID!, body: String!, createdAt: DateTime!, user: User }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type CommentConnection { nodes: [Comment!]!, pageInfo: PageInfo! }
  type Issue {
    id: ID!, title: String!, description: String, creator: User, state: WorkflowState!
    comments(first: Int, after: String): CommentConnection!
  }
`);

const userOf = (account: string, name = account) => ({
  id: `id-of-${account}`,
  name,
  email: `${account}@shop.example`,
});
const invalid = (message: string) => new GraphQLError(message, { extensions: { type: 'invalid input' } });

export async function startLinear() {
  const state = { isClosed: false, limitedForSeconds: 0, losesAnswer: false, token: LINEAR_KEY };
  const issueId = randomUUID();
  const comments = [];
  let count = 0;
  const add = (account: string, body: string, name?: string, id: string = randomUUID()) => {
    const createdAt = new Date(Date.UTC(2026, 0, 1) + ++count).toISOString();
    comments.push({ id, body, createdAt, user: userOf(account, name) });
    return comments.at(-1);
  };
  const page = ({ first = 50, after }) => {
    const newestFirst = comments.toReversed();
    const start = newestFirst.findIndex(({ id }) => id === after) + 1;
    if (first > 250 || (after && start === 0)) throw invalid('Bad page');
    const nodes = newestFirst.slice(start, start + first);
    return { nodes, pageInfo: { hasNextPage: start + first < comments.length, endCursor: nodes.at(-1)?.id } };
  };
  const rootValue = {
    viewer: userOf('owner'),
    issue({ id }) {
      if (id !== 'SHOP-12' && id !== issueId) throw invalid('No such issue');
      return {
        ...{ id: issueId, title: 'Rounding', description: 'Prices are off by a cent.', creator: userOf('owner') },
        state: { type: state.isClosed ? 'canceled' : 'started' },
        comments: page,
      };
    },
    commentCreate({ input }, response) {
      if (input.issueId !== issueId || !z.uuidv4().optional().safeParse(input.id).success) throw invalid('Bad id');
      if (comments.some(({ id }) => id === input.id)) throw invalid('That id is taken');
      if (state.losesAnswer) response.destroy();
      return { success: true, comment: add('owner', input.body, undefined, input.id) };
    },
  };
  const refuse = (response, type: string, headers = {}) =>
    response
      .writeHead(400, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ errors: [{ message: 'Refused', extensions: { type } }] }));
  const server = await site({
    'POST /graphql': (response, { headers, body }) => {
      if (headers.authorization !== state.token) return refuse(response, 'authentication error');
      if (state.limitedForSeconds)
        return refuse(response, 'ratelimited', {
          'x-ratelimit-requests-remaining': 0,
          'x-ratelimit-requests-reset': Date.now() + state.limitedForSeconds * 1000,
        });
      const { query: source, variables: variableValues } = JSON.parse(body);
      return graphql({ schema: LINEAR_SCHEMA, source, variableValues, rootValue, contextValue: response });
    },
  });
  return { ...server, state, comments, add };
}
