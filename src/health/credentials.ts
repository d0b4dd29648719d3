import { anthropic } from '../planners/claude/credential.js';
import type { Credential } from '../services/credential.js';
import { github } from '../services/github/probe.js';
import { smtp } from '../services/mail/probe.js';
import { mcpCredentials } from '../services/mcp/probe.js';
import { webCredentials } from '../services/web/probe.js';
import type { Settings } from '../settings/schema.js';

export function credentialsOf(settings: Settings): Credential[] {
  return [anthropic, smtp, github, ...webCredentials(settings), ...mcpCredentials(settings)];
}
