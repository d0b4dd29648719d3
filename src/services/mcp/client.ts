// One session with an MCP server. Whatever the server does, each call ends within limits.connector.

import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ErrorCode,
  ListToolsResultSchema,
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { errorWords } from '../../core/refusal.js';
import { VERSION } from '../../home/package.js';
import { expandTilde, type Home } from '../../home/paths.js';
import type { ServiceContext } from '../context.js';
import { boundedFetch, gist, NotDone, networkError, requirePrivate, withinTime } from '../network.js';
import { processTransport } from './process.js';
import { MCP_SERVERS, type McpServer } from './setting.js';

export interface McpSession {
  tools: Tool[];
  /** Rejects if the server broke down. An error that it answered with is a result. */
  call(tool: string, args: Record<string, unknown>): Promise<{ text: string; isError: boolean; isRefused?: true }>;
  close(): Promise<void>;
}

const LARGEST_ANSWER_BYTES = 10_000_000;
const MOST_PAGES = 20;

/** Throws NotDone. */
export async function openSession({ home, settings }: ServiceContext, name: string): Promise<McpSession> {
  const server = MCP_SERVERS.of(settings)[name];
  if (!server) throw new NotDone(`demur.yaml has no MCP server "${name}"`);
  const { connectorMs } = settings.limits;
  let onBroken: (error: Error) => void = () => {};
  const broken = new Promise<never>((_resolve, reject) => {
    onBroken = reject;
  });
  broken.catch(() => {});
  const bounded = <T>(work: Promise<T>): Promise<T> => withinTime(connectorMs, Promise.race([broken, work]));
  // The SDK's own limit must not come first, since it would read like an error that the server answered with.
  const patience = { timeout: 2 * connectorMs };
  const client = new Client({ name: 'demur', version: VERSION });
  const transport = transportTo(home, server, (error) => onBroken(error));
  const close = async (): Promise<void> => {
    if (transport instanceof StreamableHTTPClientTransport)
      await withinTime(1000, transport.terminateSession()).catch(() => {});
    await transport.close();
  };
  const list = async (cursor?: string, page = 1): Promise<Tool[]> => {
    const { tools, nextCursor } = await client.request(
      { method: 'tools/list', params: { cursor } },
      ListToolsResultSchema,
      patience,
    );
    return nextCursor && page < MOST_PAGES ? [...tools, ...(await list(nextCursor, page + 1))] : tools;
  };
  const call: McpSession['call'] = async (tool, args) => {
    try {
      const request = { method: 'tools/call', params: { name: tool, arguments: args } } as const;
      const {
        content,
        structuredContent,
        isError = false,
      } = await bounded(client.request(request, CallToolResultSchema, patience));
      const parts = content.map((part) => {
        if (part.type === 'resource' && 'text' in part.resource) return part.resource.text;
        return part.type === 'text' ? part.text : `(${part.type}, not shown)`;
      });
      return { text: parts.join('\n') || JSON.stringify(structuredContent ?? {}), isError };
    } catch (error) {
      const refusals: number[] = [ErrorCode.InvalidParams, ErrorCode.MethodNotFound];
      if (error instanceof McpError && refusals.includes(error.code))
        return { text: error.message, isError: true, isRefused: true };
      throw troubleOf(error, connectorMs);
    }
  };
  try {
    return { tools: await bounded(client.connect(transport, patience).then(() => list())), call, close };
  } catch (error) {
    await close();
    const trouble = troubleOf(error, connectorMs);
    throw trouble instanceof NotDone ? trouble : new NotDone(trouble.message);
  }
}

/** Why the arguments don't fit the tool, if they don't. Its patterns are left out: one could run for ever. */
export function misfit({ inputSchema }: Tool, args: Record<string, unknown>): string | undefined {
  const isLeftOut = (key: string, value: unknown): boolean =>
    key === 'patternProperties' || (typeof value === 'string' && ['pattern', 'format', '$schema'].includes(key));
  try {
    const schema = JSON.parse(JSON.stringify(inputSchema, (key, value) => (isLeftOut(key, value) ? undefined : value)));
    return new AjvJsonSchemaValidator().getValidator(schema)(args).errorMessage;
  } catch {
    return undefined;
  }
}

function transportTo(home: Home, server: McpServer, onBroken: (error: Error) => void): Transport {
  const { url, headers, command = '', args, env, cwd = '.' } = server;
  if (url === undefined) {
    const launch = { argv: [command, ...args].map(expandTilde), cwd: resolve(home.dir, expandTilde(cwd)), env };
    return processTransport({ ...launch, mostBytes: LARGEST_ANSWER_BYTES, onBroken });
  }
  if (Object.keys(headers).length > 0) requirePrivate(new URL(url));
  return new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers },
    fetch: boundedFetch(LARGEST_ANSWER_BYTES, onBroken),
  });
}

function troubleOf(error: unknown, timeoutMs: number): Error {
  const status = error instanceof StreamableHTTPError ? (error.code ?? 0) : 0;
  if (status >= 400)
    return status < 500 ? new NotDone(`it answered ${status}`, status) : new Error(`it answered ${status}`);
  return error instanceof TypeError || error instanceof NotDone
    ? networkError(error, timeoutMs)
    : new Error(gist(errorWords(error)));
}
