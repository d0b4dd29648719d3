// A line of several chores: "Move PDFs to docs and images to pictures, then delete *.tmp".
import type { Assessment, Reading } from '../../core/assessment.js';
import { choresOf, type Recipe } from '../../core/recipe.js';
import { describeRecipe } from '../../recipes/describe.js';
import type { Draft } from './draft.js';
import { assess, isFiltered, MOST_READINGS } from './readings.js';
import { parseTokens } from './sentence.js';

const MOST_CHORES = 6;
const JOINT = /(?<= )(?:, (?:and )?(?:then |also )?|and (?:then |also )?|then )/gi;

interface Part {
  draft: Draft;
  /** It is joined to the one before by "and" or a comma alone, so words might belong to both. */
  isLoose: boolean;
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
    let found: { draft: Draft; index: number; joint: string } | undefined;
    for (const end of [{ index: rest.length, joint: '' }, ...ends.reverse()]) {
      const draft = choreIn(rest.slice(0, end.index), parts.at(-1)?.draft, isFolder);
      found = draft && { draft, ...end };
      if (found) break;
    }
    if (!found) return undefined;
    parts.push({ draft: found.draft, isLoose });
    if (found.joint === '') return parts;
    [rest, isLoose] = [rest.slice(found.index + found.joint.length), !/then|also/i.test(found.joint)];
  }
  return undefined;
}

/** After a move or a copy, the verb may be left out: "and images to pictures". */
function choreIn(text: string, before: Draft | undefined, isFolder: Draft['isFolder']): Draft | undefined {
  const lends = (before?.verb === 'move' || before?.verb === 'copy') && before.vague.size === 0;
  for (const words of [text, ...(lends ? [`${before.puts ? 'put' : before.verb} ${text}`] : [])]) {
    const parsed = parseTokens(words, isFolder);
    const draft = 'draft' in parsed ? parsed.draft : undefined;
    const isChange = draft?.verb !== undefined && !['list', 'count', 'clean up'].includes(draft.verb);
    if (isChange && typeof assess(draft) !== 'string') return draft;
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

function looseEnd({ draft, isLoose }: Part, before: Draft | undefined): string | undefined {
  if (!before) return undefined;
  const hasConditions = ({ select }: Draft): boolean => Object.keys(select).some((key) => key !== 'folder');
  const hasException = draft.select.except !== undefined || draft.select.exceptFolders !== undefined;
  if (!isLoose || removesEmptyFolders(draft)) return undefined;
  // "Delete logs and trash files", "Delete logs and archive PDFs older than a year".
  if (!isFiltered(draft) && draft.what !== 'everything' && draft.verb !== 'sort' && draft.verb !== 'flatten')
    return 'its last words may be one chore or two; join chores with "then"';
  if (hasException || (hasConditions(draft) && !hasConditions(before) && before.to === undefined))
    return 'its last condition may be about one chore or both; join chores with "then"';
  return undefined;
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
