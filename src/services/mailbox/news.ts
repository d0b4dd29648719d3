// "New since the last run". Numbers say that cheaply until the server renumbers a folder; marks of the latest messages
// carry it over that.

import type { FetchMessageObject, ImapFlow } from 'imapflow';
import * as z from 'zod';
import { DAY_MS } from '../../core/time.js';
import { arrivalMs, markOf, select, summariesOf, uidsOf } from './client.js';

export const Cursor = z.object({
  uidValidity: z.string(),
  uidNext: z.number(),
  /** Whatever arrived up to then counts as seen. */
  untilMs: z.number(),
  /** The later ones that have been seen, each with its arrival. */
  marks: z.array(z.tuple([z.string(), z.number()])),
});
export type Cursor = z.infer<typeof Cursor>;

const MOST_NEW = 100;
const MOST_MARKS = 1000;

/** The first time, the latest are new. If more have come than it takes, the rest are new next time. */
export async function newsIn(
  client: ImapFlow,
  folder: string,
  last: Cursor | undefined,
): Promise<{ messages: FetchMessageObject[]; left: number; cursor: Cursor } | undefined> {
  const status = await client.status(folder, { uidNext: true, uidValidity: true }).catch(() => undefined);
  if (last && status && String(status.uidValidity) === last.uidValidity && status.uidNext === last.uidNext)
    return { messages: [], left: 0, cursor: last };
  const uidValidity = await select(client, folder);
  if (uidValidity === undefined || !client.mailbox) return undefined;
  const { uidNext, exists } = client.mailbox;

  const uids = exists === 0 ? [] : await candidates(client, exists, last?.uidValidity === uidValidity, last);
  const seen = new Set(last?.marks.map(([mark]) => mark));
  const isRenumbered = last !== undefined && last.uidValidity !== uidValidity;
  const fetched = await summariesOf(client, isRenumbered ? uids : uids.slice(0, MOST_NEW));
  const fresh = fetched.filter((each) => !seen.has(markOf(each)) && !(isRenumbered && arrivalMs(each) <= last.untilMs));
  const messages = fresh.slice(0, MOST_NEW);
  const left = isRenumbered ? fresh.length - messages.length : uids.length - fetched.length;

  const marks = [
    ...(last?.marks ?? []),
    ...messages.map((each): [string, number] => [markOf(each), arrivalMs(each)]),
  ].sort((a, b) => a[1] - b[1]);
  const dropped = marks.splice(0, Math.max(0, marks.length - MOST_MARKS));
  const firstMs = !last && exists > messages.length ? (marks[0]?.[1] ?? 0) - 1 : 0;
  const untilMs = Math.max(last?.untilMs ?? firstMs, dropped.at(-1)?.[1] ?? 0);
  const next =
    left > 0 ? ((isRenumbered ? messages : fetched).at(-1)?.uid ?? 0) + 1 : Math.max(uidNext, (uids.at(-1) ?? 0) + 1);
  // A renumbered folder keeps its old cursor until all of it has been compared.
  const place = isRenumbered && left > 0 ? last : { uidValidity, uidNext: next };
  return { messages, left, cursor: { uidValidity: place.uidValidity, uidNext: place.uidNext, untilMs, marks } };
}

async function candidates(
  client: ImapFlow,
  exists: number,
  isSameNumbering: boolean,
  last: Cursor | undefined,
): Promise<number[]> {
  if (!last) return uidsOf(client, { seq: `${Math.max(1, exists - MOST_NEW + 1)}:*` });
  // A range such as 99:* always holds the last message, whatever its number.
  if (isSameNumbering) return (await uidsOf(client, { uid: `${last.uidNext}:*` })).filter((uid) => uid >= last.uidNext);
  return uidsOf(client, last.untilMs > 0 ? { since: new Date(last.untilMs - DAY_MS) } : { all: true });
}
