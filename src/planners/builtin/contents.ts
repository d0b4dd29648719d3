// Clauses about the text inside a file.
import { literalGlob } from '../../recipes/kinds.js';
import { type Draft, nameTest, narrow } from './draft.js';
import { namesIn } from './names.js';
import { type Phrase, phrase } from './pattern.js';
import { isQuoted, textOf } from './tokens.js';
import { selecting } from './vague.js';

const CONTAINS = '(containing|contains?)';
const HAS = `(${CONTAINS}|with|having|have|has)`;
const INSIDE = '(inside [them|it]|in (them|it)|in (the|their|its) (text|contents?|body))';

export const CONTENT_CLAUSES: Phrase<Draft>[] = [
  phrase(`${HAS} the words? <names> [${INSIDE}]`, (draft, list) => addText(draft, list, true)),
  phrase(`${HAS} the (text|phrase|string) <names> [${INSIDE}]`, (draft, list) => addText(draft, list, false)),
  phrase(
    `(${HAS} <names> ${INSIDE}|whose (text|contents?) (contains?|includes?) <names>)`,
    (draft, list) => isLiteral(list) && addText(draft, list, false),
  ),
  phrase('(mentions?|mentioning|says?|saying) <names>', (draft, list) => isLiteral(list) && addText(draft, list, true)),
  phrase(
    `${CONTAINS} <names>`,
    (draft, list) => namesIn(list).every(isQuoted) && addText(draft, list, false) && orInName(draft),
  ),
];

/** "mentioning Acme" gives the very text. "mentioning clients" only describes it. */
function isLiteral(list: string): boolean {
  return namesIn(list).every((token) => isQuoted(token) || /^\p{Lu}(?!\p{Lu}*s?$)|\d/u.test(token));
}

function addText(draft: Draft, list: string, wholeWords: boolean): boolean {
  const anyOf = namesIn(list).map(textOf);
  // "a and b" may ask for both or for either.
  if ((anyOf.length > 1 && !/ or /i.test(list)) || anyOf.some((text) => text.trim() === '')) return false;
  return narrow(draft, { text: { anyOf, ...(wholeWords && { wholeWords }) } });
}

/** "PDFs containing" is about their text. "files containing" is said of names as often. */
function orInName(draft: Draft): boolean {
  if (draft.names.length > 0) return true;
  const globs = draft.select.text?.anyOf.map((text) => `*${literalGlob(text)}*`);
  draft.axes.push({
    term: 'containing',
    question: '"containing" may be about the text inside or about the name',
    choices: [
      selecting('the text inside', 0, {}),
      {
        label: 'the name',
        breadth: 1,
        settle({ select }) {
          delete select.text;
          select.names.push(nameTest({ globs, anyCase: true }));
        },
      },
    ],
  });
  return true;
}
