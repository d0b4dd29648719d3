// Completes a plan's steps on branches and tags, once it is known which commits the plan makes.
import { git } from '../effects/git.js';
import type { Branch } from '../effects/kinds/branch.js';
import { configOf, type DeleteBranch } from '../effects/kinds/delete-branch.js';
import { branchesInUse } from '../effects/refs.js';
import type { Effect } from '../effects/registry.js';
import type { Target } from '../effects/target.js';

/** Points the tags and pushes that named no commit at the plan's own, where it makes one. */
export function withOwnCommits(effects: readonly Effect[]): Effect[] {
  const branches = effects.filter((effect) => effect.kind === 'branch');
  const bind = <E extends { path: string; target: Target }>(effect: E): E => {
    const of = effect.target.followsWork && branches.find(({ path }) => path === effect.path);
    return of ? { ...effect, target: { ...effect.target, of } } : effect;
  };
  return effects.map((effect) => (effect.kind === 'tag' || effect.kind === 'push_ref' ? bind(effect) : effect));
}

/** Deletes the branches of the task's earlier runs that nobody has added to, amended, checked out or pushed. */
export function replacedBranches(made: Branch, stem: string): DeleteBranch[] {
  const { path } = made;
  const format = '--format=%(refname) %(objectname) %(committeremail)';
  const refs = git(path, ['for-each-ref', format, 'refs/heads', 'refs/remotes'])
    .split('\n')
    .map((line) => line.split(' '));
  const inUse = branchesInUse(path);
  const ownName = new RegExp(`^refs/heads/(demur[/-]${stem}-\\d+(-\\d+)?)$`);
  const taskIn = (message: string): string => message.slice(message.indexOf('\n')).trim();
  return refs.flatMap(([ref = '', commit = '', committer]): DeleteBranch[] => {
    const name = ownName.exec(ref)?.[1];
    if (!name || committer !== '<demur@localhost>' || inUse.has(name)) return [];
    const isPushed = refs.some(([other = '']) => other.startsWith('refs/remotes/') && other.endsWith(`/${name}`));
    const isOwn = taskIn(git(path, ['log', '-1', '--format=%B', commit, '--'])) === taskIn(made.message);
    return isOwn && !isPushed
      ? [{ kind: 'delete_branch', path, name, commit, replacedBy: made.name, config: configOf(path, name) }]
      : [];
  });
}
