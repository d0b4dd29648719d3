import type { Agent } from '../../agent/agent.js';
import type { Reply } from '../../agent/answer/parse.js';
import { FROM_TERMINAL, reportOf, resolveEntry } from '../../agent/resolve.js';
import { entryView } from '../../outbox/view.js';
import { acting } from '../open.js';
import type { Output } from '../output.js';
import { anyFailed, printRun, runView } from '../print-run.js';
import { ruleView } from './rules.js';
import { undoView } from './undo.js';

export function resolve(out: Output, id: number, reply: Reply): Promise<void> {
  return acting(out, (agent) => answerAndPrint(out, agent, id, reply));
}

/** Without `withEntries`, an entry that the answer leads to is left for the caller to show. */
export async function answerAndPrint(
  out: Output,
  agent: Agent,
  id: number,
  reply: Reply,
  { withEntries = true } = {},
): Promise<void> {
  const resolution = await resolveEntry(agent, id, reply, FROM_TERMINAL);
  const { entry, runs, learnt, warnings } = resolution;
  out.warn(...warnings);
  if (anyFailed(agent, runs)) process.exitCode = 1;
  if (out.json) {
    const undos = runs.filter(({ body }) => body.undoes !== undefined).map((run) => undoView(agent, run));
    out.data({
      entry: entryView(entry),
      tasks: runs.slice(-1).map((run) => runView(agent, run)),
      undos: undos.length > 0 ? undos : undefined,
      rules: learnt?.rules.map(ruleView),
      remarks: learnt?.remarks,
    });
    return;
  }
  const { shown, remarks } = reportOf(agent, resolution);
  for (const run of shown) printRun(out, agent, withEntries ? run : { ...run, entryId: undefined });
  if (learnt) out.gap();
  for (const remark of remarks) out.line(remark);
}
