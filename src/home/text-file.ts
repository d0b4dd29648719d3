/** The text of a file as editors save it: UTF-8 or UTF-16, with or without a byte-order mark, any line ends. */
export function decodeText(bytes: Buffer, encoding: string = encodingOf(bytes)): string {
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

/** More text for the end of a file, in the encoding and line ends that the file already has. */
export function encodeLike(existing: Buffer, text: string): Buffer {
  const encoding = encodingOf(existing);
  const usesCrlf = new TextDecoder(encoding).decode(existing).includes('\r\n');
  const bytes = Buffer.from(usesCrlf ? text.replaceAll('\n', '\r\n') : text, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

function encodingOf([first, second]: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}
