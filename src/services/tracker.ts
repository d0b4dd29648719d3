import { markdownText } from '../core/words.js';
import type { Settings } from '../settings/general.js';
import type { ServiceContext } from './context.js';

/** Where a task's `ticket` lives. Its questions are posted there, and replies are taken from there. */
export interface Tracker {
  /** Such as owner/repo#212. */
  example: string;
  /** The ticket's name, if this is one of its tickets or the address of one. */
  nameOf(written: string): string | undefined;
  /** How often the daemon looks for replies. */
  pollMs(settings: Settings): number;
  open(context: ServiceContext, ticket: string): Promise<TicketThread>;
}

export interface TicketThread {
  /** Those whose replies count as answers, in small letters. */
  trusted: string[];
  /** Oldest first. */
  comments(): Promise<TicketComment[]>;
  post(markdown: string): Promise<TicketComment>;
}

export interface TicketComment {
  id: number;
  user: string;
  body: string;
}

/** A model's words for a ticket: no markup, no link that loads or is followed by itself, and nobody mentioned. */
export function inertText(text: string): string {
  return markdownText(text.replace(/\s+/g, ' ')).replace(/@|#(?=\d)|:(?=\/\/)/g, '$&\u200b');
}

export const QUESTION_MARK = '<!-- demur question ';

/** demur posts under the token's login, which is often a listed one. A reply that quotes it has the mark after a ">". */
export function isOwnComment(body: string): boolean {
  return body.split('\n').some((line) => line.startsWith(QUESTION_MARK));
}
