// Three tools stand for all of a server's, so that its descriptions reach the model as material and not as definitions.

import * as z from 'zod';
import { grantsOf } from '../../core/grants.js';
import { errorWords } from '../../core/refusal.js';
import { Denied } from '../../sandbox/view.js';
import { couldNotRead, type Outside, refuseMask } from '../../tools/outside.js';
import { Offset, partOf, type Tool, tool } from '../../tools/tool.js';
import { withBaseline } from '../expectation.js';
import { gist } from '../network.js';
import type { ServiceTools } from '../service.js';
import { type McpSession, misfit, openSession } from './client.js';
import { Arguments, Expect, identityOf, toolCall } from './effect.js';
import { MCP_SERVERS } from './setting.js';

const Call = z.object({ server: z.string(), tool: z.string(), arguments: Arguments.default({}) });
type Call = z.infer<typeof Call>;

/** Runs `work` in the server's one session. A server that hangs, dies or floods ends the task. */
type WithServer = <T>(name: string, work: (session: McpSession) => T | Promise<T>) => Promise<T>;

export function mcpTools(outside: Outside): ServiceTools {
  const { mandate, context } = outside.request;
  const servers = grantsOf(outside.request.task, 'mcp');
  const canRead = servers.some((name) => MCP_SERVERS.of(context.settings)[name]?.read_only.length);
  const sessions = new Map<string, Promise<McpSession>>();
  const withServer: WithServer = async (name, work) => {
    if (!mandate.allows(`mcp:${name}`)) throw new Denied(`The task is not allowed mcp:${name}.`);
    const session = sessions.get(name) ?? openSession(context, name);
    sessions.set(name, session);
    try {
      return await work(await session);
    } catch (error) {
      if (error instanceof Denied) throw error;
      throw couldNotRead(context.redact(`The MCP server "${name}" could not be read: ${errorWords(error)}`));
    }
  };
  return {
    reading: readingTools(outside, withServer).filter(({ name }) => name !== 'mcp_read' || canRead),
    opening: () => servers.map((server) => ({ tool: 'mcp_tools', input: { server } })),
    staging: () => [stagingTool(outside, withServer)],
    async close() {
      await Promise.allSettled([...sessions.values()].map(async (session) => (await session).close()));
    },
  };
}

function readingTools(outside: Outside, withServer: WithServer): Tool[] {
  const { redact } = outside.request.context;
  return [
    tool({
      name: 'mcp_tools',
      description: "Lists an allowed MCP server's tools, with their inputs.",
      input: z.object({ server: z.string(), offset: Offset }),
      run: ({ server, offset }) =>
        withServer(server, ({ tools }) => {
          const lines = tools.map(({ name, description = '', inputSchema: { properties, required } }) => {
            const how = isReadOnly(outside, server, name) ? 'read-only' : "needs a yes; you won't see its result";
            return `${name} (${how}): ${description}\n  ${JSON.stringify({ properties, required })}`;
          });
          return { ...partOf(redact(lines.join('\n')), offset), source: `the tools of ${server}` };
        }),
    }),
    tool({
      name: 'mcp_read',
      description: 'Calls a tool that is listed as read-only, now.',
      input: Call.extend({ offset: Offset }),
      run: (call) =>
        withServer(call.server, async (session) => {
          const source = `${call.tool} ${JSON.stringify(call.arguments).slice(0, 300)} on ${call.server}`;
          requireFitting(session, call);
          if (!isReadOnly(outside, call.server, call.tool))
            throw new Denied(
              `The person has not listed ${call.tool} under read_only, so it can only be staged. If you needed it to read, say so.`,
            );
          const { text, isError } = await session.call(call.tool, call.arguments);
          const target = `${call.server}/${call.tool}`;
          if (isError) throw outside.noteUnread(source, gist(redact(text)), { rejectedBy: target });
          outside.noteRead(source, call.server, target);
          return { ...partOf(redact(text), call.offset), source, echoes: JSON.stringify(call.arguments) };
        }),
    }),
  ];
}

function stagingTool(outside: Outside, withServer: WithServer): Tool {
  return tool({
    name: 'mcp_stage',
    description:
      "Stages a call of any other tool; you won't see its result. Give `expect` wherever that can be read back.",
    input: Call.extend({ expect: Expect.optional() }),
    run: (call) =>
      withServer(call.server, async (session) => {
        const { server, expect } = call;
        requireFitting(session, call);
        if (expect) requireFitting(session, { server, ...expect });
        if (expect && !isReadOnly(outside, server, expect.tool))
          throw new Denied(`${expect.tool} is not read-only, so it can't read anything back.`);
        const { at, setting } = identityOf(outside.request.context, server);
        const given = JSON.stringify(call.arguments, null, 2);
        const effect = {
          kind: 'tool',
          path: `mcp:${server}/${call.tool}`,
          server,
          at,
          setting,
          tool: call.tool,
          arguments: given,
          expect,
        } as const;
        const { context, mandate } = outside.request;
        return outside.stage(toolCall, await withBaseline(toolCall, effect, { ...context, allows: mandate.allows }));
      }),
  });
}

/** Only the person's list counts. What a server says of its own tools is advice for `doctor` to pass on. */
function isReadOnly({ request }: Outside, server: string, name: string): boolean {
  return MCP_SERVERS.of(request.context.settings)[server]?.read_only.includes(name) ?? false;
}

function requireFitting({ tools }: McpSession, call: Call): void {
  const found = tools.find(({ name }) => name === call.tool);
  if (!found) throw new Denied(`${call.server} has no tool called ${call.tool}.`);
  refuseMask(call.arguments);
  const fault = misfit(found, call.arguments);
  if (fault) throw new Denied(`The arguments don't fit ${call.tool}: ${fault}`);
}
