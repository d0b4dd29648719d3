import type { Rehearsal } from '../../agent/dry-run.js';
import { runPass } from '../../agent/pass.js';
import { backingOffTasks, heldUpTasks } from '../../agent/views/tasks.js';
import { alertWithoutDatabase } from '../../agent/watchdog.js';
import { describeProblem, isError } from '../../core/problem.js';
import { Refusal } from '../../core/refusal.js';
import { plural } from '../../core/words.js';
import { countSteps, describeEffects, effectView } from '../../effects/plan.js';
import { countOpenEntries } from '../../outbox/entries.js';
import { optionView } from '../../outbox/view.js';
import { isPaidPlannerReady } from '../../planners/ask.js';
import { isPaused, PAUSED } from '../../store/pause.js';
import { acting, looking } from '../open.js';
import { type Output, styled } from '../output.js';
import { INDENT } from '../print-entry.js';
import { printDiff, printEvidence, printOutgoing } from '../print-evidence.js';
import { anyFailed, printPass, statusTag } from '../print-run.js';

const STEPS_SHOWN = 10;

export function run(out: Output, named: string | undefined, flags: { dryRun?: boolean }): Promise<void> {
  if (flags.dryRun) return dryRun(out, named);
  return pass(out, named).catch(async (error) => {
    // From cron, nobody reads the error.
    if (!(error instanceof Refusal) || error.exitCode === 1) await alertWithoutDatabase(out.home, error, Date.now());
    throw error;
  });
}

function pass(out: Output, named: string | undefined): Promise<void> {
  return acting(out, async (agent) => {
    const result = await runPass(agent, { named });
    if (result.busy) {
      result.warnings.push(
        `Another pass is running, so this one did nothing.${named ? ' Try again when it is over.' : ''}`,
      );
    }
    if (agent.signal.aborted) result.warnings.push('Stopped. The next pass carries on from here.');
    const paused = isPaused(agent.store);
    if (paused) result.warnings.push(PAUSED);
    const heldUp = named === undefined && !paused && !result.busy ? heldUpTasks(agent) : [];
    if (result.runs.length === 0 && !paused && !result.busy) heldUp.push(...backingOffTasks(agent));
    printPass(out, agent, result, heldUp);
    if (anyFailed(agent, result.runs)) process.exitCode = 1;
    else if (result.problems.some(isError)) process.exitCode = 2;
    if (out.json || result.busy) return;

    const open = countOpenEntries(agent.store);
    out.gap();
    if (result.runs.length + heldUp.length === 0 && !paused) out.line('Nothing was due.');
    if (open > 0)
      out.line(
        `The outbox has ${plural(open, 'entry', 'entries')}: `,
        out.command(process.stdout.isTTY ? 'demur review' : 'demur outbox'),
      );
  });
}

async function dryRun(out: Output, named: string | undefined): Promise<void> {
  // A dry run with Claude costs money, which has to be booked.
  let mayPay = false;
  await looking(out, (agent) => {
    mayPay = isPaidPlannerReady(agent) || agent.readQueue().tasks.some(({ model }) => model);
  });
  return (mayPay ? acting : looking)(out, async (agent) => {
    const rehearsals = await (await import('../../agent/dry-run.js')).rehearsePass(agent, named);
    const { problems } = agent.readQueue();
    if (out.json) {
      out.data({ tasks: rehearsals.map(rehearsalView), problems });
    } else {
      for (const rehearsal of rehearsals) printRehearsal(out, rehearsal);
      out.gap();
      out.line(rehearsals.length > 0 ? 'This was a dry run: nothing was changed.' : 'Nothing is due.');
    }
    out.warn(...problems.filter(isError).map(describeProblem));
    if (problems.some(isError)) process.exitCode = 2;
  });
}

function rehearsalView({ task, outcome, remark, options, claims }: Rehearsal): Record<string, unknown> {
  return {
    id: task.id,
    task: task.text,
    outcome,
    summary: remark,
    claims,
    options: options.map(({ option, plan }) => ({
      ...optionView(option),
      effects: plan?.effects.map(effectView) ?? [],
    })),
  };
}

function printRehearsal(out: Output, { task, outcome, remark, options, claims }: Rehearsal): void {
  out.gap();
  out.line(styled('bold', task.text), '  would be ', statusTag(outcome));
  if (remark) out.line(INDENT, remark);
  printEvidence(out, { claims }, INDENT);
  for (const { option, plan } of options) {
    const isOneOfMany = options.length > 1;
    const mark = styled('green', isOneOfMany && option.recommended ? '  (safest)' : '');
    out.line(
      INDENT,
      styled('bold', isOneOfMany ? `${option.key}  ` : ''),
      [option.text, option.consequence].filter(Boolean).join(': '),
      mark,
    );
    const [steps, total] = plan ? [describeEffects(plan, { most: STEPS_SHOWN }), countSteps(plan)] : [[], 0];
    const more = total > STEPS_SHOWN ? [`and ${total - STEPS_SHOWN} more (all are in --json)`] : [];
    for (const line of [...steps, ...more, ...(option.notes ?? [])]) out.line(INDENT, '   ', styled('dim', line));
    printDiff(out, option.diff ?? [], `${INDENT}   `);
    printOutgoing(out, option.outward, `${INDENT}   `);
    printEvidence(out, option, `${INDENT}   `);
  }
}
