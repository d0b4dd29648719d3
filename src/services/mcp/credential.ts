import { shortHashOf } from '../../core/hash.js';
import type { Settings } from '../../settings/general.js';
import { type Credential, findingOf } from '../credential.js';
import { MCP_SERVERS } from './setting.js';

export function mcpCredentials(settings: Settings): Credential[] {
  return Object.entries(MCP_SERVERS.of(settings)).map(([name, server]) => ({
    name: `mcp:${name}`,
    hash: () => shortHashOf(server),
    async probe(context) {
      try {
        const { tools, close } = await (await import('./client.js')).openSession(context, name);
        await close();
        const names = tools.map((tool) => tool.name);
        const unknown = server.read_only.filter((tool) => !names.includes(tool));
        const marked = tools
          .filter(({ name: tool, annotations }) => annotations?.readOnlyHint && /^[\w.-]+$/.test(tool))
          .map((tool) => tool.name);
        const all = [...new Set([...server.read_only.filter((tool) => names.includes(tool)), ...marked])];
        const advice = [
          unknown.length > 0 && `It has no tool called ${unknown.join(' or ')}.`,
          marked.some((tool) => !server.read_only.includes(tool)) &&
            `It marks tools as read-only that you have not listed. If you trust that, put this under mcpServers.${name}: read_only: [${all.join(', ')}]`,
        ];
        return { state: 'ok', fix: advice.filter(Boolean).join(' ') || undefined };
      } catch (error) {
        return findingOf(error, `The MCP server "${name}"`, `mcpServers.${name}`, context);
      }
    },
  }));
}
