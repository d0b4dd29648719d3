// A grant that the settings can't serve blocks its task before anything is paid for.
import { grantsOf, hostOf } from '../core/grants.js';
import { Blocked } from '../core/refusal.js';
import type { Task } from '../core/task.js';
import type { Settings } from '../settings/schema.js';

export function requireConnectors(task: Task, { smtp, commands, mcpServers, github }: Settings): void {
  const missing = (what: string, example: string): never => {
    throw new Blocked(
      `${what}, and demur.yaml does not set that up.`,
      `Add ${example} there. The task then runs by itself.`,
    );
  };
  if (task.allow.includes('mail') && !smtp) missing('It is allowed mail', 'smtp: { url: ..., from: ... }');
  if (task.ticket && !github) missing('It needs GitHub', 'github: { token: ... }');
  for (const name of grantsOf(task, 'command').filter((each) => !Object.hasOwn(commands, each)))
    missing(`It is allowed the command "${name}"`, `commands: { ${name}: { run: [...] } }`);
  for (const name of grantsOf(task, 'mcp').filter((each) => !Object.hasOwn(mcpServers, each)))
    missing(`It is allowed the MCP server "${name}"`, `mcpServers: { ${name}: { command: ... } }`);
  for (const written of grantsOf(task, 'web').filter((each) => !hostOf(each.replace(/^\*\./, ''))))
    throw new Blocked(
      `"web:${written}" does not name a host.`,
      'Write it as web:example.com or web:*.example.com, with no path.',
    );
  if (task.ticket && task.in.length + task.read.length === 0)
    throw new Blocked(
      'A ticket needs a folder of its own.',
      'Add "in" with its repository, such as "in: ~/code/shop".',
    );
}
