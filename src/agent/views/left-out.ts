// Options often share files. One that the person left out under any option is left out of the option that they choose.

import { dirname } from 'node:path';
import type { Entry, Option } from '../../core/entry.js';
import { filePaths, findPlan, stepHash } from '../../effects/plan.js';
import { type Effect, isOutward } from '../../effects/registry.js';
import type { Agent } from '../agent.js';

/** Step numbers, by the key of their option. */
export type LeftOut = ReadonlyMap<string, readonly number[]>;

export function stepsLeftOut({ store }: Agent, entry: Entry, chosen: Option, leftOut: LeftOut): number[] {
  const effectsOf = ({ planId }: Option): Effect[] =>
    planId === undefined ? [] : (findPlan(store, planId)?.effects ?? []);
  const own = leftOut.get(chosen.key) ?? [];
  const elsewhere = entry.options
    .filter((option) => option !== chosen && leftOut.get(option.key)?.length)
    .flatMap((option) => {
      const effects = effectsOf(option);
      return (leftOut.get(option.key) ?? []).flatMap((number) => effects[number - 1] ?? []);
    });
  if (elsewhere.length === 0) return [...own];

  const unsent = new Set(elsewhere.filter(isOutward).map(stepHash));
  const paths = new Set(filePaths(elsewhere));
  const holders = new Set([...paths].flatMap(withItsFolders));
  const isTouched = (path: string): boolean =>
    holders.has(path) || withItsFolders(path).some((each) => paths.has(each));
  const shared = effectsOf(chosen).flatMap((effect, index) =>
    (isOutward(effect) ? unsent.has(stepHash(effect)) : filePaths([effect]).some(isTouched)) ? index + 1 : [],
  );
  return [...new Set([...own, ...shared])].sort((a, b) => a - b);
}

function withItsFolders(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withItsFolders(dirname(path))];
}
