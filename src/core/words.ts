/** 12,345. By hand, since loading Intl's data would add a tenth to the time of a quick command. */
export function formatCount(count: number): string {
  return String(count).replace(/^\d{4,}/, (digits) => digits.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function plural(count: number, noun: string, many = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : many}`;
}

/** Decimal units, as file managers and disk makers count. */
export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = units.findLastIndex((_, index) => index === 0 || bytes >= 999.5 * 1000 ** (index - 1));
  const value = bytes / 1000 ** power;
  return `${Number(value.toFixed(value < 100 ? 1 : 0))} ${units[power]}`;
}

export function joinWords(words: readonly string[], conjunction: 'and' | 'or' = 'and'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

const NAMES_IN_A_LINE = 3;

/** "a, b, c and 4 more" */
export function abridge(names: readonly string[]): string {
  const more = names.length - NAMES_IN_A_LINE;
  return names.slice(0, NAMES_IN_A_LINE).join(', ') + (more > 0 ? ` and ${formatCount(more)} more` : '');
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Outside text as one harmless line: control and direction characters are spelled out, never obeyed. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Cents where there are any, and enough places to show a small call as more than nothing. */
export function formatDollars(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 3 : 2)}`;
}

/** Outside text that stays text in Markdown: no link, image, HTML or emphasis. */
export function markdownText(text: string): string {
  return printable(text).replace(/[\\`*_<>|&]|\](?=[(:[])/g, '\\$&');
}

/** A name as it compares: editors and disks differ in accents, apostrophes and no-break spaces. */
export function plainName(name: string): string {
  return /^[ -~]*$/.test(name)
    ? name
    : name
        .normalize('NFC')
        .replace(/[‘’]/g, "'")
        .replace(/[\u00a0\u202f]/g, ' ');
}

/** "1 needs you" */
export function needsYou(count: number): string {
  return count === 0 ? 'nothing needs you' : `${formatCount(count)} ${count === 1 ? 'needs' : 'need'} you`;
}

/** A name as a glob has to see it: globs stop at line breaks, which file names may hold. */
export function globbable(name: string): string {
  return plainName(name).replace(/[\n\r\u2028\u2029]/g, ' ');
}
