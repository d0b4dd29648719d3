// The second conversation: one reading, carried out on a stage. It ends by `finish`, by `ask` or with a routine.

import type { Contract } from '../../core/assessment.js';
import { describeClaim, describeQuestion } from '../../core/evidence.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { tildePath } from '../../home/paths.js';
import { Stage } from '../../sandbox/stage.js';
import { withServices } from '../../services/used.js';
import { changeTools } from '../../tools/change.js';
import { Outside } from '../../tools/outside.js';
import { commandsFor } from '../../tools/shell.js';
import { Toolbox } from '../../tools/toolbox.js';
import type { BuildRequest, ContractRequest, Request } from '../planner.js';
import { planOfRun, type Worked } from '../routine/build.js';
import { accountOf } from './account.js';
import { type BatchEnded, earlierBatches, nextBatchTool } from './batches.js';
import { briefing, systemPrompt, tagged } from './briefing.js';
import { dollarsLeft, requireBudget } from './budget.js';
import { type Finished, planOf, withAfterwards } from './built-plan.js';
import { type Conversation, converse } from './conversation.js';
import { askTool, finishTool } from './endings.js';
import { earlierRuns, withMemory } from './memory.js';
import { routineTools } from './routine-tools.js';
import { Session } from './session.js';

export async function build(request: Request, given: BuildRequest): Promise<Plan> {
  const contract = given.handedOver === undefined ? given.reading.contract : undefined;
  const toBuild = { ...given, contract: contract ?? contractFor(given) };
  const ended = await buildOnStage(request, toBuild);
  // A new routine may hand over at once, which is another conversation.
  return 'recording' in ended
    ? planOfRun(request, toBuild, ended)
    : withMemory(request, toBuild, ended.plan, ended.finished);
}

async function buildOnStage(
  request: Request,
  toBuild: ContractRequest,
): Promise<Worked | { plan: Plan; finished: Finished }> {
  const { context, mandate, task, answers } = request;
  const { assessment, spared, premises = assessment.premises } = toBuild;
  const outside = new Outside(request, assessment.sources);
  const stage = new Stage(context.home, mandate, spared, [task, ...answers].map(({ text }) => text).join(' '));
  try {
    if (assessment.isAnswered) {
      outside.requireSomeSource('finished');
      const finished = { title: '', claims: assessment.claims ?? [], checks: [], leftUndone: [] };
      return { plan: planOf(request, toBuild, stage, outside, finished), finished };
    }
    requireBudget(request, accountOf(context));
    return await withServices(outside, async (services) => {
      const session = new Session(request, new Toolbox(stage.view, outside, services, premises));
      const finished = await carryOut(request, toBuild, stage, session);
      if ('recording' in finished) return finished;
      outside.requireSomeSource('finished');
      finished.cursors = outside.cursors;
      const plan = withAfterwards(planOf(request, toBuild, stage, outside, finished), services);
      const sends = plan.afterwards !== undefined || plan.effects.some(isOutward);
      return {
        plan: sends ? { ...plan, premises: await session.toolbox.keepPremises(session.evidence.quotes) } : plan,
        finished,
      };
    });
  } finally {
    stage.dispose();
  }
}

async function carryOut(
  request: Request,
  toBuild: ContractRequest,
  stage: Stage,
  session: Session,
): Promise<Finished | Worked> {
  const { context, mandate, task, ledger } = request;
  const { contract, reading, assessment, handedOver, repair } = toBuild;
  const { view } = stage;
  const { evidence, toolbox } = session;
  const changes = contract.gives === 'changes' && mandate.change.length > 0 && repair === undefined;
  const sends = (contract.gives === 'changes' || contract.outside_action !== undefined) && repair === undefined;
  const writesRoutine = task.every !== undefined && handedOver === undefined && !task.ticket;
  // An answer is about the files as they are. A change is built on the last commit, where there is one.
  if (changes) stage.checkOut(contract.paths, contract.uses_uncommitted);
  const commands = commandsFor(stage, request, changes);
  const terms = [
    reading.text,
    ...contract.steps,
    ...(contract.outside_action ? [`Outside action: ${contract.outside_action} ${contract.initial_state ?? ''}`] : []),
    ...(assessment.questions ?? []).filter((question) => question.assumed).map(describeQuestion),
    ...view.checkouts.map(
      ({ folder }) =>
        `${tildePath(folder)} shows the last commit${contract.uses_uncommitted ? ' with the uncommitted work' : ', without uncommitted work'}. Changes there go to a new branch.`,
    ),
  ];
  const opening = [
    briefing(request),
    tagged('reading', terms.join('\n')),
    tagged('assessment_notes', (assessment.claims ?? []).map(describeClaim).join('\n') || 'none'),
    ...earlierRuns(request, toBuild),
    await session.open(
      handedOver === undefined ? ledger.results : [],
      handedOver === undefined ? reading.reads : [],
      handedOver,
    ),
  ];
  const conversation: Conversation<Finished | Worked | BatchEnded> = {
    activity: 'Claude is working, turn',
    system: systemPrompt(request, 'build', ...(task.every ? ['recurring'] : []), ...(writesRoutine ? ['routine'] : [])),
    opening: opening.join('\n'),
    tools: [
      ...session.tools,
      ...(changes ? changeTools(stage, toolbox.wholeReads, context.redact, (call) => session.textOf(call)) : []),
      ...(task.allow.includes('shell') && view.roots.length > 0 ? [commands.tool] : []),
      ...toolbox.services.flatMap(
        (tools) => (sends && tools.staging?.(view, changes ? stage.write.bind(stage) : undefined)) || [],
      ),
      ...(writesRoutine ? routineTools(request, toBuild) : []),
      ...(view.roots.length > 0
        ? [
            nextBatchTool(
              () => session.batch,
              () => dollarsLeft(request),
            ),
          ]
        : []),
      askTool(evidence),
      ...(repair === undefined
        ? [finishTool(request, evidence, commands, contract.gives === 'changes' && handedOver === undefined)]
        : []),
    ],
    session,
  };

  const opened = evidence.results.length;
  const notes: string[] = [];
  let ended = await converse(request, conversation);
  while ('batchNotes' in ended) {
    notes.push(ended.batchNotes);
    // What the model no longer has before it, it may not replace from memory.
    toolbox.wholeReads.clear();
    const soFar = earlierBatches(notes, evidence.results.slice(opened));
    ended = await converse(request, { ...conversation, opening: `${conversation.opening}\n${soFar}` });
  }
  return ended;
}

/** For a run that a routine has passed on. It may use all of the task's mandate. */
function contractFor({ reading }: BuildRequest): Contract {
  const words = { changes: reading.text, fallback: '', check: '', steps: [] };
  return { ...words, gives: 'changes', paths: [], removes_files: false, uses_uncommitted: false };
}
