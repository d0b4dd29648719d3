import { grantsOf } from '../../core/grants.js';
import { secretsInArguments, secretsInHeaders, secretsInVariables } from '../secrets.js';
import { notSetUp, type Service } from '../service.js';
import { mcpCredentials } from './credential.js';
import { toolCall } from './effect.js';
import { MCP_SERVERS } from './setting.js';

export const mcp = {
  setting: MCP_SERVERS,
  secrets: (settings) =>
    Object.values(MCP_SERVERS.of(settings)).flatMap(({ headers, args, env }) => [
      ...secretsInHeaders(headers),
      ...secretsInArguments(args),
      ...secretsInVariables(env),
    ]),
  grant: 'mcp:NAME',
  require(task, settings) {
    const name = grantsOf(task, 'mcp').find((each) => !Object.hasOwn(MCP_SERVERS.of(settings), each));
    if (name) throw notSetUp(`It is allowed the MCP server "${name}"`, `mcpServers: { ${name}: { command: ... } }`);
  },
  describe: (task) => grantsOf(task, 'mcp').map((name) => `the MCP server "${name}"`),
  tools: async (outside) => (await import('./tools.js')).mcpTools(outside),
  calls: {
    mcp: {
      reads: true,
      callOf: ([server, tool, args, more], settings) => ({
        tool: MCP_SERVERS.of(settings)[String(server)]?.read_only.includes(String(tool)) ? 'mcp_read' : 'mcp_stage',
        input: { ...Object(more), server, tool, arguments: args ?? undefined },
      }),
    },
  },
  effects: { tool: toolCall },
  credentials: { form: 'mcp:NAME', of: mcpCredentials },
  programs: (settings) =>
    Object.values(MCP_SERVERS.of(settings)).flatMap(({ cwd, command, args }) =>
      command ? { folder: cwd, words: [command, ...args] } : [],
    ),
} satisfies Service;
