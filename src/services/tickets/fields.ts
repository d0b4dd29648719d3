// What the trackers' settings and answers have in common.
import * as z from 'zod';
import { Duration, OneOrMany, Text, WebAddress } from '../../home/fields.js';
import type { TicketAuthor } from '../tracker.js';

export const Token = Text.regex(/^[!-~]*$/, 'needs a token, with no spaces');
export const ApiAddress = WebAddress.transform((address) => address.replace(/\/+$/, ''));
export const Poll = Duration.default(5 * 60_000);

/** Never display names, since anyone can take another's. */
export const Accounts = OneOrMany.refine(
  (accounts) => accounts.every((account) => /^([^\s@]+@[^\s@]+|[\w:-]{20,})$/.test(account)),
  'needs mail addresses or account ids, not names',
)
  .transform((accounts) => accounts.map((account) => account.toLowerCase()))
  .default([]);

export const TimeMs = z.string().transform(Date.parse).pipe(z.number());

/** The name loses its punctuation, so that one such as "X (the person):" can't pass for demur's own label. */
export function authorOf(
  displayName: string | undefined,
  identities: readonly (string | null | undefined)[],
  listed: readonly string[],
): TicketAuthor {
  return {
    name: (displayName ?? '').replace(/[^\p{L}\p{M}\p{N}.'-]+/gu, ' ').trim(),
    isListed: identities.some((identity) => identity && listed.includes(identity.toLowerCase())),
  };
}

/** SHOP-12, from jira:SHOP-12 or linear:SHOP-12. */
export function keyOfTicket(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}
