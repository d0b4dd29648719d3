import { createHash } from 'node:crypto';
import { relative } from 'node:path';
import * as z from 'zod';
import { Reading } from '../core/assessment.js';
import { Caution, type Harm } from '../core/caution.js';
import type { Outgoing } from '../core/entry.js';
import { Check, Claim, Question } from '../core/evidence.js';
import { shortHashOf } from '../core/hash.js';
import { Premise } from '../core/premise.js';
import { News, Remaking, TaskMemory } from '../core/routine.js';
import { Shortfall } from '../core/shortfall.js';
import { formatBytes, joinWords, plural } from '../core/words.js';
import type { Redact } from '../fence/redact.js';
import { isWithin, tildePath } from '../home/paths.js';
import type { Blobs } from '../store/blobs.js';
import { json, type Store } from '../store/database.js';
import { inPieces, jsonInPieces, PIECE_ITEMS, pack, unpack } from '../store/pieces.js';
import { Fingerprint } from './fingerprint.js';
import { eachFound, FoundFile, MoreFound, sizeOf, type Tally, tallyOf } from './found.js';
import type { Item, Scope } from './kind.js';
import { describeOutward, Effect, isAddressed, isOutward, kindOf } from './registry.js';
import { Site } from './site.js';

/** A step as it was staged: its `stepHash` and its address. */
const Origin = z.object({ hash: z.string(), path: z.string() });

/** The ordered effects of one reading. A saved plan never changes. */
export const Plan = z.object({
  reading: Reading,
  /** Paths are shown relative to this folder. */
  base: z.string(),
  effects: z.array(Effect),
  /** Outward effects that are put to the person once this plan has been applied. */
  afterwards: z.array(Effect).optional(),
  /** The effects were built together, and are applied all or not at all. */
  coupled: z.boolean().optional(),
  /** Files that must be as they were, or nothing is deleted. */
  relies: z.array(z.object({ path: z.string(), was: Fingerprint })).optional(),
  claims: z.array(Claim).optional(),
  checks: z.array(Check).optional(),
  /** Choices that were made while it was built. */
  assumed: z.array(Question).optional(),
  /** For a plan that sends: all that was read to make it. Absent in those that were stored before schema 3. */
  premises: z.array(Premise).optional(),
  /** The person has just been shown that these sources changed or can't be read. Until then, they hold nothing up. */
  overruled: z.object({ sources: z.array(z.string()), untilMs: z.number() }).optional(),
  /** For a recurring task: what to tell, whether or not anything is changed. Null: nothing. */
  news: News.nullable().optional(),
  /** What the task is to remember, once this plan has worked. */
  memory: TaskMemory.optional(),
  remaking: Remaking.optional(),
  /** What each step that the person has edited was before, by its `stepHash` now. */
  origins: z.record(z.string(), Origin).optional(),
  /** Claude has just written or repaired its routine. */
  routineWas: z.enum(['written', 'repaired']).optional(),
  /** For a task that only asks: the files that answer it. */
  found: z.array(FoundFile).optional(),
  /** The rest of a long answer. `eachFound` reads both. */
  moreFound: MoreFound.optional(),
  /** What the task asks for and this plan can't do, so that applying it is at best partial. */
  shortfalls: z.array(z.string()),
  /** What is left alone on purpose. */
  notes: z.array(z.string()),
  /** Archive folders that the plan fills, which later recipes stay out of. */
  archives: z.array(z.string()),
  cautions: z.array(Caution).optional(),
  /** Files that the person has moved back by hand, which the task is to leave alone from now on. */
  putBack: z.array(z.string()).optional(),
  /** More about those of its shortfalls that concern one file. */
  obstacles: z.array(Shortfall).optional(),
  /** Absent in plans that were stored before schema 3. */
  site: Site.optional(),
});
export type Plan = z.infer<typeof Plan>;

const StoredPlan = Plan.extend({ moreEffects: z.array(z.string()).optional() }).transform(
  ({ moreEffects = [], ...plan }): Plan => {
    for (const piece of moreEffects) plan.effects.push(...unpack(Effect, piece));
    return plan;
  },
);

