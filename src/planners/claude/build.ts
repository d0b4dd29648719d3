// The second conversation: one reading, carried out on a stage. It ends by `finish` or by `ask`.

import { resolve } from 'node:path';
import { z } from 'zod';
import { describeContract } from '../../core/assessment.js';
import { type Check, type Claim, describeCheck, describeClaim, describeQuestion } from '../../core/evidence.js';
import { Halt } from '../../core/halt.js';
import { shellWord } from '../../core/words.js';
import { itemsOf, type Plan, shortPath } from '../../effects/plan.js';
import type { Effect } from '../../effects/registry.js';
import { commonFolder, expandTilde, isWithin, tildePath } from '../../home/paths.js';
import { stagedEffects } from '../../sandbox/plan.js';
import { Stage } from '../../sandbox/stage.js';
import { Denied, type View } from '../../sandbox/view.js';
import { blobsOf } from '../../store/blobs.js';
import type { Request } from '../planner.js';
import { briefing, systemPrompt, tagged } from './briefing.js';
import { stoppedBySignal } from './call.js';
import { type Commands, commandsFor } from './commands.js';
import { converse, unfinished } from './conversation.js';
import { Evidence, Offered } from './evidence.js';
import type { Commission } from './planner.js';
import { changeTools } from './tools/change.js';
import { gitTool } from './tools/history.js';
import { listTool, searchTool } from './tools/look.js';
import { readTool } from './tools/read.js';
import { type Tool, tool } from './tools/tool.js';

interface Finished {
  title: string;
  claims: Claim[];
  checks: Check[];
  leftUndone: string[];
}

const TRIES_AT_DONE_WHEN = 3;
const MOST_NAMED = 5;

export async function build(request: Request, commission: Commission): Promise<Plan> {
  const { desk, mandate, task } = request;
  const { contract, reading, assessment } = commission;
  const changes = contract.gives === 'changes' && mandate.change.length > 0;
  const stage = new Stage(desk.home, mandate, commission.spared);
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
        ...(changes ? changeTools(stage, wholeReads, desk.redact) : [gitTool(view, request)]),
        ...(task.allow.includes('shell') ? [commands.tool] : []),
        askTool(evidence),
        finishTool(request, evidence, commands, changes),
      ],
      evidence,
    });
    return planOf(request, commission, stage, finished);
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

function finishTool({ task, desk }: Request, evidence: Evidence, commands: Commands, changes: boolean): Tool<Finished> {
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
      if (desk.signal.aborted) throw stoppedBySignal();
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

function planOf(
  { task, desk, ledger }: Request,
  { reading, contract }: Commission,
  stage: Stage,
  finished: Finished,
): Plan {
  const { claims, checks } = finished;
  const slug = (task.id === task.signature ? task.text : task.id)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40)
    .replace(/^-|-$/g, '');
  const effects = stagedEffects(stage.view, blobsOf(desk.home), {
    name: `demur/${slug || task.signature}-${ledger.open() ?? 'dry-run'}`,
    message: `${finished.title.replace(/\s+/g, ' ')}\n\nTask: ${desk.redact(task.text)}\n`,
    atMs: desk.now(),
  });
  if (contract.gives === 'changes' && effects.length === 0) requireReasonToStop(stage, finished);

  const base = commonFolder(stage.view.roots);
  const beyond = beyondContract(effects, contract.paths, stage.view.roots[0] ?? base).map((path) =>
    shortPath(base, path),
  );
  return {
    reading,
    base,
    effects,
    coupled: effects.some(({ kind }) => kind !== 'move' && kind !== 'delete'),
    claims,
    checks,
    relies: effects.some(({ kind }) => kind === 'delete') ? reliedOn(stage.view) : undefined,
    shortfalls: [
      ...(contract.outside_action ? [`Left to you, since demur can't do it: ${contract.outside_action}`] : []),
      ...finished.leftUndone.map((part) => `Left undone: ${part}`),
      ...stage.leftOut.map((path) => `Your uncommitted ${shortPath(base, path)} could not be included`),
    ],
    notes: [
      ...effects.flatMap((effect) =>
        effect.kind === 'branch'
          ? `It goes on a new branch, and yours stays as it is: git -C ${shellWord(effect.path)} show ${effect.name}`
          : [],
      ),
      ...(beyond.length > 0
        ? [
            `Beyond the paths that it proposed: ${beyond.slice(0, MOST_NAMED).join(', ')}${beyond.length > MOST_NAMED ? ', ...' : ''}`,
          ]
        : []),
      ...[...stage.refusals].slice(0, MOST_NAMED).map((refusal) => `Not allowed: ${refusal}`),
    ],
    archives: [],
  };
}

/** Changing nothing counts as done only on evidence, and never when the reason is that it could not. */
function requireReasonToStop({ refusals }: Stage, { claims, checks }: Finished): void {
  const [refusal] = refusals;
  const unpassed = checks.find(({ result }) => result !== 'passed');
  if (refusal) throw unfinished(`Claude changed nothing: ${refusal}.`);
  if (unpassed) throw unfinished(`Claude changed nothing. ${describeCheck(unpassed)}.`);
  if (claims.some(({ status }) => status === 'verified')) return;
  throw unfinished('Claude said that it had finished, but it changed nothing and showed no evidence.', claims[0]?.text);
}

/** Files that were read and are to stay. One of them may be why another can go. */
function reliedOn(view: View): Plan['relies'] {
  return [...view.consulted].flatMap((path) => {
    const was = view.seen.get(path);
    return was && !view.staged.has(path) && !view.checkoutOf(path) ? { path, was } : [];
  });
}

function beyondContract(effects: Effect[], proposed: readonly string[], first: string): string[] {
  const folders = proposed.map((path) => resolve(first, expandTilde(path).replace(/[^/]*[*?].*$/, '')));
  return itemsOf({ effects })
    .map(({ path }) => path)
    .filter((path) => !folders.some((folder) => isWithin(folder, path)));
}
