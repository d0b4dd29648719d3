import { commands } from './command/service.js';
import { github } from './github/service.js';
import { smtp } from './mail/service.js';
import { mailboxes } from './mailbox/service.js';
import { mcp } from './mcp/service.js';
import type { Service } from './service.js';
import { web } from './web/service.js';

const LISTED = [smtp, mailboxes, github, web, commands, mcp] as const;

/** For the types of their effects. */
export type Listed = (typeof LISTED)[number];

export const SERVICES: readonly Service[] = LISTED;
