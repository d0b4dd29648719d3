// What a recurring task that Claude does carries from run to run: its last report, its assumptions and a note.

import { describeQuestion } from '../../core/evidence.js';
import { localTime } from '../../core/wall-clock.js';
import type { Plan } from '../../effects/plan.js';
import type { ContractRequest, Request } from '../planner.js';
import { sealed } from './briefing.js';
import type { Finished } from './built-plan.js';

const MOST_ASSUMPTIONS = 20;
const LONGEST_SHOWN_MEMORY = 3000;

/** For the opening message. It was made from material, and so is sealed like any. */
export function earlierRuns(
  { remembers, context }: Request,
  { reading, repair, handedOver }: ContractRequest,
): string[] {
  const { lastReport, assumptions = [], note, routine } = remembers;
  const current = reading.routine?.origin === 'claude' ? reading.routine : undefined;
  const code =
    handedOver === undefined ? (current?.code ?? (routine?.origin === 'claude' ? routine.code : undefined)) : undefined;
  const settled = [...(current?.definitions ?? []), ...assumptions];
  const parts = [
    lastReport &&
      `You last told the person, at ${localTime(lastReport.atMs, context.settings.timezone)}:\n${lastReport.lines.join('\n')}`,
    settled.length > 0 && `Assumed so far:\n${settled.join('\n')}`,
    note && `Your note:\n${note}`,
    code &&
      `Your earlier routine:\n${code}\nIts memory, which a new one starts with:\n${(routine?.json ?? '{}').slice(0, LONGEST_SHOWN_MEMORY)}`,
    repair && `It needs repair. ${repair}`,
  ].filter(Boolean);
  return parts.length > 0 ? [sealed('earlier-runs', parts.join('\n\n'))] : [];
}

export function withMemory(
  { task, remembers, context }: Request,
  { assessment }: ContractRequest,
  plan: Plan,
  { tell, note, claims, cursors }: Finished,
): Plan {
  if (!task.every) return plan;
  const isReported = tell === undefined ? plan.effects.length === 0 : tell !== 'nothing' || plan.shortfalls.length > 0;
  const known = remembers.assumptions ?? [];
  // One that it has made before is not put to the person again.
  const assumed = plan.assumed?.filter((question) => !known.includes(describeQuestion(question)));
  const all = [...(assessment.questions ?? []), ...(assumed ?? [])]
    .filter((question) => question.assumed)
    .map(describeQuestion);
  const memory = {
    ...remembers,
    ...(isReported && { lastReport: { atMs: context.now(), lines: claims.map(({ text }) => text) } }),
    assumptions: [...new Set([...known, ...all])].slice(-MOST_ASSUMPTIONS),
    cursors,
    note: note ?? remembers.note,
  };
  const news = isReported ? { lines: [], urgent: tell === 'urgent' || undefined } : null;
  return {
    ...plan,
    news,
    assumed: assumed?.length ? assumed : undefined,
    memory: plan.shortfalls.length > 0 ? undefined : memory,
  };
}
