// The second conversation: one reading, carried out on a stage. It ends by `finish` or by `ask`.

import * as z from 'zod';
import { describeContract } from '../../core/assessment.js';
import { type Claim, describeClaim, describeQuestion } from '../../core/evidence.js';
import { Halt } from '../../core/halt.js';
import type { Plan } from '../../effects/plan.js';
import { tildePath } from '../../home/paths.js';
import { Stage } from '../../sandbox/stage.js';
import { Denied } from '../../sandbox/view.js';
import type { ServiceTools } from '../../services/service.js';
import { withServices } from '../../services/used.js';
import { changeTools } from '../../tools/change.js';
import { Evidence, Offered } from '../../tools/evidence.js';
import { gitTool } from '../../tools/git.js';
import { listTool, searchTool } from '../../tools/look.js';
import { Outside } from '../../tools/outside.js';
import { readTool } from '../../tools/read.js';
import { type Commands, commandsFor } from '../../tools/shell.js';
import { type Tool, tool } from '../../tools/tool.js';
import type { BuildRequest, Request } from '../planner.js';
import { briefing, systemPrompt, tagged } from './briefing.js';
import { type Finished, planOf, withAfterwards } from './built-plan.js';
import { stoppedBySignal } from './call.js';
import { converse } from './conversation.js';

const TRIES_AT_DONE_WHEN = 3;

export function build(request: Request, toBuild: BuildRequest): Promise<Plan> {
  const outside = new Outside(request, toBuild.assessment.sources);
  return withServices(outside, (services) => buildWith(request, toBuild, outside, services));
}

async function buildWith(
  request: Request,
  toBuild: BuildRequest,
  outside: Outside,
  services: ServiceTools[],
): Promise<Plan> {
  const { context, mandate, task } = request;
  const { contract, reading, assessment } = toBuild;
  const changes = contract.gives === 'changes' && mandate.change.length > 0;
  const sends = contract.gives === 'changes' || contract.outside_action !== undefined;
  const stage = new Stage(
    context.home,
    mandate,
    toBuild.spared,
    [task, ...request.answers].map(({ text }) => text).join(' '),
  );
  try {
    // An answer is about the files as they are. A change is built on the last commit, where there is one.
    if (changes) stage.checkOut(contract.paths, contract.uses_uncommitted);
    const { view } = stage;
    const evidence = new Evidence();
    const wholeReads = new Set<string>();
    const commands = commandsFor(stage, request, changes);
    const onBranch = view.checkouts.map(
      ({ folder }) =>
        `${tildePath(folder)} shows the last commit${contract.uses_uncommitted ? ' with the uncommitted work' : ', without uncommitted work'}. Changes there go to a new branch.`,
    );

    const assumed = (assessment.questions ?? []).filter((question) => question.assumed).map(describeQuestion);

    const finished = await converse<Finished>(request, {
      activity: 'Claude is working, turn',
      system: systemPrompt('build', request),
      opening: [
        briefing(request),
        tagged('reading', [reading.text, ...describeContract(contract), ...assumed, ...onBranch].join('\n')),
        tagged('assessment_notes', (assessment.claims ?? []).map(describeClaim).join('\n') || 'none'),
      ].join('\n'),
      tools: [
        listTool(view, request),
        readTool(view, request, wholeReads),
        searchTool(view, request),
        ...(changes ? changeTools(stage, wholeReads, context.redact) : [gitTool(view, request)]),
        ...(task.allow.includes('shell') ? [commands.tool] : []),
        ...services.flatMap((tools) => tools.reading ?? []),
        ...services.flatMap((tools) => (sends && tools.staging?.(view)) || []),
        askTool(evidence),
        finishTool(request, evidence, commands, contract.gives === 'changes'),
      ],
      evidence,
    });
    outside.requireSomeSource('finished');
    return withAfterwards(planOf(request, toBuild, stage, outside, finished), services);
  } finally {
    stage.dispose();
  }
}

function askTool(evidence: Evidence): Tool {
  return tool({
    name: 'ask',
    description: 'Ends the run with questions for the person. Everything staged is thrown away.',
    input: z.object({
      questions: z
        .array(z.object({ question: z.string().min(1).max(400), found: Offered }))
        .min(1)
        .max(8),
      choices: z
        .array(z.string().min(1).max(300))
        .max(5)
        .describe('Whole answers that the person could pick, best first'),
    }),
    ends: true,
    run({ questions, choices }) {
      const claims = evidence.judge(questions.map(({ found }) => found));
      throw asking(
        questions.map(({ question }, index) => ({ text: question, found: claims[index] })),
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
    }),
    ends: true,
    async run({ title, claims: offered, left_undone: leftUndone = [] }) {
      const last = offered.at(-1)?.text ?? '';
      const open = [title, last].find((text) => /\?\s*$/.test(text));
      if (changes && open) throw asking([{ text: `[unverified] ${open}` }], []);
      const claims = evidence.judge(offered);
      const own = await commands.latest();
      if (task.doneWhen === undefined) return { ending: { title, claims, leftUndone, checks: own } };

      const check = await commands.check(task.doneWhen);
      if (context.signal.aborted) throw stoppedBySignal();
      if (check.result !== 'failed') return { ending: { title, claims, leftUndone, checks: [...own, check] } };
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
