// The shapes of a whole sentence. Every token must be taken by some phrase, or the sentence is not ours.
//
//   VERB object clauses                      Delete *.log files older than 30 days
//   FIND object clauses [and VERB them ...]  Find empty files and delete them
//   object clauses, VERB clauses             *.log older than 30d, delete
import { CONTENT_CLAUSES } from './contents.js';
import { checkpointOf, type Draft, emptyDraft } from './draft.js';
import { NAME_CLAUSES, readException } from './names.js';
import { readObject } from './object.js';
import { attempt, type Cursor, filler, type Phrase, skip, take } from './pattern.js';
import { DEPTH_WORDS, DESTINATIONS, PLACE_CLAUSES, placePhrases } from './places.js';
import { RANK_CLAUSES } from './ranks.js';
import { SIZE_CLAUSES } from './sizes.js';
import { TIME_CLAUSES } from './times.js';
import { readable, tokenise } from './tokens.js';
import { FIND, MANNERS, OPENINGS, VERBS } from './verbs.js';

const LONGEST_SENTENCE = 600;

const CLAUSES: Phrase<Draft>[] = [
  ...NAME_CLAUSES,
  ...TIME_CLAUSES,
  ...SIZE_CLAUSES,
  ...CONTENT_CLAUSES,
  ...RANK_CLAUSES,
  ...PLACE_CLAUSES,
  ...DESTINATIONS,
  ...MANNERS,
  ...filler('(please|thanks)'),
];
const PLACES = placePhrases('');
const LEADING_PLACES = placePhrases('(in|under|from)');

const PLEASE = filler('[(can|could) you] [please [,]] [just|only]');
const FINDER = filler(FIND);
const SEARCH = filler('search [in|through]');
const EMPTY = filler('(empty|clear) [out]');
const FOR = filler('for');
const AND = filler('and [then]');
const COMMA = filler(',');
const THEN = filler('(, [and] [then]|and [then]|then)');
const THEM = filler('(them [all]|it|those|these)');
/** What may come between two clauses, from least to most. "or" is not among them: a selector's parts all hold. */
const LINKS = [
  ',',
  '[,] [and|but] [only]',
  "[,] [and|but] (that|which|that's)",
  '[,] [and|but] [that|which] (are|is|were|was|have|has)',
  '[,] [and|but] [that|which] (have|has) been',
].map(filler);
/** Only an age or a size may follow. "if they are in backup" asks whether a copy is there, and names no place. */
const IF = filler("[,] [but] [only] if [they are|they're|it is|it's]");

export type Parsed = { draft: Draft } | { stoppedAt: string };

export function parseSentence(sentence: string, isFolder: Draft['isFolder']): Parsed {
  if (sentence.length > LONGEST_SENTENCE) return { stoppedAt: sentence };
  const draft = emptyDraft(isFolder);
  const cursor: Cursor = { text: tokenise(sentence), at: 0, checkpoint: () => checkpointOf(draft) };

  skip(cursor, PLEASE);
  if (take(cursor, LEADING_PLACES, draft)) skip(cursor, COMMA);
  take(cursor, DEPTH_WORDS, draft);
  readOpening(cursor, draft);
  take(cursor, DEPTH_WORDS, draft);
  if (readWhat(cursor, draft)) while (readClause(cursor, draft) || readLateVerb(cursor, draft));

  if (cursor.at === cursor.text.length && draft.what) return { draft };
  const knowsVerb = draft.verb !== undefined || draft.finds;
  return { stoppedAt: readable(cursor.text.slice(knowsVerb && cursor.at < cursor.text.length ? cursor.at : 0)) };
}

function readOpening(cursor: Cursor, draft: Draft): void {
  if (attempt(cursor, () => skip(cursor, EMPTY) && take(cursor, PLACES, draft))) {
    Object.assign(draft, { verb: 'delete', what: 'everything' });
    return;
  }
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
  // A kind of file is tried first; `kindOrFolder` then offers the folder of that name as a second reading.
  const readsKind = (): boolean => readObject(cursor, draft) && draft.what !== 'folders';
  attempt(cursor, readsKind) || take(cursor, PLACES, draft);
  draft.what ??= 'files';
  return true;
}

function readClause(cursor: Cursor, draft: Draft): boolean {
  const read = (): boolean => take(cursor, CLAUSES, draft) || readException(cursor, draft);
  if (read() || LINKS.some((link) => attempt(cursor, () => skip(cursor, link) && read()))) return true;
  return attempt(cursor, () => skip(cursor, IF) && take(cursor, [...TIME_CLAUSES, ...SIZE_CLAUSES], draft));
}

function readLateVerb(cursor: Cursor, draft: Draft): boolean {
  return attempt(cursor, () => {
    if (!skip(cursor, THEN) || !take(cursor, VERBS, draft)) return false;
    skip(cursor, THEM);
    return true;
  });
}
