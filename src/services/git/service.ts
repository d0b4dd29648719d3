// Repository chores. What stays on this machine and what reaches a remote are granted apart.
import { grantsOf } from '../../core/grants.js';
import { type RoutineCall, routineCall } from '../../tools/tool.js';
import type { Service } from '../service.js';
import { deleteRemoteBranch, pushRef } from './push.js';

export const localGit = {
  secrets: () => [],
  grant: 'git',
  require() {},
  describe: () => [
    'git: deleting local branches and making tags, with tools that you get while carrying out a contract that gives "changes". Both can be undone, so neither is an outside_action or removes files',
  ],
  async tools({ request }) {
    const { branchesTool, deleteBranchTool, tagTool } = await import('./local-tools.js');
    return { reading: [branchesTool(request)], staging: (view) => [deleteBranchTool(view), tagTool(view, request)] };
  },
  calls: {
    branches: routineCall('reads', 'git_branches', 'path'),
    deleteBranch: routineCall('stages', 'git_delete_branch', 'name'),
    tag: routineCall('stages', 'git_tag', 'name'),
  },
} satisfies Service;

export const remoteGit = {
  secrets: () => [],
  grant: 'push:REMOTE',
  require() {},
  describe: (task) =>
    grantsOf(task, 'push').map(
      (remote) =>
        `the git remote "${remote}": listing it, and staging pushes of tags and branches and deletions of branches. A push can be of the commit or the tag that the same run makes`,
    ),
  async tools(outside) {
    const { remoteTool, pushTool, deleteRemoteBranchTool } = await import('./remote-tools.js');
    return {
      reading: [remoteTool(outside)],
      staging: (view) => [pushTool(outside, view), deleteRemoteBranchTool(outside, view)],
    };
  },
  calls: {
    remoteRefs: routineCall('reads', 'git_remote'),
    pushTag: pushCall('tag'),
    pushBranch: pushCall('branch'),
    deleteRemoteBranch: routineCall('stages', 'git_delete_remote_branch', 'name'),
  },
  effects: { push_ref: pushRef, delete_remote_branch: deleteRemoteBranch },
} satisfies Service;

function pushCall(type: 'tag' | 'branch'): RoutineCall {
  return {
    reads: false,
    callOf: ([name, options]) => ({ tool: 'git_push', input: { ...Object(options), type, name } }),
  };
}
