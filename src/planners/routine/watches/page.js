// Tells when the words of a page, or of one part of it, change.
/** @import { Demur } from '../routine.js' */

const MOST_LINES = 30;
const LONGEST_LINE = 300;

/** @param {Demur} demur @param {{ url: string, part?: string }} watch */
export default async function (demur, { url, part }) {
  const [before, now] = [demur.memory.text, await demur.page(url, part)];
  demur.memory.text = now;
  if (before === undefined || before === now) return;

  const [old, fresh] = [before.split('\n'), now.split('\n')];
  const [gone, added] = [without(old, fresh), without(fresh, old)];
  const lines = [];
  while (gone.length + added.length > 0) {
    const [was, is] = [gone.shift(), added.shift()];
    if (was) lines.push(`Was: ${shown(was, is)}`);
    if (is) lines.push(`Now: ${shown(is, was)}`);
  }
  const more = lines.length > MOST_LINES ? [`and ${lines.length - MOST_LINES} more lines`] : [];
  const how = lines.length > 0 ? '' : ' Its lines are in another order.';
  demur.report(
    [`${part ? `"${part}" on ` : ''}${url} has changed.${how}`, ...lines.slice(0, MOST_LINES), ...more].join('\n'),
  );
}

/** @typedef {{ text: string, above: string }} Line */

/** The lines that `others` lacks, each with the one above it. @param {string[]} lines @param {string[]} others @returns {Line[]} */
function without(lines, others) {
  const counts = new Map();
  for (const text of others) counts.set(text, (counts.get(text) ?? 0) + 1);
  return lines.flatMap((text, index) => {
    counts.set(text, (counts.get(text) ?? 0) - 1);
    return counts.get(text) < 0 ? { text, above: lines[index - 1] ?? '' } : [];
  });
}

/** A short line, such as a price, gets its label. A long one is cut round the difference. @param {Line} line @param {Line} [twin] */
function shown({ text, above }, twin) {
  if (text.length < 20 && above && above.length < 60) return `${text} (under "${above}")`;
  let same = 0;
  while (same < text.length && text[same] === twin?.text[same]) same++;
  const start = text.length > LONGEST_LINE ? Math.max(0, same - LONGEST_LINE / 3) : 0;
  return `${start > 0 ? '...' : ''}${text.slice(start, start + LONGEST_LINE)}${start + LONGEST_LINE < text.length ? '...' : ''}`;
}
