// One run of a routine, on a stage. It gives a plan, and changes nothing.

import type { Reading } from '../../core/assessment.js';
import { shortHashOf } from '../../core/hash.js';
import type { Cursors, Routine } from '../../core/routine.js';
import { isoTime, localDay } from '../../core/wall-clock.js';
import { capitalise, formatBytes } from '../../core/words.js';
import type { Plan } from '../../effects/plan.js';
import { destroys, isOutward, kindOf, type OutwardEffect } from '../../effects/registry.js';
import type { Ending } from '../../engine/protocol.js';
import { runScript } from '../../engine/run.js';
import { commonFolder } from '../../home/paths.js';
import { stagedEffects } from '../../sandbox/plan.js';
import { Stage } from '../../sandbox/stage.js';
import { withServices } from '../../services/used.js';
import { blobsOf } from '../../store/blobs.js';
import { Outside } from '../../tools/outside.js';
import { commandsFor } from '../../tools/shell.js';
import type { ToolRequest } from '../../tools/tool.js';
import { Toolbox } from '../../tools/toolbox.js';
import { commitFor, reliedOn, withBranchesTidied } from '../staged.js';
import { CALLS, Calls, type Recording, TooManyCalls } from './calls.js';
import { codeOf, nameOfRoutine } from './source.js';

export interface RoutineRun {
  reading: Reading;
  routine: Routine;
  /** Its memory, and its time. */
  json: string;
  atMs: number;
  /** If not the task's own. */
  cursors?: Cursors;
  /** When that memory last changed. */
  sinceMs?: number;
  spared: ReadonlySet<string>;
  /** Of an earlier run, whose reads this one is to get again. */
  replay?: Recording;
}

export type Ran = { plan: Plan; handedOver?: string; recording: Recording } | Broke;

export interface Broke {
  /** A whole sentence, with the line and what it was reading. */
  error: string;
  /** A source was out of reach, so the code is not at fault. */
  isUnreachable: boolean;
}

const LARGEST_MEMORY_BYTES = 1_000_000;

export async function runRoutine(given: Omit<ToolRequest, 'ledger'>, run: RoutineRun): Promise<Ran> {
  // Nothing that a routine reads goes to a model.
  const request = { ...given, cursors: run.cursors ?? given.cursors, ledger: { sent() {} } };
  const { context, mandate, task } = request;
  const code = codeOf(run.routine, context.home);
  const outside = new Outside(request);
  const stage = new Stage(context.home, mandate, run.spared, task.text);
  stage.worksInPlace = true;
  try {
    return await withServices(outside, async (services) => {
      const toolbox = new Toolbox(stage.view, outside, services);
      const commands = commandsFor(stage, request, mandate.change.length > 0);
      const recording: Recording = run.replay ?? new Map();
      const calls = new Calls(stage, toolbox, commands, recording, run.replay !== undefined);
      const ending = await execute(request, run, code, calls);
      if ('error' in ending) return broke(run.routine, ending, calls, context.redact);

      const json = context.redact(String(ending.value));
      const day = localDay(run.atMs, context.settings.timezone).replace(/\D/g, '');
      const commit = calls.commitTitle ? commitFor(task, day, calls.commitTitle, run.atMs, context.redact) : undefined;
      const staged = stagedEffects(stage.view, blobsOf(context.home), outside.staged as OutwardEffect[], commit);
      const effects = withBranchesTidied(task, staged, run.spared);
      const handedOver = calls.handedOver.join('\n\n') || undefined;
      const fault = faultIn(json, handedOver !== undefined && effects.length > 0);
      if (fault) return broke(run.routine, { error: fault }, undefined, context.redact);
      const sends = effects.some(isOutward);
      const plan: Plan = {
        reading: run.reading,
        base: commonFolder(stage.view.roots),
        effects,
        coupled: effects.some((effect) => kindOf(effect).isAuthored),
        relies: effects.some(destroys) ? reliedOn(stage.view) : undefined,
        claims: [],
        checks: task.doneWhen === undefined || effects.length === 0 ? undefined : [await commands.check(task.doneWhen)],
        premises: sends || handedOver ? await toolbox.keepPremises([]) : undefined,
        remaking: sends
          ? { json: run.json, atMs: run.atMs, cursors: request.cursors ?? {}, code: shortHashOf(code), settled: [] }
          : undefined,
        news:
          calls.reports.length > 0
            ? { lines: calls.reports.join('\n').split(/\s*\n/), urgent: calls.isUrgent || undefined }
            : null,
        memory: {
          cursors: outside.cursors,
          routine: { origin: run.routine.origin, code, json, sinceMs: json === run.json ? run.sinceMs : run.atMs },
        },
        shortfalls: [...outside.sources.failures.map(({ sentence }) => sentence), ...calls.failures],
        notes: [],
        archives: [],
      };
      return { plan: plan.shortfalls.length > 0 ? { ...plan, memory: undefined } : plan, handedOver, recording };
    });
  } finally {
    stage.dispose();
  }
}

async function execute(
  { context }: ToolRequest,
  { routine, json, atMs }: RoutineRun,
  code: string,
  calls: Calls,
): Promise<Ending> {
  const { timezone, limits } = context.settings;
  const settings = routine.origin === 'watch' ? routine.settings : undefined;
  const given = { routine: { calls: CALLS, memory: json, now: isoTime(atMs, timezone), settings } };
  const deadline = AbortSignal.timeout(limits.timeMs);
  const ending = await runScript(
    { name: 'routine.js', form: 'module', code, given, timezone, nowMs: atMs },
    {
      timeMs: limits.scriptMs,
      signal: AbortSignal.any([context.signal, deadline]),
      answer: (name, input) => calls.answer(name, input),
    },
  ).catch((error): Ending => {
    if (error instanceof TooManyCalls) return { error: error.message };
    throw error;
  });
  return 'error' in ending && deadline.aborted ? { error: 'it reached limits.time' } : ending;
}

function faultIn(json: string, mixes: boolean): string | undefined {
  if (mixes) return 'it both handed over and staged changes, and may do only one of those in a run';
  if (!json.startsWith('{')) return 'demur.memory must stay an object';
  const bytes = Buffer.byteLength(json);
  return bytes > LARGEST_MEMORY_BYTES
    ? `its memory is ${formatBytes(bytes)}, and may be ${formatBytes(LARGEST_MEMORY_BYTES)}`
    : undefined;
}

function broke(
  routine: Routine,
  { error, line }: { error: string; line?: number },
  calls: Calls | undefined,
  redact: (text: string) => string,
): Broke {
  const { last } = calls ?? {};
  const isCallsOwn = last?.error?.startsWith(error.slice(0, 400)) === true;
  const isUnreachable = isCallsOwn && last?.isUnreachable === true;
  if (routine.origin === 'watch')
    return { error: redact(`The watch could not check. ${capitalise(error)}.`), isUnreachable };
  const where = [line && `at line ${line}`, last && `${isCallsOwn ? 'in' : 'after'} ${last.source}`]
    .filter(Boolean)
    .join(', ');
  const name = nameOfRoutine(routine);
  return {
    error: redact(
      `${routine.origin === 'own' ? 'The routine ' : ''}${name} failed${where && ` ${where}`}: ${error.replace(/\.$/, '')}.`,
    ),
    isUnreachable,
  };
}
