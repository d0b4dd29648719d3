import { isAbsolute, relative, resolve } from 'node:path';
import { addTask } from '../../agent/add.js';
import { surveyTasks } from '../../agent/survey.js';
import { expandTilde, isWithin, realPath, tildePath } from '../../home/paths.js';
import { acting } from '../open.js';
import type { Output } from '../output.js';
import { printTask } from '../print-task.js';

const STATUS = {
  added: 'Added to queue.yaml.',
  again: 'It is in queue.yaml already, and will now run again.',
  present: 'It is in queue.yaml already.',
};

export function add(out: Output, text: string, flags: { in?: string[]; every?: string }): Promise<void> {
  const folders = flags.in?.map((folder) => asSeenFromHome(out, folder));
  const item = {
    task: text.trim().replace(/\s*\n\s*/g, ' '),
    in: folders?.length === 1 ? folders[0] : folders,
    every: flags.every,
  };
  return acting(out, async (agent) => {
    const { task, status } = await addTask(agent, item);
    if (out.json) {
      out.data({ id: task.id, task: task.text, line: task.line, status });
      return;
    }
    out.line(STATUS[status]);
    for (const state of surveyTasks(agent).filter((each) => each.task.id === task.id))
      await printTask(out, agent, state);
  });
}

/** A folder on the command line is relative to where the person is; in the queue it is relative to the home. */
function asSeenFromHome({ home }: Output, folder: string): string {
  if (folder.trim() === '') return folder;
  if (isAbsolute(expandTilde(folder))) return tildePath(folder);
  const path = realPath(resolve(folder));
  return isWithin(home.dir, path) ? relative(home.dir, path) || '.' : tildePath(path);
}
