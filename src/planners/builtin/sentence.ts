// The shapes of a whole sentence. Every token must be taken by some phrase, or the sentence is not ours.
//
//   VERB object clauses                      Delete *.log files older than 30 days
//   FIND object clauses [and VERB them ...]  Find empty files and delete them
//   object clauses, VERB clauses             *.log older than 30d, delete
//   object clauses should be VERBed clauses  PDFs should be moved to docs
//   IF object clauses, VERB it clauses       If a file is older than a year, delete it
import { CONTENT_CLAUSES } from './contents.js';
import { checkpointOf, type Draft, emptyDraft, once } from './draft.js';
import { DATING_OPENINGS, MORE_MANNERS } from './manners.js';
import { NAME_CLAUSES, readException } from './names.js';
import { readObject } from './object.js';
import { attempt, type Cursor, filler, type Phrase, phrase, skip, take } from './pattern.js';
import { DEPTH_WORDS, DESTINATIONS, PLACE_CLAUSES, placePhrases } from './places.js';
import { RANK_CLAUSES, RANK_OPENINGS } from './ranks.js';
import { SIZE_CLAUSES } from './sizes.js';
import { FOLDER } from './subjects.js';
import { TIME_CLAUSES } from './times.js';
import { FIND, MANNERS, OPENINGS, PARTICIPLES, PUTS, VERBS } from './verbs.js';

const PURPOSE =
  '([in order] to (free [up]|save|make|reclaim) [some|more] [disk] (space|room)|to keep (things|it) (tidy|clean|neat))';

const CLAUSES: Phrase<Draft>[] = [
  ...NAME_CLAUSES,
  ...TIME_CLAUSES,
  ...SIZE_CLAUSES,
  ...CONTENT_CLAUSES,
  ...RANK_CLAUSES,
  ...PLACE_CLAUSES,
  ...DESTINATIONS,
  ...MANNERS,
  ...MORE_MANNERS,
  ...filler(`(please|pls|plz|thanks|thx|thank you|for me|automatically|${PURPOSE})`),
];
const ALL_OPENINGS = [...OPENINGS, ...DATING_OPENINGS, ...RANK_OPENINGS, ...VERBS];
const STARTS_WITH_NOUN = /^(zip|backup|bin) files (.* )?(should|must|can|go|, (delete|remove|move|trash)(?! them )) /i;
const PLACES = placePhrases('');
const LEADING_PLACES = placePhrases('(in|inside|within|under|from|on|(go|look) (through|in|into|to))');
const CHECKED_PLACES = placePhrases('(scan|check)');
const NEXT_STEP = filler('[,] [and] then');

/** Words before the chore that ask for it, or say why, and set no condition. */
const PREAMBLE = filler(
  `((can|could|would|will) you|please|pls|plz|kindly|before i forget|hey|hi|just|only|automatically|help me [to]|(i (want|need|would like)|i'd like) [you] to|let's|go ahead and|(remember|(don't|do not) forget|[i] (need|have)|(be|make) sure) to|todo|(when|whenever|if) you (get a chance|have (time|a moment)|can)|${PURPOSE}|[i'm|i am] (running out of|[running] low on) [disk] space|(the|my) disk is (almost|nearly|getting) full) [,] [so]`,
);
const IS_A_MESS = filler(
  'is (a [total|complete] (mess|disaster|nightmare)|messy|cluttered|chaos|out of control) [,] [so] [please]',
);
const SHOULD = filler('(should|must|can|needs? to|(has|have) to|(is|are) to) [all]');
const BE = filler('(be|gets?)');
const GO: Phrase<Draft>[] = [phrase('(go|goes|belongs?)', (draft) => once(draft, { verb: 'move', puts: true }))];
const FOR_ALL = filler('(for|take|grab)');
const FINDER = filler(FIND);
const WISH = filler("(i (want|need|would like)|i'd like|make sure [that]|ensure [that])");
/** Not "when" or "whenever", which ask for a schedule. */
const CONDITION = filler('if [there (are|is)|you (find|see)] [an]');
const RID = filler('(clear|purge|rid)');
const OF = filler('of');
const SEARCH = filler('search [in|through]');
const EMPTY = filler('(empty|clear) [out]');
const FILES = filler('files');
const A_FOLDER = filler(FOLDER);
const FOR = filler('for');
const AND = filler('and [then]');
const COMMA = filler(',');
const THEN = filler('(, [and] [then]|and [then]|then)');
const IT = filler('it [up]');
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
const IF_THEY = filler("[,] [but] [only] if (they are|they're)");
const IF = filler('[,] [but] [only] if');
const IF_IT = filler("[,] [but] [only] if (it is|it's)");

export type Parsed = { draft: Draft } | { stoppedAt: number };

/** `text` is a sentence as tokens. */
export function parseTokens(text: string, isFolder: Draft['isFolder']): Parsed {
  const draft = emptyDraft(isFolder);
  const cursor: Cursor = { text, at: 0, checkpoint: () => checkpointOf(draft) };

  while (skip(cursor, PREAMBLE));
  draft.leadsWithPlace = readLeadingPlace(cursor, draft);
  while (skip(cursor, PREAMBLE));
  take(cursor, DEPTH_WORDS, draft);
  readOpening(cursor, draft);
  take(cursor, DEPTH_WORDS, draft);
  if (readWhat(cursor, draft)) while (readClause(cursor, draft) || readLateVerb(cursor, draft));

  draft.keepsOnly = /\b(only keep(ing)?|keep(ing)? (only|just)) /i.test(text);
  // "Keep only the newest 3" has said what becomes of the rest. With "keeping", the verb is still missing.
  if (draft.awaitsTheRest && !draft.verb && !draft.finds && draft.keepsOnly && !/\bkeeping /i.test(text))
    Object.assign(draft, { verb: 'delete', awaitsTheRest: undefined });

  if (cursor.at === cursor.text.length && draft.what) return { draft };
  return { stoppedAt: cursor.at };
}

