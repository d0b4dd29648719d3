// Tells public certificates from private keys by content, since both are commonly called *.pem.
import { lstatSync, readFileSync } from 'node:fs';

const LARGEST_BYTES = 1_000_000;
const PUBLIC_BLOCK =
  /-----BEGIN ((?:TRUSTED )?CERTIFICATE|CERTIFICATE REQUEST|X509 CRL|(?:RSA )?PUBLIC KEY)-----[\sA-Za-z0-9+/=]+-----END \1-----/g;
/** What bundles and OpenSSL put between blocks. */
const COMMENT = /^(#|subject=|issuer=).*$/gm;
const PRIVATE_KEY = /^[ \t]*-----BEGIN [A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----\r?$/m;

/** True only if the file holds public blocks and nothing else. */
export function isPublicCertificate(path: string): boolean {
  const text = smallText(path);
  const rest = text.replace(PUBLIC_BLOCK, '');
  return rest !== text && !rest.includes('PRIVATE KEY') && rest.replace(COMMENT, '').trim() === '';
}

export function holdsPrivateKey(path: string): boolean {
  return PRIVATE_KEY.test(smallText(path));
}

/** Empty for anything but a small, readable, regular file. */
function smallText(path: string): string {
  try {
    const stats = lstatSync(path);
    return stats.isFile() && stats.size <= LARGEST_BYTES ? readFileSync(path, 'latin1') : '';
  } catch {
    return '';
  }
}
