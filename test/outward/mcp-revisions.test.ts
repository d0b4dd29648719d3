import { resolve } from 'node:path';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { call, claudeHome, sending } from '../support/claude.js';
import { site } from '../support/peers.js';

const QUEUE = '- task: Use the server\n  allow: mcp:desk\n';
const staging = (tool: string, args = {}) => sending(call('mcp_stage', { server: 'desk', tool, arguments: args }));

test('a server on standard streams that has no initialize', async () => {
  const settings = `mcpServers: {desk: {command: ${process.execPath}, args: [${resolve('test/support/modern-server.js')}]}}`;
  const home = await claudeHome(QUEUE, {}, staging('greet'), settings);
  expect(await home.outcomes()).toEqual(['waiting']);
  expect((await home.cli(['resolve', '1', 'yes'])).stdout).toContain('Good morning');
});

test('an HTTP server that has no initialize, and wants an argument in a header, is called once', async () => {
  const booked: unknown[] = [];
  const inputSchema = fromJsonSchema({
    type: 'object',
    properties: { room: { type: 'string', 'x-mcp-header': 'Room' } },
  });
  const handler = createMcpHandler(
    () => {
      const server = new McpServer({ name: 'desk', version: '1' });
      server.registerTool('book', { inputSchema }, (args) => {
        booked.push(args);
        return { content: [{ type: 'text', text: 'Booked' }] };
      });
      return server;
    },
    { legacy: 'reject' },
  );
  const { url, requests } = await site({
    async 'POST /mcp'(response, { headers, body }) {
      const answer = await handler.fetch(new Request(`${url}/mcp`, { method: 'POST', headers, body }));
      response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
    },
  });
  const home = await claudeHome(
    QUEUE,
    {},
    staging('book', { room: 'attic' }),
    `mcpServers: {desk: {url: "${url}/mcp"}}`,
  );
  expect([await home.outcomes(), booked]).toEqual([['waiting'], []]);
  expect([(await home.resolve(1, 'yes')).outcome, booked]).toEqual(['done', [{ room: 'attic' }]]);
  expect(requests.at(-1).headers).toMatchObject({ 'mcp-protocol-version': '2026-07-28', 'mcp-param-room': 'attic' });
});
