// `preapproved`: the standing permission for cheap outward steps. Whatever could be read in two ways is not covered.

const REQUEST = /^(POST|PUT|PATCH|DELETE) (?:(https?):\/\/)?([^\s/*?#@]+)(\/[^\s?#]*)?(\?[^\s#*]+)?$/;
const NAMED = /^(command:[^\s*]+|mcp:[^\s/*]+\/(\*|[^\s*]+)|mail:[^\s@*]+@[^\s@*]+)$/;
const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export const MOST_PREAPPROVED = 20;
export const PATTERN_FORMS =
  '"POST host/path/*", command:NAME, mcp:NAME/TOOL or mail:ADDRESS, where * is one whole part of the path';

export function isPattern(written: string): boolean {
  const request = requestOf(written);
  return request ? request.segments.every((each) => each === '*' || !each.includes('*')) : NAMED.test(written);
}

/** `target` is "METHOD URL", or in one of the other forms of a pattern. */
export function covers(pattern: string, target: string): boolean {
  const [wanted, given] = [requestOf(pattern), requestOf(target)];
  if (!wanted || !given) {
    if (wanted || given || !NAMED.test(pattern)) return false;
    if (pattern.startsWith('mail:')) return pattern.toLowerCase() === target.toLowerCase();
    return pattern === target || (/^mcp:.*\/\*$/.test(pattern) && target.startsWith(pattern.slice(0, -1)));
  }
  const { method, url, segments } = given;
  const isSameScheme = url.protocol === wanted.url.protocol || (!wanted.hasScheme && LOOPBACK.includes(url.hostname));
  return (
    method === wanted.method &&
    isSameScheme &&
    url.host === wanted.url.host &&
    url.search === wanted.url.search &&
    segments.length === wanted.segments.length &&
    segments.every((each, index) => (wanted.segments[index] === '*' ? isPlain(each) : each === wanted.segments[index]))
  );
}

/** The pattern to suggest for a target. Numbers in a path are most likely ids. */
export function patternFor(target: string): string {
  const request = requestOf(target);
  if (!request) return target;
  const { method, url, segments } = request;
  const scheme = url.protocol === 'http:' && !LOOPBACK.includes(url.hostname) ? 'http://' : '';
  return `${method} ${scheme}${url.host}/${segments.map((each) => (/^\d+$/.test(each) ? '*' : each)).join('/')}${url.search}`;
}

function requestOf(written: string): { method: string; url: URL; hasScheme: boolean; segments: string[] } | undefined {
  const [, method, scheme, host, path = '/', query = ''] = REQUEST.exec(written) ?? [];
  const address = `${scheme ?? 'https'}://${host}${path}${query}`;
  if (!method || !URL.canParse(address)) return undefined;
  const url = new URL(address);
  return { method, url, hasScheme: scheme !== undefined, segments: url.pathname.split('/').slice(1) };
}

/** Servers differ on what an escaped slash, a semicolon or a row of dots means, so a * stands for none of those. */
function isPlain(segment: string): boolean {
  try {
    return /^(?![. ]*$)[^/\\;%?#\p{Cc}]+$/u.test(decodeURIComponent(segment).normalize('NFKC'));
  } catch {
    return false;
  }
}