/** Effects past the first piece are packed. Those of a plan that sends are not, since `sentEffects` reads them in SQL. */
export function savePlan(store: Store, plan: Plan): number {
  const isLong = plan.effects.length > PIECE_ITEMS && !plan.effects.some(isOutward);
  const [effects, ...rest] = isLong ? inPieces(plan.effects) : [plan.effects];
  const body = { ...plan, effects, ...(isLong && { moreEffects: rest.map(pack) }) };
  return store.run('INSERT INTO plans (body) VALUES (?)', JSON.stringify(body));
}

export function findPlan(store: Store, id: number): Plan | undefined {
  return store.get(z.object({ body: json(StoredPlan) }), 'SELECT body FROM plans WHERE id = ?', id)?.body;
}

export function loadPlan(store: Store, id: number): Plan {
  const plan = findPlan(store, id);
  if (!plan) throw new Error(`Plan ${id} is not in the database`);
  return plan;
}

/** That of `[effects, found]` as JSON. Open entries are recognised by it, so it must not change. */
export function planHash({ effects, found, moreFound }: Plan): string {
  const hash = createHash('sha256').update('[');
  for (const text of jsonInPieces(effects)) hash.update(text);
  hash.update(`,${JSON.stringify(found ?? null)}]`);
  for (const piece of moreFound?.pieces ?? []) hash.update(piece);
  return hash.digest('hex');
}

/** Equal for steps that would do the same, though they were staged at different times. */
export function stepHash(effect: Effect): string {
  return shortHashOf({
    ...Effect.parse(effect),
    key: undefined,
    wasUnmet: undefined,
    ...('letter' in effect && { letter: stepHash(effect.letter) }),
  });
}

/** A routine knows nothing of the person's edits, so what it stages again is compared with this. */
export function originOf({ origins }: Plan, effect: Effect): z.infer<typeof Origin> {
  const hash = stepHash(effect);
  return origins?.[hash] ?? { hash, path: effect.path };
}

/** A plan is as irreversible as its worst effect. */
export function isReversible(plan: Plan, scope: Scope): boolean {
  return !plan.cautions && plan.effects.every((effect) => kindOf(effect).isReversible(effect, scope));
}

export function shortfallsOf({ shortfalls, obstacles = [] }: Plan): Shortfall[] {
  const known = new Map(obstacles.map((obstacle) => [obstacle.sentence, obstacle]));
  return shortfalls.map((sentence) => known.get(sentence) ?? { sentence });
}

export function isCautionedOf({ cautions = [] }: Plan, harm: Harm): boolean {
  return cautions.some((caution) => caution.harm === harm);
}

export function writtenPaths({ effects }: Pick<Plan, 'effects'>): string[] {
  return effects.flatMap((effect) => kindOf(effect).writes(effect));
}

/** Of a long answer, only the first piece. `tallyOfPlan` counts it all. */
export function itemsOf({ found, effects }: Pick<Plan, 'found' | 'effects'>): readonly Item[] {
  return (
    found ??
    // A long plan of file steps is its own list, and is not copied.
    (effects.every(isOwnItem) ? effects : undefined) ??
    effects.flatMap((effect): Item | Item[] => kindOf(effect).items?.(effect) ?? ('was' in effect ? effect : []))
  );
}

function isOwnItem(effect: Effect): effect is Effect & Item {
  return 'was' in effect && kindOf(effect).items === undefined;
}

export function tallyOfPlan(plan: Plan): Tally {
  return tallyOf(itemsOf(plan), plan.moreFound?.tally);
}

/** Secrets are masked in the whole contents, since a hunk alone might show a part of one. */
export function diffOf(plan: Plan, stored: Blobs, redact: Redact): string[] {
  const blobs: Blobs = { ...stored, get: (hash) => Buffer.from(redact(stored.get(hash).toString())) };
  const committed = new Set(plan.effects.flatMap((effect) => (effect.kind === 'branch' ? effect.name : [])));
  return plan.effects
    .filter((effect) => effect.kind !== 'push' || !committed.has(effect.name))
    .flatMap((effect) => kindOf(effect).diff?.(effect, (path) => shortPath(plan.base, path), blobs) ?? []);
}

