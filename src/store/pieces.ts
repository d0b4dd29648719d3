// A long list as compressed pieces, so that it is never in memory as one JSON text, and can be read a piece at a time.
import { deflateSync, inflateSync } from 'node:zlib';
import type * as z from 'zod';

export const PIECE_ITEMS = 1000;

export function pack(items: readonly unknown[]): string {
  return deflateSync(JSON.stringify(items), { level: 1 }).toString('base64');
}

/** Its JSON. Throws if the piece is damaged. */
export function textOfPiece(piece: string): string {
  return inflateSync(Buffer.from(piece, 'base64')).toString();
}

export function unpack<T>(item: z.ZodType<T>, piece: string): T[] {
  return item.array().parse(JSON.parse(textOfPiece(piece)));
}

/** The text of `JSON.stringify(items)`, in parts. */
export function* jsonInPieces(items: readonly unknown[]): Generator<string> {
  let separator = '';
  yield '[';
  for (const piece of inPieces(items)) {
    yield separator + JSON.stringify(piece).slice(1, -1);
    separator = ',';
  }
  yield ']';
}

export function* inPieces<T>(items: readonly T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += PIECE_ITEMS) yield items.slice(start, start + PIECE_ITEMS);
}
