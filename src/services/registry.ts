import { commands } from './command/service.js';
import { github } from './github/service.js';
import { jira } from './jira/service.js';
import { linear } from './linear/service.js';
import { smtp } from './mail/service.js';
import { mcp } from './mcp/service.js';
import type { Service } from './service.js';
import { web } from './web/service.js';

const LISTED = [smtp, github, jira, linear, web, commands, mcp] as const;

/** For the types of their effects. */
export type Listed = (typeof LISTED)[number];

export const SERVICES: readonly Service[] = LISTED;
