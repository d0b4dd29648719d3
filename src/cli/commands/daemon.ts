import { runDaemon } from '../../agent/daemon.js';
import { noteServicePass, noteServiceStart } from '../../agent/service-proof.js';
import { tildePath } from '../../home/paths.js';
import { stopSignal } from '../open.js';
import type { Output } from '../output.js';
import { printPass } from '../print-run.js';

export async function daemon(out: Output): Promise<void> {
  const isService = process.env.DEMUR_SERVICE !== undefined;
  let toldProblems = '[]';
  await runDaemon(out.home, {
    signal: stopSignal(),
    onStart(agent) {
      if (isService) noteServiceStart(agent);
      else out.warn(`Watching ${tildePath(out.home.queue)}. Ctrl-C stops it.`);
    },
    onTrouble: out.refuse,
    onPass(agent, result) {
      if (isService && !result.busy) noteServicePass(agent);
      // The same mistake is printed once, not at every tick.
      const problems =
        result.problems.length === 0 || JSON.stringify(result.problems) === toldProblems ? [] : result.problems;
      if (problems.length > 0) toldProblems = JSON.stringify(problems);
      if (result.runs.length + result.warnings.length + problems.length > 0)
        printPass(out, agent, { ...result, problems });
    },
  });
}
