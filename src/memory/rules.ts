// What the person has said once, for always. Each rule is visible, bound to folders, and gone the moment it is removed.

import * as z from 'zod';
import { Harm } from '../core/caution.js';
import { describeGrant, Grant } from '../core/grants.js';
import { hashOfData } from '../core/hash.js';
import { localDay, type Zone } from '../core/wall-clock.js';
import { formatBytes, joinWords, plural } from '../core/words.js';
import { isWithin, tildePath } from '../home/paths.js';
import { json, maybe, type Store } from '../store/database.js';

const Folders = z.array(z.string()).min(1);

const RuleBody = z.discriminatedUnion('kind', [
  /** One of the built-in planner's readings of a word. */
  z.object({ kind: z.literal('meaning'), folders: Folders, term: z.string(), choice: z.string() }),
  /** An answer in words. `terms` are the built-in planner's words that it was about, if any. */
  z.object({
    kind: z.literal('answer'),
    folders: Folders,
    terms: z.array(z.string()),
    asked: z.string(),
    text: z.string(),
  }),
  /** Folders and hosts that one task's line names, and that the person has allowed it. */
  Grant.extend({ kind: z.literal('grant'), taskKey: z.number(), signature: z.string() }),
  /** The only kind that lets something irreversible happen. */
  z.object({
    kind: z.literal('permission'),
    folders: Folders,
    taskKey: z.number(),
    signature: z.string(),
    /** A digest of the recipe, and the same in words. */
    recipe: z.string(),
    reading: z.string(),
    /** How long undo was on offer when the person said yes. */
    keepDays: z.number(),
    mostFiles: z.number(),
    mostBytes: z.number(),
    /** What the approved plan warned of, which later ones may do too. */
    harms: z.array(Harm).optional(),
  }),
]);
export type RuleBody = z.infer<typeof RuleBody>;

const Rule = z.object({
  id: z.number(),
  body: json(RuleBody),
  madeMs: z.number(),
  entryId: z.number(),
  /** The task whose entry it came from. */
  task: z.string(),
  uses: z.number(),
  usedMs: maybe(z.number()),
});
export type Rule = z.infer<typeof Rule>;

export function allRules(store: Store): Rule[] {
  return store.all(
    Rule,
    'SELECT id, body, made_ms AS madeMs, entry_id AS entryId, task, uses, used_ms AS usedMs FROM rules ORDER BY id',
  );
}

/** The rule that a new one would replace, since it is about the same thing. */
export function ruleLike(store: Store, body: RuleBody): { rule: Rule; isSame: boolean } | undefined {
  const rule = allRules(store).find((each) => subjectOf(each.body) === subjectOf(body));
  return rule && { rule, isSame: hashOfData(rule.body) === hashOfData(RuleBody.parse(body)) };
}

export function insertRule(store: Store, rule: Pick<Rule, 'body' | 'madeMs' | 'entryId' | 'task'>): Rule {
  const sql = 'INSERT INTO rules (body, made_ms, entry_id, task) VALUES (?, ?, ?, ?)';
  const id = store.run(sql, JSON.stringify(rule.body), rule.madeMs, rule.entryId, rule.task);
  return { ...rule, id, uses: 0, usedMs: undefined };
}

export function deleteRule(store: Store, id: number): void {
  store.run('DELETE FROM rules WHERE id = ?', id);
}

/** Its standing permissions and its grants. */
export function permissionsOf(store: Store, taskKey: number): Rule[] {
  return allRules(store).filter(({ body }) => 'taskKey' in body && body.taskKey === taskKey);
}

/** What a word means in a folder follows that folder. A standing permission or a grant does not. */
export function followRulesTo(store: Store, from: string, to: string): void {
  for (const { id, body } of allRules(store).filter((rule) => !('taskKey' in rule.body))) {
    const folders = body.folders.map((folder) => (isWithin(from, folder) ? to + folder.slice(from.length) : folder));
    store.run('UPDATE rules SET body = ? WHERE id = ?', JSON.stringify({ ...body, folders }), id);
  }
}

export function countUse(store: Store, id: number, nowMs: number): void {
  store.run('UPDATE rules SET uses = uses + 1, used_ms = ? WHERE id = ?', nowMs, id);
}

/** The rules about meaning that hold in all of these folders. The one for the nearest folder comes first, then the newest. */
export function rulesFor(store: Store, folders: readonly string[]): Rule[] {
  const depth = ({ body }: Rule): number => Math.min(...body.folders.map((folder) => folder.length));
  return allRules(store)
    .filter(
      ({ body }) =>
        !('taskKey' in body) &&
        folders.length > 0 &&
        folders.every((folder) => body.folders.some((own) => isWithin(own, folder))),
    )
    .sort((a, b) => depth(b) - depth(a) || b.id - a.id);
}

export function describeRule({ body, task }: Rule): string {
  const where = `In ${joinWords(body.folders.map(tildePath))}`;
  switch (body.kind) {
    case 'meaning':
      return `${where}, "${body.term}" means ${body.choice}.`;
    case 'answer':
      return `${where}, the answer to "${body.asked}" is "${body.text}".`;
    case 'grant':
      return `"${task}" may ${describeGrant(body, tildePath)}.`;
    case 'permission':
      return `${where}, "${task}" may do this unasked, up to ${plural(body.mostFiles, 'file')} and ${formatBytes(body.mostBytes)} a run${body.harms ? `, even where it ${joinWords(body.harms, 'or')}` : ''}: ${body.reading}.`;
  }
}

export function describeUse({ body, entryId, task, madeMs, usedMs, uses }: Rule, timezone: Zone): string {
  if (body.kind === 'grant')
    return `From #${entryId} on ${localDay(madeMs, timezone)}; it lasts until the line is edited.`;
  const used =
    usedMs === undefined ? 'not used yet' : `used ${plural(uses, 'time')}, last on ${localDay(usedMs, timezone)}`;
  return `From #${entryId} "${task}" on ${localDay(madeMs, timezone)}; ${used}.`;
}

function subjectOf(body: RuleBody): string {
  if (body.kind === 'permission') return `permission ${body.taskKey}`;
  if (body.kind === 'grant') return JSON.stringify([body.taskKey, body.folders, body.hosts]);
  const about = body.kind === 'meaning' ? body.term : body.terms.join() || body.asked;
  return JSON.stringify([body.folders.toSorted(), about]);
}