/** Everything that the plan would send, in full. */
export function outgoingOf({ effects }: Plan): Outgoing[] {
  return effects.flatMap((effect, index) => {
    if (!isOutward(effect)) return [];
    const { fields, body } = kindOf(effect).inFull(effect);
    const filled = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ''));
    return {
      step: index + 1,
      kind: effect.kind,
      summary: describeOutward(effect),
      fields: filled,
      body,
    };
  });
}

/** The files of a plan, without the addresses that it sends to. */
export function filesOf({ found, effects }: Pick<Plan, 'found'> & { effects: readonly Effect[] }): readonly Item[] {
  return itemsOf({ found, effects: effects.filter((effect) => !isAddressed(effect)) });
}

export function filePaths(effects: readonly Effect[]): string[] {
  return filesOf({ effects }).map(({ path }) => path);
}

/** What a task leaves alone once the person has turned these steps down. A folder may be zipped again once it has changed. */
export function pathsToSpare(effects: readonly Effect[]): string[] {
  return filePaths(effects.filter((effect) => effect.kind !== 'pack' || effect.was.type !== 'folder'));
}

/** The folder that a plan works in. One that only sends has none. */
export function folderOf({ base, found, effects }: Plan): string | undefined {
  return !found && effects.every(isOutward) ? undefined : base;
}

export function shortPath(base: string, path: string): string {
  return base !== '/' && isWithin(base, path) ? relative(base, path) || '.' : tildePath(path);
}

/** One line for each effect, in the order that `--except` counts, or for each file of an answer. */
export function* eachStepLine(plan: Plan): Generator<string> {
  const show = (path: string): string => shortPath(plan.base, path);
  for (const { path, was } of eachFound(plan)) yield `${show(path)}  ${formatBytes(was.bytes)}`;
  for (const effect of plan.effects) yield kindOf(effect).describe(effect, show);
}

export function describeEffects(plan: Plan, { skip = 0, most = Infinity } = {}): string[] {
  const lines: string[] = [];
  let index = 0;
  for (const line of eachStepLine(plan)) {
    if (lines.length >= most) break;
    if (index++ >= skip) lines.push(line);
  }
  return lines;
}

export function countSteps(plan: Plan): number {
  return plan.found ? sizeOf(tallyOfPlan(plan)) : plan.effects.length;
}

export function totalBytes(items: readonly Item[]): number {
  return items.reduce((sum, item) => sum + item.was.bytes, 0);
}

/** "3 files, 1 folder and 1 mail" */
export function countItems(items: readonly Item[]): string {
  return countTally(tallyOf(items));
}

export function countTally(tally: Tally): string {
  const counts = new Map([
    ['file', 0],
    ['folder', 0],
  ]);
  for (const [type, count] of Object.entries(tally.counts)) {
    const noun = type === 'link' || type === 'special' ? 'file' : type;
    counts.set(noun, (counts.get(noun) ?? 0) + count);
  }
  const words = [...counts].flatMap(([noun, count]) =>
    count > 0 ? plural(count, noun, noun.endsWith('branch') ? `${noun}es` : undefined) : [],
  );
  return joinWords(words) || 'no files';
}

/** "3 files, 1.2 MB" */
export function measureItems(items: readonly Item[]): string {
  return measureTally(tallyOf(items));
}

export function measureTally(tally: Tally): string {
  return tally.bytes > 0 ? `${countTally(tally)}, ${formatBytes(tally.bytes)}` : countTally(tally);
}

/** An effect as --json gives it. */
export function effectView(effect: Effect): { kind: string; path: string; to?: string; branch?: string; ref?: string } {
  return {
    kind: effect.kind,
    path: effect.path,
    ...('to' in effect && { to: effect.to }),
    ...('name' in effect && { branch: effect.name }),
    ...('ref' in effect && { ref: effect.ref }),
  };
}
