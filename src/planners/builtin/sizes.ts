import { describeBytes } from '../../recipes/describe.js';
import { type Draft, isAbout, narrow } from './draft.js';
import { type Phrase, phrase } from './pattern.js';
import { bytesOf } from './quantities.js';
import { selecting } from './vague.js';

type Bound = 'largerThan' | 'smallerThan';

/** "1m" may be a minute or a month, and a video or picture in "4K" is a sharp one. */
function isSurelySize(draft: Draft, size: string): boolean {
  return (
    !/\d ?m$/.test(size) && !(/^[2468]k\+?$/i.test(size) && isAbout(draft, 'videos', 'images', 'photos', 'screenshots'))
  );
}

/** "5MB+" has a bound of its own. */
const isPlainSize = (draft: Draft, size: string): boolean => !size.endsWith('+') && isSurelySize(draft, size);

const sized = (words: string, bound: Bound, inclusive: boolean): Phrase<Draft> =>
  phrase(
    `[with|of|(whose|with [a]|of) size [is|of]] ${words} [in size]`,
    (draft, size) => isPlainSize(draft, size) && setSize(draft, bound, bytesOf(size), inclusive),
  );

export const SIZE_CLAUSES: Phrase<Draft>[] = [
  sized('((larger|bigger|greater|more) (than|then)|over|above|exceeding|›) <size>', 'largerThan', false),
  sized('((smaller|less) (than|then)|under|below|‹) <size>', 'smallerThan', false),
  sized('(at least <size>|<size> or (more|larger|bigger))', 'largerThan', true),
  sized('((at most|up to|(no|not) (larger|bigger|more) than) <size>|<size> or (less|smaller))', 'smallerThan', true),
  phrase('between (<size>|<count>) and <size> [in size]', (draft, least, most) => {
    // In "between 1 and 5 MB", the unit is for both.
    const from = /^\d+$/.test(least) ? most.replace(/^[\d.]+/, least) : least;
    return (
      [from, most].every((size) => isPlainSize(draft, size)) &&
      setSize(draft, 'largerThan', bytesOf(from), true) &&
      setSize(draft, 'smallerThan', bytesOf(most), true)
    );
  }),
  phrase('(empty|(whose size is|(of|with) size) (0|zero)|(of|with) (0|zero) (size|bytes|length))', (draft) =>
    narrow(draft, { empty: 'now' }),
  ),
];

export function setSize(draft: Draft, bound: Bound, [decimal, binary]: [number, number], inclusive: boolean): boolean {
  if (!narrow(draft, { [bound]: { bytes: decimal, inclusive } })) return false;
  if (decimal === binary) return true;
  const choice = (bytes: number, isNarrower: boolean): ReturnType<typeof selecting> =>
    selecting(describeBytes(bytes), isNarrower ? 0 : 1, { [bound]: { bytes, inclusive } });
  draft.axes.push({
    term: describeBytes(decimal),
    question: `${describeBytes(decimal)} can be counted in thousands or in 1,024s`,
    fine: true,
    choices: [choice(decimal, bound === 'smallerThan'), choice(binary, bound === 'largerThan')],
  });
  return true;
}
