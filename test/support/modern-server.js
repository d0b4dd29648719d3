// An MCP server on standard streams that speaks the revision 2026-07-28 and no earlier one.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(
  () => {
    const server = new McpServer({ name: 'modern', version: '1' });
    server.registerTool('greet', {}, () => ({ content: [{ type: 'text', text: 'Good morning' }] }));
    return server;
  },
  { legacy: 'reject' },
);
