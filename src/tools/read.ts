import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import * as z from 'zod';
import { formatBytes } from '../core/words.js';
import { hashOf } from '../effects/fingerprint.js';
import type { Redact } from '../fence/redact.js';
import { decodeText } from '../home/text-file.js';
import { Absent, Denied, type View } from '../sandbox/view.js';
import { imageForModel } from './image.js';
import { textOfPdf } from './parse-apart.js';
import { type Attachment, partOf, type Shown, type Tool, type ToolRequest, tool, WINDOW } from './tool.js';

/** Read on either side of a window, so that a secret which the edge would cut in two is still seen whole. */
const MARGIN = 8000;
const LARGEST_IMAGE_BYTES = 50_000_000;
const LARGEST_PDF_BYTES = 20_000_000;
const LARGEST_SCAN_BYTES = 3_000_000;
const LARGEST_WHOLE_BYTES = 20_000_000;
const MOST_PAGES = 100;
const MOST_SCANNED_PAGES = 5;

const UTF_16 = /^(ÿþ|þÿ)/;
const HEIC = /^....ftyp(hei[cx]|mif1)/s;
const IMAGES = [
  ['image/png', /^.PNG/s],
  ['image/jpeg', /^ÿØÿ/],
  ['image/gif', /^GIF8[79]a/],
  ['image/webp', /^RIFF....WEBP/s],
] as const;

/** `wholeReads` collects the files that the model has seen every byte of. */
export function readTool(view: View, { context, ledger }: ToolRequest, wholeReads = new Set<string>()): Tool {
  return tool({
    name: 'read',
    description: 'Reads a text file, PDF or image. A long one comes in parts: pass the offset that the result names.',
    input: z.object({
      path: z.string(),
      offset: z.int().min(0).optional(),
      encoding: z.enum(['windows-1252']).optional(),
    }),
    async run({ path: written, offset = 0, encoding }) {
      const path = view.resolve(written);
      const node = view.node(path);
      const source = `read ${view.name(path)}`;
      if (node?.type !== 'file') throw new Absent(`${written} ${node ? 'is not a file' : 'does not exist'}.`, source);
      view.meet(path);
      const bytes = statSync(node.file).size;
      const head = readBytes(node.file, 0, 1024);
      const image = IMAGES.find(([, signature]) => signature.test(head.toString('latin1')))?.[0];

      let shown: Shown;
      if (image && bytes <= LARGEST_IMAGE_BYTES) {
        const attachment: Attachment = { kind: 'image', pages: 1, load: () => imageForModel(node.file, image) };
        shown = { text: '(an image: what you see in it cannot be quoted)', attachment, ...opaque(node.file) };
      } else if (head.toString('latin1').startsWith('%PDF-') && bytes <= LARGEST_PDF_BYTES) {
        shown = await readPdf(node.file, offset, context.redact);
      } else if (encoding || UTF_16.test(head.toString('latin1'))) {
        shown = partOf(wholeText(node.file, context.redact, encoding), offset);
      } else if (HEIC.test(head.toString('latin1'))) {
        throw new Denied(`${written} is a HEIC photo, which can't be read. The person can export it as JPEG.`);
      } else if (image || head.includes(0)) {
        throw new Denied(
          `${written} (${formatBytes(bytes)}) is not UTF-8 text, or a PDF or image small enough to read.`,
        );
      } else {
        const { text, isWhole } = readText(node.file, offset, bytes, context.redact);
        if (isWhole) wholeReads.add(path);
        const all = (): string => wholeText(node.file, context.redact);
        const whole = (): string => {
          if (isUtf8(readFileSync(node.file))) return all();
          throw new Denied(
            `${written} is not saved as UTF-8. Read it with the encoding windows-1252, and use that result.`,
          );
        };
        shown =
          bytes > LARGEST_WHOLE_BYTES ? { text, whole: all, fact: opaque(node.file).fact } : { text, whole, fact: all };
      }
      ledger.sent(view.staged.get(path)?.origin ?? path);
      view.consulted.add(path);
      if (!view.isOwnWork(path)) return { ...shown, source };
      const original = context.redact(view.textBefore(path));
      return { ...shown, source: `${source} as staged`, echoes: shown.text, original };
    },
  });
}

function wholeText(file: string, redact: Redact, encoding?: string): string {
  if (statSync(file).size > LARGEST_WHOLE_BYTES)
    throw new Denied(`That file is over ${formatBytes(LARGEST_WHOLE_BYTES)}, which is too large to take whole.`);
  return redact(decodeText(readFileSync(file), encoding));
}

/** For a file that has no text to take or compare. */
function opaque(file: string): Pick<Shown, 'whole' | 'fact'> {
  return {
    whole() {
      throw new Denied('That file has no text.');
    },
    fact: async () => `content with the hash ${await hashOf(file)}`,
  };
}

function readText(file: string, offset: number, bytes: number, redact: Redact): { text: string; isWhole: boolean } {
  const start = Math.max(0, offset - MARGIN);
  const around = readBytes(file, start, offset - start + WINDOW + MARGIN);
  const raw = around.subarray(offset - start, offset - start + WINDOW).toString();
  const masked = redact(raw);
  const maskedAround = redact(around.toString());
  // A window that is not found in its masked surroundings has a part of a secret at its edge.
  const text = maskedAround.includes(masked.replace(/^\ufffd+|\ufffd+$/g, '')) ? masked : maskedAround;
  const end = offset + WINDOW;
  const foot = end < bytes ? `\n[cut: bytes ${offset} to ${end} of ${bytes}. Read on with offset ${end}.]` : '';
  return {
    text: (text || '(empty)') + foot,
    isWhole: offset === 0 && end >= bytes && text === raw && !raw.includes('\ufffd'),
  };
}

/** As text where it has any, since text can be masked, and quoted as evidence. A short scan goes as it is. */
async function readPdf(file: string, offset: number, redact: Redact): Promise<Shown> {
  const content = readFileSync(file);
  const pdf = await textOfPdf(content, MOST_PAGES);
  if (!pdf) throw new Denied('That PDF is damaged or locked.');
  const { pages, pageCount } = pdf;
  const text = redact(pages.join('\n\n').trim());
  if (text === '') {
    if (content.length > LARGEST_SCAN_BYTES || pageCount > MOST_SCANNED_PAGES)
      throw new Denied('That PDF is a scan, and too long to send.');
    const attachment: Attachment = {
      kind: 'scan',
      pages: pageCount,
      load: async () => ({ type: 'application/pdf', base64: content.toString('base64') }),
    };
    return { text: '(a scan: what you see in it cannot be quoted)', attachment, ...opaque(file) };
  }
  const beyond = pageCount > MOST_PAGES ? `\n[cut: only the first ${MOST_PAGES} pages can be read]` : '';
  return partOf(text + beyond, offset);
}

function readBytes(file: string, position: number, length: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}
