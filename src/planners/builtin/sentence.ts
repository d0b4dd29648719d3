// The shapes of a whole sentence. Every token must be taken by some phrase, or the sentence is not ours.
//
//   VERB object clauses                      Delete *.log files older than 30 days
//   FIND object clauses [and VERB them ...]  Find empty files and delete them
//   object clauses, VERB clauses             *.log older than 30d, delete
import { type Draft, emptyDraft } from './draft.js';
import { NAME_CLAUSES, readException } from './names.js';
import { readObject } from './object.js';
import { attempt, type Cursor, filler, type Phrase, skip, take } from './pattern.js';
import { DEPTH_WORDS, DESTINATIONS, PLACE_CLAUSES, placePhrases } from './places.js';
import { SIZE_CLAUSES } from './sizes.js';
import { TIME_CLAUSES } from './times.js';
import { readable, tokenise } from './tokens.js';
import { FIND, MANNERS, OPENINGS, VERBS } from './verbs.js';

const LONGEST_SENTENCE = 600;

const CLAUSES: Phrase<Draft>[] = [
  ...NAME_CLAUSES,
  ...TIME_CLAUSES,
  ...SIZE_CLAUSES,
  ...PLACE_CLAUSES,
  ...DESTINATIONS,
  ...MANNERS,
  ...filler('please'),
];
const PLACES = placePhrases('');
const LEADING_PLACES = placePhrases('(in|under|from)');

const PLEASE = filler('please [,]');
const FINDER = filler(FIND);
const SEARCH = filler('search [in|through]');
const FOR = filler('for');
const AND = filler('and [then]');
const COMMA = filler(',');
const THEN = filler('(, [and] [then]|and [then]|then)');
const THEM = filler('(them [all]|it|those|these)');
/** What may come between two clauses, from least to most. "or" is not among them: a selector's parts all hold. */
const LINKS = [
  ',',
  '[,] (and|but) [only]',
  "[,] [and|but] (that|which|that's|if (they|they're|it's))",
  '[,] [and|but] [that|which|if they] (are|is|were|was|have|has)',
  '[,] [and|but] [that|which|if they] (have|has) been',
].map(filler);

export type Parsed = { draft: Draft } | { stoppedAt: string };

export function parseSentence(sentence: string, isFolder: Draft['isFolder']): Parsed {
  if (sentence.length > LONGEST_SENTENCE) return { stoppedAt: sentence };
  const cursor: Cursor = { text: tokenise(sentence), at: 0 };
  const draft = emptyDraft(isFolder);

  skip(cursor, PLEASE);
  if (take(cursor, LEADING_PLACES, draft)) skip(cursor, COMMA);
  take(cursor, DEPTH_WORDS, draft);
  readOpening(cursor, draft);
  take(cursor, DEPTH_WORDS, draft);
  if (readWhat(cursor, draft)) while (readClause(cursor, draft) || readLateVerb(cursor, draft));

  if (cursor.at === cursor.text.length && draft.what) return { draft };
  return { stoppedAt: readable(cursor.text.slice(cursor.at === cursor.text.length ? 0 : cursor.at)) };
}

function readOpening(cursor: Cursor, draft: Draft): void {
  if (take(cursor, OPENINGS, draft) || take(cursor, VERBS, draft)) return;
  draft.finds =
    skip(cursor, FINDER) ||
    attempt(cursor, () => skip(cursor, SEARCH) && take(cursor, PLACES, draft) && skip(cursor, FOR));
  if (draft.finds) attempt(cursor, () => skip(cursor, AND) && take(cursor, VERBS, draft));
}

function readWhat(cursor: Cursor, draft: Draft): boolean {
  if (draft.what) return true;
  // These verbs take a folder, or nothing at all: "Sort Downloads by type", "Tidy up".
  const takesFolder = draft.verb === 'sort' || draft.verb === 'clean up' || draft.select.duplicates === true;
  if (!takesFolder) return readObject(cursor, draft);
  const start = cursor.at;
  if (!take(cursor, PLACES, draft) && !readObject(cursor, draft) && cursor.at > start) return false;
  draft.what ??= 'files';
  return true;
}

function readClause(cursor: Cursor, draft: Draft): boolean {
  const read = (): boolean => take(cursor, CLAUSES, draft) || readException(cursor, draft);
  return read() || LINKS.some((link) => attempt(cursor, () => skip(cursor, link) && read()));
}

function readLateVerb(cursor: Cursor, draft: Draft): boolean {
  return attempt(cursor, () => {
    if (!skip(cursor, THEN) || !take(cursor, VERBS, draft)) return false;
    skip(cursor, THEM);
    return true;
  });
}
