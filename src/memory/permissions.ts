// A standing permission covers one task's one recipe, in the same folders, up to a size.
import { digestOf } from '../core/digest.js';
import { Recipe } from '../core/recipe.js';
import { itemsOf, type Plan, totalBytes } from '../effects/plan.js';
import type { Store } from '../store/database.js';
import type { TaskRecord } from '../store/tasks.js';
import { allRules, type Rule, type RuleBody } from './rules.js';

/** Room for an ordinary week to differ from the approved one. */
const GROWTH = 3;
const LEAST_FILES = 25;
const LEAST_BYTES = 10_000_000;

type Owner = Pick<TaskRecord, 'key' | 'signature'>;

/** Undefined for open-ended work: its next plan could be anything, so no yes can stand for it. */
export function permissionFrom(plan: Plan, { key, signature }: Owner, folders: string[]): RuleBody | undefined {
  const { recipe, text } = plan.reading;
  const items = itemsOf(plan);
  const size = {
    mostFiles: Math.max(LEAST_FILES, GROWTH * items.length),
    mostBytes: Math.max(LEAST_BYTES, roundedUp(GROWTH * totalBytes(items))),
  };
  return (
    recipe && {
      kind: 'permission',
      folders,
      taskKey: key,
      signature,
      recipe: recipeDigest(recipe),
      reading: text,
      ...size,
    }
  );
}

/** The permission for this very recipe, and whether the plan is within its size. */
export function permissionFor(
  store: Store,
  plan: Plan,
  owner: Owner,
  folders: string[],
): { rule: Rule; covers: boolean } | undefined {
  const { recipe } = plan.reading;
  const items = itemsOf(plan);
  for (const rule of recipe ? allRules(store) : []) {
    const { body } = rule;
    if (body.kind !== 'permission' || body.taskKey !== owner.key || body.signature !== owner.signature) continue;
    if (body.recipe !== recipeDigest(recipe) || body.folders.toSorted().join('\0') !== folders.toSorted().join('\0'))
      continue;
    return { rule, covers: items.length <= body.mostFiles && totalBytes(items) <= body.mostBytes };
  }
  return undefined;
}

/** Parsing puts the fields in one order. */
function recipeDigest(recipe: unknown): string {
  return digestOf(Recipe.parse(recipe));
}

/** To two digits, so that the limit that is printed is the limit. */
function roundedUp(bytes: number): number {
  const step = 10 ** Math.max(0, String(bytes).length - 2);
  return Math.ceil(bytes / step) * step;
}
