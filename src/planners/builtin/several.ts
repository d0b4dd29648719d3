// A line of several chores: "Move PDFs to docs and images to pictures, then delete *.tmp".
import type { Assessment, Reading } from '../../core/assessment.js';
import { choresOf, type Recipe } from '../../core/recipe.js';
import { describeRecipe } from '../../recipes/describe.js';
import { type Draft, hasException } from './draft.js';
import { assess, isFiltered, MOST_READINGS } from './readings.js';
import { parseTokens } from './sentence.js';
import { textOf } from './tokens.js';

const MOST_CHORES = 6;
const JOINT = /(?<= )(?:, (?:and )?(?:then |also )?|and (?:then |also )?|then )/gi;

interface Part {
  draft: Draft;
  /** It is joined to the one before by "and" or a comma alone, so words might belong to both. */
  isLoose: boolean;
  /** Its tokens, without any verb that it borrows. */
  words: string;
  borrowsVerb: boolean;
}

/** Undefined unless the whole line falls into chores, each of which is understood. */
export function assessSeveral(text: string, isFolder: Draft['isFolder']): Assessment | string | undefined {
  const parts = partsOf(text, isFolder);
  if (!parts) return undefined;
  const drafts = parts.map(({ draft }) => draft);
  const doubt = sharePlace(drafts) ?? parts.map((part, index) => looseEnd(part, drafts[index - 1])).find(Boolean);
  if (doubt) return doubt;
  // The folders that are empty by then include those that the chores before it empty.
  for (const [index, draft] of drafts.entries()) {
    const before = drafts[index - 1];
    if (before && removesEmptyFolders(draft) && before.select.folder === draft.select.folder)
      before.thenRemove ??= 'emptied';
  }
  const assessments: Assessment[] = [];
  for (const draft of drafts) {
    const assessment = assess(draft);
    if (typeof assessment === 'string') return assessment;
    assessments.push(assessment);
  }
  const whole = assessments.reduce(joined);
  return whole.readings.length > MOST_READINGS ? 'the task leaves too much open' : whole;
}

/** Takes the longest chore from the front, again and again, so that "jpg and png files" stays whole. */
function partsOf(text: string, isFolder: Draft['isFolder']): Part[] | undefined {
  const parts: Part[] = [];
  for (let [rest, isLoose] = [text, false]; parts.length < MOST_CHORES; ) {
    const ends = [...rest.matchAll(JOINT)].map(({ index, 0: joint }) => ({ index, joint }));
    let found: (Omit<Part, 'isLoose'> & { joint: string }) | undefined;
    for (const { index, joint } of [{ index: rest.length, joint: '' }, ...ends.reverse()]) {
      const chore = choreIn(rest.slice(0, index), parts.at(-1)?.draft, isFolder);
      found = chore && { ...chore, joint };
      if (found) break;
    }
    if (!found) return undefined;
    parts.push({ ...found, isLoose });
    if (found.joint === '') return parts;
    [rest, isLoose] = [rest.slice(found.words.length + found.joint.length), !/then/i.test(found.joint)];
  }
  return undefined;
}

/** After a move or a copy, the verb may be left out: "and images to pictures". */
function choreIn(
  text: string,
  before: Draft | undefined,
  isFolder: Draft['isFolder'],
): Omit<Part, 'isLoose'> | undefined {
  const lends = (before?.verb === 'move' || before?.verb === 'copy') && before.vague.size === 0;
  for (const words of [text, ...(lends ? [`${before.puts ? 'put' : before.verb} ${text}`] : [])]) {
    const parsed = parseTokens(words, isFolder);
    const draft = 'draft' in parsed ? parsed.draft : undefined;
    const isChange = draft?.verb !== undefined && !['list', 'count', 'clean up'].includes(draft.verb);
    if (isChange && typeof assess(draft) !== 'string') return { draft, words: text, borrowsVerb: words !== text };
  }
  return undefined;
}

/** "In Downloads, ..." is the place of every chore. A place further on may or may not be. */
function sharePlace(drafts: readonly Draft[]): string | undefined {
  const [first] = drafts;
  for (const { select } of first?.leadsWithPlace ? drafts : []) select.folder ??= first?.select.folder;
  const placed = drafts.filter(({ select }) => select.folder !== undefined).length;
  return placed > 0 && placed < drafts.length ? 'the task says where for only some of its chores' : undefined;
}

