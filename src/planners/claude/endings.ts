// The two ways in which any build can end.

import * as z from 'zod';
import type { Claim } from '../../core/evidence.js';
import { Halt } from '../../core/halt.js';
import { Denied } from '../../sandbox/view.js';
import { type Evidence, Offered } from '../../tools/evidence.js';
import type { Commands } from '../../tools/shell.js';
import { type Tool, tool } from '../../tools/tool.js';
import type { Request } from '../planner.js';
import type { Finished } from './built-plan.js';
import { stoppedBySignal } from './call.js';

const TRIES_AT_DONE_WHEN = 3;

const Finish = z.object({
  title: z.string().min(1).max(100).describe('One line, as for a commit'),
  claims: z.array(Offered).min(1).max(40),
  left_undone: z.array(z.string().max(300)).max(10).optional().describe('Parts of the reading that you could not do'),
  assumed: z
    .array(z.object({ question: z.string().min(1).max(400), assumed: z.string().min(1).max(300) }))
    .max(8)
    .optional()
    .describe('Choices that you made and the person might mind, unless <reading> has them'),
});
const RecurringFinish = Finish.extend({
  tell: z
    .enum(['nothing', 'report', 'urgent'])
    .optional()
    .describe('Whether the claims are news. By default an answer is reported, and a change is not'),
  note: z.string().max(2000).optional().describe('For your next run, in place of the last note'),
});

export function askTool(evidence: Evidence): Tool {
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

export function finishTool(
  { task, context }: Request,
  evidence: Evidence,
  commands: Commands,
  changes: boolean,
): Tool<Finished> {
  let failures = 0;
  return tool<z.infer<typeof RecurringFinish>, Finished>({
    name: 'finish',
    description: 'Ends the run. The claims are the whole report.',
    input: task.every ? RecurringFinish : Finish,
    ends: true,
    async run({ title, claims: offered, left_undone: leftUndone = [], assumed: choices, tell, note }) {
      const last = offered.at(-1)?.text ?? '';
      const open = [title, last].find((text) => /\?\s*$/.test(text));
      if (changes && open) throw asking([{ text: `[unverified] ${open}` }], []);
      const claims = evidence.judge(offered);
      const own = await commands.latest();
      const said = {
        tell,
        note,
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
