// A photo as a model should get it: upright, and no larger than a model makes use of.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { Denied } from '../sandbox/view.js';
import { apart } from './parse-apart.js';
import type { Media } from './tool.js';

/** About 1,600 tokens. */
const MOST_SENT_PIXELS = 1_150_000;
const LONGEST_SENT_EDGE = 1568;
const LARGEST_UNCHANGED_BYTES = 500_000;
/** Decoding takes some 20 bytes of memory for each. */
const MOST_PIXELS = 65_000_000;

/** What sets each EXIF orientation upright: a clockwise turn, and then perhaps a mirroring. */
const UPRIGHT: Record<number, { degrees: number; mirror: boolean }> = {
  2: { degrees: 0, mirror: true },
  3: { degrees: 180, mirror: false },
  4: { degrees: 180, mirror: true },
  5: { degrees: 90, mirror: true },
  6: { degrees: 90, mirror: false },
  7: { degrees: 270, mirror: true },
  8: { degrees: 270, mirror: false },
};

/** JPEG has no transparency, so what is transparent is laid on white first. */
const SCALE = `async (photon, { content, width, height, degrees, mirror }) => {
  const decoded = photon.PhotonImage.new_from_byteslice(content);
  const pixels = photon.resize(decoded, width, height, photon.SamplingFilter.Triangle).get_raw_pixels();
  for (let at = 0; at < pixels.length; at += 4) {
    const opacity = pixels[at + 3] / 255;
    for (let colour = at; colour < at + 3; colour++) pixels[colour] = 255 - (255 - pixels[colour]) * opacity;
    pixels[at + 3] = 255;
  }
  const flat = new photon.PhotonImage(pixels, width, height);
  const upright = degrees ? photon.rotate(flat, degrees) : flat;
  if (mirror) photon.fliph(upright);
  return Buffer.from(upright.get_bytes_jpeg(85)).toString('base64');
}`;

/** Throws Denied. Even a small image is decoded, since one damaged image gets the whole request refused. */
export async function imageForModel(file: string, type: Media['type']): Promise<Media> {
  const damaged = new Denied('That image is damaged.');
  const { imageSizeFromFile } = await import('image-size/fromFile');
  const { width, height, orientation } = await imageSizeFromFile(file).catch(() => Promise.reject(damaged));
  if (width * height > MOST_PIXELS)
    throw new Denied(`That image has over ${MOST_PIXELS / 1e6} megapixels, which is too many to read.`);

  const content = await readFile(file);
  const turn = UPRIGHT[orientation ?? 1];
  const scale = Math.min(1, LONGEST_SENT_EDGE / Math.max(width, height), Math.sqrt(MOST_SENT_PIXELS / width / height));
  const scaled = (edge: number): number => Math.max(1, Math.floor(edge * scale));
  const input = { content, width: scaled(width), height: scaled(height), ...turn };
  const { data: base64 } = z.string().safeParse(await apart('@silvia-odwyer/photon-node', SCALE, input));
  if (!base64) throw damaged;
  const isFit = scale === 1 && !turn && content.length <= LARGEST_UNCHANGED_BYTES;
  return isFit ? { type, base64: content.toString('base64') } : { type: 'image/jpeg', base64 };
}
