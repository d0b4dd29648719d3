import { undoTask } from '../../agent/undo.js';
import { shellWord } from '../../core/words.js';
import { acting } from '../open.js';
import type { Output } from '../output.js';
import { INDENT } from '../print-entry.js';
import { printRun, runView } from '../print-run.js';

export function undo(out: Output, name: string, which: { runId?: number; note?: string }): Promise<void> {
  return acting(out, async (agent) => {
    const { run, warnings } = await undoTask(agent, name, which);
    const isWhole = run.outcome === 'undone' && !run.body.problems?.length;
    out.warn(...warnings);
    if (out.json) {
      out.data({ ...runView(run), outcome: isWhole ? 'undone' : run.outcome === 'undone' ? 'partial' : 'deferred' });
      return;
    }
    printRun(out, agent, run);
    if (isWhole)
      out.line(INDENT, 'It is not redone unless you ask: ', out.command(`demur run ${shellWord(run.taskId)}`));
    else if (run.outcome === 'undone')
      out.line(INDENT, 'What is named above was left as it is. `demur undo` of this task tries those again.');
    else out.line(INDENT, 'A pass is busy. It will undo this as soon as it can.');
  });
}
