// The second conversation: one reading, carried out on a stage. It ends by `finish` or by `ask`.

import * as z from 'zod';
import { type Claim, describeClaim, describeQuestion } from '../../core/evidence.js';
import { Halt } from '../../core/halt.js';
import type { Plan } from '../../effects/plan.js';
import { isOutward } from '../../effects/registry.js';
import { tildePath } from '../../home/paths.js';
import { Stage } from '../../sandbox/stage.js';
import { Denied } from '../../sandbox/view.js';
import { withServices } from '../../services/used.js';
import { changeTools } from '../../tools/change.js';
import { type Evidence, Offered } from '../../tools/evidence.js';
import { Outside } from '../../tools/outside.js';
import { type Commands, commandsFor } from '../../tools/shell.js';
import { type Tool, tool } from '../../tools/tool.js';
import { Toolbox } from '../../tools/toolbox.js';
import type { BuildRequest, Request } from '../planner.js';
import { accountOf } from './account.js';
import { briefing, systemPrompt, tagged } from './briefing.js';
import { requireBudget } from './budget.js';
import { type Finished, planOf, withAfterwards } from './built-plan.js';
import { stoppedBySignal } from './call.js';
import { converse } from './conversation.js';
import { Session } from './session.js';

const TRIES_AT_DONE_WHEN = 3;

export async function build(request: Request, toBuild: BuildRequest): Promise<Plan> {
  const { context, mandate, task, answers } = request;
  const { assessment, spared } = toBuild;
  const outside = new Outside(request, assessment.sources);
  const stage = new Stage(context.home, mandate, spared, [task, ...answers].map(({ text }) => text).join(' '));
  try {
    if (assessment.isAnswered) {
      outside.requireSomeSource('finished');
      return planOf(request, toBuild, stage, outside, {
        title: '',
        claims: assessment.claims ?? [],
        checks: [],
        leftUndone: [],
      });
    }
    requireBudget(request, accountOf(context));
    return await withServices(outside, async (services) => {
      const session = new Session(request, new Toolbox(stage.view, outside, services, assessment.premises));
      const finished = await carryOut(request, toBuild, stage, session);
      outside.requireSomeSource('finished');
      const plan = withAfterwards(planOf(request, toBuild, stage, outside, finished), services);
      const sends = plan.afterwards !== undefined || plan.effects.some(isOutward);
      return sends ? { ...plan, premises: await session.toolbox.keepPremises(session.evidence.quotes) } : plan;
    });
  } finally {
    stage.dispose();
  }
}

async function carryOut(request: Request, toBuild: BuildRequest, stage: Stage, session: Session): Promise<Finished> {
  const { context, mandate, task, ledger } = request;
  const { contract, reading, assessment } = toBuild;
  const { view } = stage;
  const { evidence, toolbox } = session;
  const changes = contract.gives === 'changes' && mandate.change.length > 0;
  const sends = contract.gives === 'changes' || contract.outside_action !== undefined;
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
    await session.open(ledger.results, reading.reads),
  ];
  return converse<Finished>(request, {
    activity: 'Claude is working, turn',
    system: systemPrompt('build', request),
    opening: opening.join('\n'),
    tools: [
      ...session.tools,
      ...(changes ? changeTools(stage, toolbox.wholeReads, context.redact, (call) => session.textOf(call)) : []),
      ...(task.allow.includes('shell') && view.roots.length > 0 ? [commands.tool] : []),
      ...toolbox.services.flatMap((tools) => (sends && tools.staging?.(view)) || []),
      askTool(evidence),
      finishTool(request, evidence, commands, contract.gives === 'changes'),
    ],
    session,
  });
}

function askTool(evidence: Evidence): Tool {
  return tool({
    name: 'ask',
    description: 'Ends the run with questions for the person. Everything staged is thrown away.',
    input: z.object({
      questions: z
        .array(z.object({ question: z.string().min(1).max(400), found: Offered.optional() }))
        .min(1)
        .max(8),
      choices: z
        .array(z.string().min(1).max(300))
        .max(5)
        .describe('Whole answers that the person could pick, best first'),
    }),
    ends: true,
    run({ questions, choices }) {
      const claims = evidence.judge(questions.flatMap(({ found }) => found ?? []));
      throw asking(
        questions.map(({ question, found }) => ({ text: question, found: found && claims.shift() })),
        choices,
      );
    },
  });
}

function asking(questions: { text: string; found?: Claim }[], choices: string[]): Halt {
  return new Halt({
    verdict: 'ask',
    reason: 'Claude stopped to ask, so nothing was applied.',
    fix: 'Answer in a sentence, in quotes.',
    questions,
    choices,
  });
}

function finishTool(
  { task, context }: Request,
  evidence: Evidence,
  commands: Commands,
  changes: boolean,
): Tool<Finished> {
  let failures = 0;
  return tool({
    name: 'finish',
    description: 'Ends the run. The claims are the whole report.',
    input: z.object({
      title: z.string().min(1).max(100).describe('One line, as for a commit'),
      claims: z.array(Offered).min(1).max(40),
      left_undone: z
        .array(z.string().max(300))
        .max(10)
        .optional()
        .describe('Parts of the reading that you could not do'),
      assumed: z
        .array(z.object({ question: z.string().min(1).max(400), assumed: z.string().min(1).max(300) }))
        .max(8)
        .optional()
        .describe('Choices that you made and the person might mind, unless <reading> has them'),
    }),
    ends: true,
    async run({ title, claims: offered, left_undone: leftUndone = [], assumed: choices }) {
      const last = offered.at(-1)?.text ?? '';
      const open = [title, last].find((text) => /\?\s*$/.test(text));
      if (changes && open) throw asking([{ text: `[unverified] ${open}` }], []);
      const claims = evidence.judge(offered);
      const own = await commands.latest();
      const said = {
        title,
        claims,
        leftUndone,
        assumed: choices?.map(({ question, assumed }) => ({ text: question, assumed })),
      };
      if (task.doneWhen === undefined) return { ending: { ...said, checks: own } };

      const check = await commands.check(task.doneWhen);
      if (context.signal.aborted) throw stoppedBySignal();
      if (check.result !== 'failed') return { ending: { ...said, checks: [...own, check] } };
      if (changes && ++failures < TRIES_AT_DONE_WHEN)
        throw new Denied(`Not accepted: \`${task.doneWhen}\` fails.\n${check.detail}`);
      const fix = 'Nothing was applied. Retry, or say more about what you want, in a sentence.';
      throw new Halt({
        verdict: 'failed',
        reason: `The check "${task.doneWhen}" failed.`,
        fix,
        checks: [check],
        claims,
      });
    },
  });
}
