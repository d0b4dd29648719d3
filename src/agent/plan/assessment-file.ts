import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Assessment, describeContract } from '../../core/assessment.js';
import { describeClaim } from '../../core/evidence.js';
import { markdownText } from '../../core/words.js';
import type { Home } from '../../home/paths.js';

/** Undefined for a run that Claude did not assess. */
export function savedAssessment(home: Home, runId: number): string | undefined {
  return existsSync(pathOf(home, runId)) ? pathOf(home, runId) : undefined;
}

export function saveAssessment(home: Home, runId: number, task: string, assessment: Assessment): void {
  const { claims = [], questions = [], readings, outOfScope, missingIntent } = assessment;
  const list = (lines: string[], indent = ''): string[] => lines.map((line) => `${indent}- ${markdownText(line)}`);
  const section = (title: string, lines: string[]): string[] => [
    '',
    `## ${title}`,
    '',
    ...(lines.length > 0 ? lines : ['None.']),
  ];
  const status =
    outOfScope ?? (missingIntent === undefined ? 'Nothing blocks it.' : `It needs an answer first. ${missingIntent}`);
  const lines = [
    `# ${markdownText(task)}`,
    '',
    status.trim(),
    ...section('Findings', list(claims.map(describeClaim))),
    ...section(
      'Decisions that someone would have to invent',
      questions.flatMap(({ text, found }) => [...list([text]), ...list(found ? [describeClaim(found)] : [], '  ')]),
    ),
    ...section(
      'Readings, the recommended one first',
      readings.flatMap(({ text, contract }) => [
        ...list([text]),
        ...list(contract ? describeContract(contract) : [], '  '),
      ]),
    ),
  ];
  mkdirSync(dirname(pathOf(home, runId)), { recursive: true });
  writeFileSync(pathOf(home, runId), `${lines.join('\n')}\n`);
}

function pathOf(home: Home, runId: number): string {
  return join(home.runsDir, String(runId), 'assessment.md');
}