/** "In Downloads, ...", "Go through Downloads and ...", "Downloads: ...", "My Downloads folder is a mess, ...". */
function readLeadingPlace(cursor: Cursor, draft: Draft): boolean {
  if (take(cursor, LEADING_PLACES, draft)) return skip(cursor, THEN) || true;
  // "Check backup, then delete PDFs" is two steps, and the PDFs may be elsewhere.
  if (attempt(cursor, () => take(cursor, CHECKED_PLACES, draft) && !skip(cursor, NEXT_STEP)))
    return skip(cursor, THEN) || true;
  const verbFollows = (): boolean => {
    let follows = false;
    attempt(cursor, () => {
      follows = take(cursor, VERBS, draft) && readWhat(cursor, draft);
      return false;
    });
    return follows;
  };
  return attempt(
    cursor,
    () => take(cursor, PLACES, draft) && (skip(cursor, IS_A_MESS) || (skip(cursor, COMMA) && verbFollows())),
  );
}

function readOpening(cursor: Cursor, draft: Draft): void {
  // "Clear Downloads of old files".
  if (attempt(cursor, () => skip(cursor, RID) && take(cursor, PLACES, draft) && skip(cursor, OF))) {
    draft.verb = 'delete';
    return;
  }
  // "Clear out log files" is about a kind of file, even beside a folder named log.
  if (attempt(cursor, () => skip(cursor, EMPTY) && take(cursor, PLACES, draft) && !skip(cursor, FILES))) {
    Object.assign(draft, { verb: 'delete', what: 'everything' });
    return;
  }
  // "zip files should go to x" begins with its object.
  if (STARTS_WITH_NOUN.test(cursor.text.slice(cursor.at))) return;
  if (take(cursor, ALL_OPENINGS, draft) || skip(cursor, FOR_ALL)) return;
  draft.wishes = skip(cursor, WISH);
  draft.isGeneral = !draft.wishes && skip(cursor, CONDITION);
  if (draft.wishes || draft.isGeneral) return;
  draft.finds =
    skip(cursor, FINDER) ||
    attempt(cursor, () => skip(cursor, SEARCH) && take(cursor, PLACES, draft) && skip(cursor, FOR));
  if (draft.finds) attempt(cursor, () => skip(cursor, AND) && take(cursor, VERBS, draft));
}

function readWhat(cursor: Cursor, draft: Draft): boolean {
  if (draft.what) return true;
  // These verbs take a folder, or nothing at all: "Sort Downloads by type", "Tidy up".
  const takesFolder = ['sort', 'clean up', 'flatten'].includes(draft.verb ?? '') || draft.select.duplicates === true;
  if (takesFolder && draft.leadsWithPlace) skip(cursor, IT);
  if (!takesFolder) return readObject(cursor, draft);
  // A kind of file is tried first; `kindOrFolder` then offers the folder of that name as a second reading.
  const readsKind = (): boolean => readObject(cursor, draft) && draft.what !== 'folders' && !skip(cursor, A_FOLDER);
  if (draft.verb === 'flatten') take(cursor, PLACES, draft);
  else attempt(cursor, readsKind) || take(cursor, PLACES, draft);
  draft.what ??= 'files';
  return true;
}

function readClause(cursor: Cursor, draft: Draft): boolean {
  const read = (): boolean => take(cursor, CLAUSES, draft) || readException(cursor, draft);
  if (read() || LINKS.some((link) => attempt(cursor, () => skip(cursor, link) && read()))) return true;
  const readAfter = (lead: Phrase<unknown>[], takesSize: boolean): boolean =>
    attempt(
      cursor,
      () => skip(cursor, lead) && take(cursor, [...TIME_CLAUSES, ...(takesSize ? SIZE_CLAUSES : [])], draft),
    );
  // In "Empty inbox if it's over 1 GB", the size is the folder's.
  const isOneFile = draft.isGeneral || draft.exactName || /\b(any|each|every) /i.test(cursor.text.slice(0, cursor.at));
  return (
    readAfter(IF_THEY, true) ||
    readAfter(IF_IT, Boolean(isOneFile) || (draft.select.folder ?? draft.to) === undefined) ||
    readAfter(IF, draft.what !== 'everything')
  );
}

function readLateVerb(cursor: Cursor, draft: Draft): boolean {
  const readPassive = (): boolean => {
    const should = skip(cursor, SHOULD);
    if (take(cursor, GO, draft)) return true;
    const isAsked = (skip(cursor, BE) && should) || draft.wishes === true;
    return isAsked && take(cursor, PARTICIPLES, draft);
  };
  if (!draft.finds && attempt(cursor, readPassive)) return true;
  return attempt(cursor, () => {
    if (!skip(cursor, THEN) || !(take(cursor, VERBS, draft) || take(cursor, PUTS, draft))) return false;
    skip(cursor, THEM);
    return true;
  });
}
