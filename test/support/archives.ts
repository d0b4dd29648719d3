import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import tar from 'tar-stream';
import yazl from 'yazl';

/** Each value is a content, or what else the member's header is to say. */
export function tarOf(members: Record<string, string | Partial<tar.Headers>>): Promise<Buffer> {
  const pack = tar.pack();
  for (const [name, given] of Object.entries(members)) {
    const header = { name, mtime: new Date('2024-03-15') };
    if (typeof given === 'string') pack.entry(header, given);
    else pack.entry({ ...header, ...given });
  }
  pack.finalize();
  return buffer(pack);
}

export function zipOf(members: Record<string, string>): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(members)) zip.addBuffer(Buffer.from(content), name, { compress: false });
  zip.end();
  return buffer(zip.outputStream as Readable);
}

/** The same bytes with one text in place of another, for archives that no library would write. */
export function tampered(archive: Buffer, text: string, replacement: string): Buffer {
  return Buffer.from(archive.toString('latin1').replaceAll(text, replacement), 'latin1');
}
