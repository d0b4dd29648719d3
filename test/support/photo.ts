/** The smallest JPEG that says when it was taken. `taken` is written as cameras do: "2024:07:14 18:30:00". */
export function photoTaken(taken: string): Buffer {
  const tiff = [
    '4d4d002a00000008', // Big-endian, with the first directory at 8.
    '0001 8769 0004 00000001 0000001a 00000000', // It points to the EXIF directory at 26.
    '0001 9003 0002 00000014 0000002c 00000000', // That has DateTimeOriginal: 20 characters at 44.
  ].join('');
  const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');
  return Buffer.concat([
    hex('ffd8 ffe1 0048'),
    Buffer.from('Exif\0\0'),
    hex(tiff),
    Buffer.from(`${taken}\0`),
    hex('ffd9'),
  ]);
}
