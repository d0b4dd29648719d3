// The stand-ins for Jira and Linear, held to the clients and types that are generated from the published descriptions.
import { readdirSync, readFileSync } from 'node:fs';
import { LinearClient } from '@linear/sdk';
import { Version3Client } from 'jira.js';
import { expect, test } from 'vitest';
import { JIRA_TOKEN, jiraDocument, paragraph, startJira } from '../support/jira.js';
import { LINEAR_KEY, LINEAR_SCHEMA, startLinear } from '../support/linear.js';

test("every field, argument and type of the Linear stand-in is in the SDK's copy of the schema", () => {
  const folder = 'node_modules/@linear/sdk/dist';
  const published = readdirSync(folder)
    .filter((name) => name.endsWith('.d.mts'))
    .map((name) => readFileSync(`${folder}/${name}`, 'utf8'))
    .join('\n');
  const declarationOf = (name: string) => new RegExp(`^type ${name}(\\$1)? = [^]*?^}`, 'm').exec(published)?.[0] ?? '';
  const publishedType = (owner: string, field: string) => {
    const [, optional, type = ''] = new RegExp(`^  ${field}(\\??): (.*);`, 'm').exec(declarationOf(owner)) ?? [];
    const bare = type.replace(/^(?:Input)?Maybe<(.*)>$/, '$1').replace(/Scalars\["(\w+)"\]/, '$1');
    return bare.replace(/^Array<(.*)>$/, '[$1!]').replace('$1', '') + (optional ? '' : '!');
  };
  const ours = Object.values(LINEAR_SCHEMA.getTypeMap())
    .filter((type) => 'getFields' in type && !type.name.startsWith('__'))
    .flatMap((type) =>
      Object.values(type.getFields()).flatMap(({ name, type: fieldType, args = [] }) => [
        [type.name, name, String(fieldType)],
        ...args.map((arg) => [`${type.name}${name[0].toUpperCase()}${name.slice(1)}Args`, arg.name, String(arg.type)]),
      ]),
    );
  expect(ours.length).toBeGreaterThan(25);
  expect(ours.map(([owner, field]) => [owner, field, publishedType(owner, field)])).toEqual(ours);
});

test("Linear's SDK is let in by the stand-in, and understands its refusals", async () => {
  const linear = await startLinear();
  const clientWith = (login: object) => new LinearClient({ ...login, apiUrl: `${linear.url}/graphql` });
  const client = clientWith({ apiKey: LINEAR_KEY });
  expect((await client.client.rawRequest('{ viewer { email } }')).data).toEqual({
    viewer: { email: 'owner@shop.example' },
  });
  await expect(clientWith({ accessToken: LINEAR_KEY }).viewer).rejects.toMatchObject({ type: 'AuthenticationError' });
  linear.state.limitedForSeconds = 60;
  await expect(client.viewer).rejects.toMatchObject({ type: 'Ratelimited', requestsResetAt: expect.any(Number) });
});

test('jira.js works against the Jira stand-in, which answers only with fields of its models', async () => {
  const jira = await startJira();
  const authentication = { basic: { email: 'owner@shop.example', apiToken: JIRA_TOKEN } };
  const client = new Version3Client({ host: jira.url, authentication, baseRequestConfig: { proxy: false } });
  const issueIdOrKey = 'SHOP-12';
  jira.add('stranger', 'First');
  const comment = await client.issueComments.addComment({ issueIdOrKey, comment: jiraDocument(paragraph('Second')) });
  const page = await client.issueComments.getComments({ issueIdOrKey, startAt: 1, maxResults: 1, orderBy: 'created' });
  const issue = await client.issues.getIssue({ issueIdOrKey });
  expect(page).toMatchObject({ total: 2, comments: [comment] });
  const answers = {
    user: await client.myself.getCurrentUser(),
    userDetails: comment.author,
    comment,
    document: comment.body,
    pageOfComments: page,
    issue,
    fields: issue.fields,
    statusDetails: issue.fields.status,
    statusCategory: issue.fields.status.statusCategory,
  };
  const unknown = Object.entries(answers).flatMap(([model, answer]) => {
    const declared = readFileSync(`node_modules/jira.js/src/version3/models/${model}.ts`, 'utf8');
    return Object.keys(answer).flatMap((key) =>
      new RegExp(`^  ${key}\\??:`, 'm').test(declared) ? [] : `${model}.${key}`,
    );
  });
  expect(unknown).toEqual([]);
});
