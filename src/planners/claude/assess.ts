// The first conversation. It has no tool that can write, and it returns decisions, not a verdict: the gate gives that.

import * as z from 'zod';
import type { Assessment } from '../../core/assessment.js';
import { Recipe } from '../../core/recipe.js';
import { Blocked } from '../../core/refusal.js';
import { countSteps, describeEffects, measureTally, tallyOfPlan } from '../../effects/plan.js';
import { Denied, View } from '../../sandbox/view.js';
import { withServices } from '../../services/used.js';
import { Outside } from '../../tools/outside.js';
import { type Tool, tool } from '../../tools/tool.js';
import { Toolbox } from '../../tools/toolbox.js';
import type { Request } from '../planner.js';
import { briefing, systemPrompt } from './briefing.js';
import { converse } from './conversation.js';
import { Session } from './session.js';
import { accept, Submission, SubmissionWithoutRecipes } from './submission.js';

const MOST_PREVIEWED = 100;

export function assess(request: Request): Promise<Assessment> {
  const outside = new Outside(request);
  const hasFolders = request.mandate.folders.length > 0;
  return withServices(outside, async (services) => {
    const toolbox = new Toolbox(new View(request.mandate), outside, services);
    const session = new Session(request, toolbox);
    const { evidence } = session;
    const submit = tool<Submission, Assessment>({
      name: 'submit_assessment',
      description: 'Ends the assessment.',
      input: hasFolders ? Submission : SubmissionWithoutRecipes,
      ends: true,
      run: (submission) => ({ ending: accept(submission, evidence, request) }),
    });
    const opening = [briefing(request), await session.open()].join('\n');
    const assessment = await converse(request, {
      activity: 'Claude is assessing, turn',
      system: systemPrompt(request, 'assess', ...(request.task.every ? ['assess-recurring'] : [])),
      opening,
      tools: [...session.tools, ...(hasFolders ? [previewTool(request)] : []), submit],
      session,
    });
    outside.requireSomeSource('assessing');
    request.ledger.results = evidence.results;
    const premises = assessment.isAnswered ? undefined : await toolbox.keepPremises(evidence.quotes);
    const reads = premises?.filter(({ byGist }) => !byGist).map(({ tool, input }) => ({ tool, input }));
    const readings = assessment.readings.map((reading) =>
      reading.contract && reads?.length ? { ...reading, reads } : reading,
    );
    return { ...assessment, readings, sources: outside.sources, premises };
  });
}

function previewTool({ preview }: Request): Tool {
  return tool({
    name: 'preview',
    description: 'Shows what a recipe would do today, and what it would leave alone.',
    // Its schema is long, and the model has it already.
    input: z.object({ recipe: z.looseObject({}).describe('As in submit_assessment') }),
    async run(input) {
      const { data: recipe, error } = Recipe.safeParse(input.recipe);
      if (!recipe) throw new Denied(`That is not a recipe:\n${z.prettifyError(error)}`);
      const plan = await preview(recipe).catch((failure) => {
        throw failure instanceof Blocked ? new Denied(failure.reason) : failure;
      });
      const total = countSteps(plan);
      const lines = [
        `It takes ${measureTally(tallyOfPlan(plan))}.`,
        ...describeEffects(plan, { most: MOST_PREVIEWED }),
        ...(total > MOST_PREVIEWED ? [`[cut: ${total - MOST_PREVIEWED} more]`] : []),
        ...[...plan.notes, ...plan.shortfalls].slice(0, MOST_PREVIEWED),
      ];
      return { text: lines.join('\n'), source: `preview of "${plan.reading.text}"` };
    },
  });
}
