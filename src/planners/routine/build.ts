// A routine's turn at its task. Claude is called only for what the routine hands over, or to repair one that it wrote.

import { Halt } from '../../core/halt.js';
import { Blocked } from '../../core/refusal.js';
import type { Routine } from '../../core/routine.js';
import { shellWord } from '../../core/words.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import type { BuildRequest, Request } from '../planner.js';
import { repeats } from '../staged.js';
import { type Broke, type Ran, type RoutineRun, runRoutine } from './run.js';

export async function build(request: Request, toBuild: BuildRequest): Promise<Plan> {
  const { context, remembers, mayRepair } = request;
  const { reading, spared, askClaude } = toBuild;
  const { routine } = reading;
  if (!routine) throw new Error('The reading has no routine');
  const saved = remembers.routine?.origin === routine.origin ? remembers.routine : undefined;
  const run = { reading, routine, json: saved?.json ?? '{}', sinceMs: saved?.sinceMs, atMs: context.now(), spared };
  const ran = await runRoutine(request, run);
  if (context.signal.aborted)
    throw new Halt({ verdict: 'deferred', reason: 'demur was stopped.', fix: 'The next pass runs it.' });
  if ('error' in ran) {
    if (routine.origin !== 'claude' || ran.isUnreachable || !mayRepair) throw failed(request, routine, ran);
    return askClaude({ repair: ran.error }).catch((error) => {
      const why =
        error instanceof Blocked
          ? error.reason
          : error instanceof Halt && error.stopped.verdict === 'failed'
            ? error.stopped.reason
            : undefined;
      throw why ? failed(request, routine, { ...ran, error: `${ran.error} It was not repaired: ${why}` }) : error;
    });
  }
  const isNew =
    routine.origin === 'own' && ran.plan.memory !== undefined && saved?.code !== ran.plan.memory.routine?.code;
  const again = isNew ? await runAgain(request, run, ran) : undefined;
  const warning =
    again &&
    ('error' in again
      ? `Tried a second time, with its new memory: ${again.error}`
      : hasSomethingToSay(again) &&
        'Tried a second time on the same reads, it spoke again. A watch should be silent then.');
  return planOfRun(request, toBuild, { ...ran, plan: { ...ran.plan, notes: warning ? [warning] : [] } });
}

export type Worked = Exclude<Ran, Broke>;

/** On the same reads, and the memory that the first run left. */
export function runAgain(request: Request, run: RoutineRun, { plan, recording }: Worked): Promise<Ran> {
  return runRoutine(request, {
    ...run,
    json: plan.memory?.routine?.json ?? run.json,
    cursors: plan.memory?.cursors,
    replay: recording,
  });
}

/** Writing the same file again is no news. */
export function hasSomethingToSay({ plan, handedOver }: Worked): boolean {
  return Boolean(plan.news || handedOver || plan.effects.some(isOutward));
}

/** The run's own plan, or Claude's if the routine has handed over. Its memory is then saved with Claude's work. */
export async function planOfRun(
  request: Request,
  { askClaude }: BuildRequest,
  { plan, handedOver }: Worked,
): Promise<Plan> {
  const [check] = plan.checks ?? [];
  if (check?.result === 'failed')
    throw new Halt({
      verdict: 'failed',
      reason: `The check "${check.name}" failed.`,
      fix: 'Nothing was applied.',
      checks: [check],
    });
  if (handedOver === undefined)
    return {
      ...plan,
      notes: [...plan.notes, ...repeats(request, plan.effects.filter(isOutward))],
      memory: plan.memory && { ...request.remembers, ...plan.memory },
    };

  const done = await askClaude({ handedOver, premises: plan.premises }).catch((error) => {
    if (!(error instanceof Blocked)) throw error;
    // Blocked would have the routine run again at every pass.
    throw new Halt({
      verdict: 'failed',
      reason: `The routine found something new, and could not hand it over. ${error.reason}`,
      fix: `${error.fix} Nothing counts as seen.`,
    });
  });
  const shortfalls = [...plan.shortfalls, ...done.shortfalls];
  const isReported = done.news === undefined ? done.effects.length === 0 : done.news !== null;
  return {
    ...done,
    reading: plan.reading,
    routineWas: plan.routineWas,
    assumed: plan.assumed || done.assumed ? [...(plan.assumed ?? []), ...(done.assumed ?? [])] : undefined,
    shortfalls,
    notes: [...plan.notes, ...done.notes],
    news:
      plan.news || isReported
        ? { lines: plan.news?.lines ?? [], urgent: plan.news?.urgent || done.news?.urgent }
        : null,
    memory: shortfalls.length > 0 ? undefined : { ...done.memory, ...plan.memory },
  };
}

function failed({ task }: Request, { origin }: Routine, { error, isUnreachable }: Broke): Halt {
  const next = task.every ? 'It is tried again at its next run.' : '';
  const remedy = {
    own: 'Correct the routine and retry.',
    watch: '',
    claude: `Retry to give Claude another try, or drop the routine with \`demur routine ${shellWord(task.id)} --forget\`.`,
  }[origin];
  return new Halt({
    verdict: 'failed',
    reason: error,
    fix: ['Nothing was applied or remembered.', isUnreachable ? '' : remedy, next].filter(Boolean).join(' '),
  });
}