function removesEmptyFolders({ verb, what, select, names, vague }: Draft): boolean {
  const conditions = Object.keys(select).filter((key) => key !== 'folder');
  return verb === 'delete' && what === 'folders' && conditions.join() === 'empty' && names.length + vague.size === 0;
}

function looseEnd({ draft, isLoose, words, borrowsVerb }: Part, before: Draft | undefined): string | undefined {
  if (!before || removesEmptyFolders(draft)) return undefined;
  const [own, earlier] = [conditionsOf(draft), conditionsOf(before)];
  // "Delete logs and trash files", "Archive PDFs, then delete the files", "Move PDFs to docs and remove duplicates".
  // After a delete, "and sort by year" is about what is left. After a move, it may be about what was moved.
  const standsAlone =
    (before.to === undefined && before.verb !== 'archive') || draft.select.folder !== before.select.folder;
  const needsObject = draft.what !== 'everything' && !(['sort', 'flatten'].includes(draft.verb ?? '') && standsAlone);
  const pointsBack = /\bthe files /i.test(words) || (own.join() === 'duplicates' && before.names.length > 0);
  if (
    /\bthe originals? $/i.test(words) ||
    (needsObject && draft.names.length === 0 && (!isFiltered(draft) || pointsBack))
  )
    return 'a later chore may be about the same files or about all; name its files';

  // "Move photos to pics and rename photos by date": the first chore would take them all.
  const isSameFiles = JSON.stringify([draft.names, draft.select]) === JSON.stringify([before.names, before.select]);
  if (isSameFiles && draft.names.length > 0 && before.verb !== 'copy' && before.vague.size === 0)
    return 'two chores are about the same files; make them two tasks, and give the second "after"';

  const added = own.filter((key) => !earlier.includes(key));
  // "..., if they are old", "... except *.gif".
  const isSetOff = hasException(draft) || / (,|if) /i.test(words);
  // "Delete logs and archive PDFs older than a year", "Move PDFs to docs and images to pics by year".
  const followsBoth = borrowsVerb ? !textOf(words.trim()).endsWith(draft.to ?? '') : before.to === undefined;
  // "Move PDFs older than a year to docs and images to pics".
  const leadsBoth = borrowsVerb && own.length === 0 && (earlier.length > 0 || before.vague.size > 0);
  return leadsBoth || (added.length > 0 && (isSetOff || (isLoose && followsBoth && earlier.length === 0)))
    ? 'a condition may be about one chore or both; make them two tasks'
    : undefined;
}

/** The names of all that a chore says beyond its files' kind and their places. */
function conditionsOf({ select, depthSaid, clash, sortBy, verb }: Draft): string[] {
  const manners = Object.entries({ depthSaid, clash, sortBy: verb !== 'sort' && sortBy }).filter(([, said]) => said);
  return [...Object.keys(select).filter((key) => key !== 'folder'), ...manners.map(([key]) => key)];
}

/** A word that both leave open is settled the same way in both. */
function joined(first: Assessment, second: Assessment): Assessment {
  const agree = (one: Reading, other: Reading): boolean =>
    Object.entries(one.choices).every(([term, label]) => (other.choices[term] ?? label) === label);
  const readings = first.readings.slice(0, MOST_READINGS + 1).flatMap((one) =>
    second.readings.flatMap((other): Reading[] => {
      if (!one.recipe || !other.recipe || !agree(one, other)) return [];
      const recipe: Recipe = { ...one.recipe, also: [...(one.recipe.also ?? []), ...choresOf(other.recipe)] };
      const choices = { ...one.choices, ...other.choices };
      return [{ text: describeRecipe(recipe), recipe, breadth: one.breadth + other.breadth, choices }];
    }),
  );
  return {
    readings,
    doubts: [...first.doubts, ...second.doubts.filter(({ term }) => !first.doubts.some((each) => each.term === term))],
    explicitScope: first.explicitScope && second.explicitScope,
    missingIntent: first.missingIntent ?? second.missingIntent,
  };
}
