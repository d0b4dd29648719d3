// Tells when the words of a page, or of one part of it, change.
/** @import { Demur } from '../routine.js' */

const MOST_LINES = 30;
const LONGEST_LINE = 300;
const FARTHEST = 200;

/** @param {Demur} demur @param {{ url: string, part?: string }} watch */
export default async function (demur, { url, part }) {
  const [before, now] = [demur.memory.text, await demur.page(url, part)];
  demur.memory.text = now;
  if (before === undefined || before === now) return;

  const lines = [];
  for (const { gone, added } of differences(before.split('\n'), now.split('\n'))) {
    while (gone.length + added.length > 0) {
      const [was, is] = [gone.shift(), added.shift()];
      if (was) lines.push(`Was: ${shown(was, is)}`);
      if (is) lines.push(`Now: ${shown(is, was)}`);
    }
  }
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more lines`] : [];
  demur.report(
    [`${part ? `"${part}" on ` : ''}${url} has changed.`, ...lines.slice(0, MOST_LINES), ...more].join('\n'),
  );
}

/** @typedef {{ text: string, above: string }} Line */

/** Each stretch that differs. It ends at the nearest place where the two agree again.
 * @param {string[]} old @param {string[]} fresh @returns {{ gone: Line[], added: Line[] }[]} */
function differences(old, fresh) {
  const take = (lines, from, count) =>
    lines.slice(from, from + count).map((text, index) => ({ text, above: lines[from + index - 1] ?? '' }));
  const found = [];
  for (let [a, b] = [0, 0]; a < old.length || b < fresh.length; ) {
    const [skipOld, skipFresh] = nearestMatch(old, fresh, a, b);
    if (skipOld + skipFresh > 0) found.push({ gone: take(old, a, skipOld), added: take(fresh, b, skipFresh) });
    [a, b] = [a + skipOld + 1, b + skipFresh + 1];
  }
  return found;
}

/** @param {string[]} old @param {string[]} fresh @param {number} a @param {number} b @returns {[number, number]} */
function nearestMatch(old, fresh, a, b) {
  for (let far = 0; far < FARTHEST; far++) {
    // A line that was replaced comes before one that was put in or taken out.
    const ways = [
      [far, far],
      ...Array.from({ length: far }, (_, near) => [
        [far, near],
        [near, far],
      ]).flat(),
    ];
    const match = ways.find(([x, y]) => a + x < old.length && old[a + x] === fresh[b + y]);
    if (match) return match;
  }
  return [old.length - a, fresh.length - b];
}

/** A short line, such as a price, gets its label. A long one is cut round the difference. @param {Line} line @param {Line} [twin] */
function shown({ text, above }, twin) {
  if (text.length < 20 && above && above.length < 60) return `${text} (under "${above}")`;
  let same = 0;
  while (same < text.length && text[same] === twin?.text[same]) same++;
  const start = text.length > LONGEST_LINE ? Math.max(0, same - LONGEST_LINE / 3) : 0;
  return `${start > 0 ? '...' : ''}${text.slice(start, start + LONGEST_LINE)}${start + LONGEST_LINE < text.length ? '...' : ''}`;
}
