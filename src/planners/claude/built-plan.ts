// The plan of a finished build: what was staged, and what the person should know about it.

import { resolve } from 'node:path';
import { type Check, type Claim, describeCheck, type Question } from '../../core/evidence.js';
import { reachesOutside } from '../../core/grants.js';
import { filePaths, type Plan, shortPath } from '../../effects/plan.js';
import { describeOutward, destroys, type Effect, kindOf, type OutwardEffect } from '../../effects/registry.js';
import { commonFolder, expandTilde, isWithin } from '../../home/paths.js';
import { stagedEffects } from '../../sandbox/plan.js';
import type { Stage } from '../../sandbox/stage.js';
import type { View } from '../../sandbox/view.js';
import type { ServiceTools } from '../../services/service.js';
import { blobsOf } from '../../store/blobs.js';
import type { Outside } from '../../tools/outside.js';
import type { ContractRequest, Request } from '../planner.js';
import { commitFor, reliedOn, repeats, withBranchesTidied } from '../staged.js';
import { unfinished } from './conversation.js';

export interface Finished {
  title: string;
  claims: Claim[];
  checks: Check[];
  leftUndone: string[];
  assumed?: Question[];
  /** For a task that repeats. */
  tell?: 'nothing' | 'report' | 'urgent';
  note?: string;
  cursors?: Record<string, unknown>;
}

const MOST_NAMED = 5;

export function planOf(
  request: Request,
  { reading, contract, assessment, spared }: ContractRequest,
  stage: Stage,
  outside: Outside,
  finished: Finished,
): Plan {
  const { task, context, ledger } = request;
  const { claims, checks } = finished;
  const staged = outside.staged as OutwardEffect[];
  const { outward, held } = apartFromBranches(stage.view, staged);
  const commit = commitFor(task, ledger.open() ?? 'dry-run', finished.title, context.now(), context.redact);
  const effects = withBranchesTidied(task, stagedEffects(stage.view, blobsOf(context.home), outward, commit), spared);
  const refusals = [...stage.refusals, ...outside.refusals];
  if ((contract.gives === 'changes' || finished.tell === 'nothing') && effects.length === 0)
    requireReasonToStop(refusals, finished);

  const base = commonFolder(stage.view.roots);
  const beyond = beyondContract(
    contract.paths.length > 0 ? effects : [],
    contract.paths,
    stage.view.roots[0] ?? base,
  ).map((path) => shortPath(base, path));
  // With nothing changed at all, the evidence has said why. With files changed and nothing to send, a part is missing.
  const isDropped = effects.length > 0 && outside.staged.length === 0 && !task.ticket;
  return {
    reading,
    base,
    effects,
    coupled: effects.some((effect) => kindOf(effect).isAuthored),
    claims,
    checks,
    assumed: finished.assumed?.length ? finished.assumed : undefined,
    relies: effects.some(destroys) ? reliedOn(stage.view) : undefined,
    shortfalls: [
      ...(contract.outside_action && !reachesOutside(task)
        ? [`Left to you, since the task's "allow" does not grant it: ${contract.outside_action}`]
        : []),
      ...(contract.outside_action && reachesOutside(task) && isDropped
        ? [`Not prepared: ${contract.outside_action}`]
        : []),
      ...outside.unread.shortfalls,
      ...held.map(
        (effect) =>
          `Held back, since the change is on a branch and not in the files that a command sees: ${describeOutward(effect)}. Merge it, then ask for this`,
      ),
      ...finished.leftUndone.map((part) => `Left undone: ${part}`),
      ...stage.leftOut.map((path) => `Your uncommitted ${shortPath(base, path)} could not be included`),
    ],
    notes: [
      ...(assessment.warnings ?? []).map((warning) => `Claude met an instruction in the material: ${warning}`),
      ...repeats(request, staged),
      ...outside.unread.notes,
      ...effects.flatMap((effect) => kindOf(effect).note?.(effect) ?? []),
      ...(beyond.length > 0
        ? [
            `Beyond the paths that it proposed: ${beyond.slice(0, MOST_NAMED).join(', ')}${beyond.length > MOST_NAMED ? ', ...' : ''}`,
          ]
        : []),
      ...refusals.slice(0, MOST_NAMED).map((refusal) => `Not allowed: ${refusal}`),
    ],
    archives: [],
  };
}

/** With what the task's services would have follow it. */
export function withAfterwards(plan: Plan, services: readonly ServiceTools[]): Plan {
  const { claims = [], checks = [], shortfalls } = plan;
  const branches = plan.effects.filter((effect) => effect.kind === 'branch');
  const following = services.flatMap((tools) => tools.afterwards?.({ branches, claims, checks, shortfalls }) ?? []);
  const afterwards = following.flatMap(({ effects }) => effects as OutwardEffect[]);
  return {
    ...plan,
    shortfalls: [...shortfalls, ...following.flatMap((each) => each.shortfalls)],
    ...(afterwards.length > 0 && { afterwards }),
  };
}

/** A command that runs in a repository would not see what went to a branch. It is left out, with all that follows it. */
function apartFromBranches(view: View, staged: readonly OutwardEffect[]): { outward: Effect[]; held: Effect[] } {
  const tops = [...view.staged.keys()].flatMap((path) => view.checkoutOf(path)?.repository.top ?? []);
  const isBlind = (effect: OutwardEffect): boolean => tops.some((top) => kindOf(effect).runsIn?.(effect, top));
  const count = staged.some(isBlind) ? staged.findIndex(isBlind) : staged.length;
  return { outward: staged.slice(0, count), held: staged.slice(count) };
}

/** Changing nothing counts as done only on evidence, and never when the reason is that it could not. */
function requireReasonToStop(refusals: readonly string[], { claims, checks }: Finished): void {
  const [refusal] = refusals;
  const unpassed = checks.find(({ result }) => result !== 'passed');
  if (refusal) throw unfinished(`Claude changed nothing: ${refusal}.`);
  if (unpassed) throw unfinished(`Claude changed nothing. ${describeCheck(unpassed)}.`);
  if (claims.some(({ status }) => status === 'verified')) return;
  throw unfinished('Claude said that it had finished, but it changed nothing and showed no evidence.', claims[0]?.text);
}

function beyondContract(effects: Effect[], proposed: readonly string[], first: string): string[] {
  const folders = proposed.map((path) => resolve(first, expandTilde(path).replace(/[^/]*[*?].*$/, '')));
  const onFiles = effects.filter(({ kind }) => kind !== 'tag' && kind !== 'delete_branch');
  return filePaths(onFiles).filter((path) => !folders.some((folder) => isWithin(folder, path)));
}
