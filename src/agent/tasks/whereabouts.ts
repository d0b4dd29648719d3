// Notices a home that has been moved or copied, and a disk that is away.

import { isAbsolute } from 'node:path';
import { Blocked } from '../../core/refusal.js';
import type { Task } from '../../core/task.js';
import { effectiveJobs } from '../../effects/journal.js';
import { loadPlan, type Plan, writtenPaths } from '../../effects/plan.js';
import { foldersOf, requireMounted, type Shift, shiftsOf, siteOf } from '../../effects/site.js';
import { grantedFolder, pathOfWritten, writtenFolders } from '../../fence/mandate-for.js';
import { makePrivate } from '../../home/own-files.js';
import { expandTilde, isFolder, isWithin, tildePath } from '../../home/paths.js';
import { followRulesTo } from '../../memory/rules.js';
import { rememberDisks } from '../../store/disks.js';
import { followFolder } from '../../store/left-alone.js';
import { readMeta, writeMeta } from '../../store/meta.js';
import { allTasks, taskById } from '../../store/tasks.js';
import type { Agent } from '../agent.js';
import { transition } from '../transition.js';
import { replanWouldCostOrResend } from './due.js';

/** Where the plan's folders have gone since it was made, if anywhere. Blocked if one of them can't be found. */
export function whereaboutsOf(agent: Agent, plan: Plan, signature: string): Shift[] | Blocked {
  try {
    return plan.site ? shiftsOf(plan.site, agent.home) : shiftsWithoutSite(agent, plan, signature);
  } catch (error) {
    if (error instanceof Blocked) return error;
    throw error;
  }
}

export function isInPlace(whereabouts: Shift[] | Blocked): boolean {
  return !(whereabouts instanceof Blocked) && whereabouts.length === 0;
}

/** Carries over what was remembered of the folders that move with the home. Returns what to tell the person. */
export function followHome(agent: Agent): string[] {
  const { store, home, settings } = agent;
  const before = readMeta(store, 'homeDir');
  if (before === home.dir) return [];
  makePrivate(home);
  store.transaction(() => {
    writeMeta(store, 'homeDir', home.dir);
    if (before === undefined) return rememberEarlierDisks(agent);
    for (const task of agent.readQueue().tasks) {
      const shifts = writtenFolders(task, settings)
        .map((written) => ({ from: pathOfWritten(written, before), to: pathOfWritten(written, home.dir) }))
        .filter(({ from, to }) => from !== to);
      for (const { from, to } of shifts) {
        followFolder(store, from, to);
        followRulesTo(store, from, to);
      }
      const record = taskById(store, task.id);
      if (shifts.length > 0 && record?.status === 'waiting' && !replanWouldCostOrResend(agent, record.key))
        transition(agent, record.key, { type: 'outdated' });
    }
  });
  if (before === undefined) return [];
  return [
    `This home was at ${tildePath(before)}. Folders that are written relative to it are now taken from here, and their standing permissions have to be given again.`,
  ];
}

/** For a home from before schema 3: the disks that its tasks last worked on, as far as they are mounted today. */
function rememberEarlierDisks({ store, home }: Agent): void {
  const plans = allTasks(store).flatMap(({ key }) =>
    effectiveJobs(store, key)
      .slice(0, 1)
      .map(({ planId }) => loadPlan(store, planId)),
  );
  rememberDisks(store, siteOf(home, [], foldersOf(plans.flatMap(writtenPaths))).disks);
}

/** A plan from before schema 3 knows only its paths, so the task's line has to say where they should be. */
function shiftsWithoutSite({ home, store, settings, readQueue }: Agent, plan: Plan, signature: string): Shift[] {
  const paths = writtenPaths(plan);
  if (paths.length === 0) return [];
  requireMounted(store, foldersOf(paths));
  const task: Task | undefined = readQueue().tasks.find((each) => each.signature === signature);
  const written = task ? writtenFolders(task, settings) : [];
  const movesWithHome = written.some((folder) => !isAbsolute(expandTilde(folder)));
  const isOwnLine = task !== undefined && task.in.length > 0;
  if (!movesWithHome && !isOwnLine && isFolder(plan.base)) return [];

  const now = written.map((folder) => grantedFolder(folder, home).path);
  if (paths.every((path) => now.some((folder) => isWithin(folder, path)))) return [];
  const [only, second] = now;
  if (isOwnLine && only && !second && paths.every((path) => isWithin(plan.base, path)))
    return [{ from: plan.base, to: only }];
  throw new Blocked(
    `${tildePath(plan.base)} is no longer this task's folder.`,
    'Put the folder, or the home, back where it was.',
  );
}
