import type { Agent } from '../../agent/agent.js';
import { surveyTasks, type TaskState } from '../../agent/survey.js';
import type { Entry } from '../../core/entry.js';
import { describeProblem, isError } from '../../core/problem.js';
import { roughly } from '../../core/time.js';
import { plural } from '../../core/words.js';
import { tildePath } from '../../home/paths.js';
import { openEntries } from '../../outbox/entries.js';
import { filesKeptAside } from '../../outbox/file.js';
import { entryView } from '../../outbox/view.js';
import { readMeta } from '../../store/meta.js';
import { latestRuns } from '../../store/runs.js';
import { looking } from '../open.js';
import { type Output, styled } from '../output.js';
import { INDENT, printEntry } from '../print-entry.js';

export function overview(out: Output): Promise<void> {
  return looking(out, (agent) => {
    const entries = openEntries(agent.store);
    const assumed = entries.filter(({ type }) => type === 'assumption_made');
    const needed = entries.filter(({ type }) => type !== 'assumption_made');
    const states = surveyTasks(agent);
    const unfinished = states.flatMap((state) => {
      const why = whyUnfinished(agent, state, needed);
      return why ? { id: state.task.id, task: state.task.text, why } : [];
    });
    const lastPassMs = readMeta(agent.store, 'lastPassMs');
    const warnings = [
      ...[...agent.settingsProblems, ...agent.readQueue().problems].filter(isError).map(describeProblem),
      ...filesKeptAside(agent.home).map(
        (path) => `outbox.json was once damaged or edited. Look at ${tildePath(path)}, then delete it.`,
      ),
    ];
    if (out.json) {
      const last_pass = lastPassMs === undefined ? null : new Date(lastPassMs).toISOString();
      out.data({ last_pass, needs_you: needed.map(entryView), assumed: assumed.map(entryView), unfinished, warnings });
      return;
    }

    const pass =
      lastPassMs === undefined ? 'No pass has run yet' : `Last pass ${roughly(agent.now() - lastPassMs)} ago`;
    const needs =
      needed.length === 0 ? 'nothing needs you' : `${needed.length} ${needed.length === 1 ? 'needs' : 'need'} you`;
    out.line(`${pass}. ${plural(states.length, 'task')} in ${tildePath(agent.home.queue)}; ${needs}.`);
    for (const warning of warnings) out.line(styled('yellow', warning));
    for (const entry of [...needed, ...assumed]) printEntry(out, entry, agent.now());
    out.gap();
    if (unfinished.length > 0) out.line(styled('bold', 'Unfinished'));
    for (const { task, why } of unfinished) out.line(INDENT, task, '  ', styled('dim', why));
  });
}

function whyUnfinished(
  agent: Agent,
  { task, key, standing, dueMs, waitsFor }: TaskState,
  shown: readonly Entry[],
): string | undefined {
  if (shown.some(({ taskKey }) => taskKey === key)) return undefined;
  const isDue = dueMs !== undefined && dueMs <= agent.now();
  if (standing === 'paused' || standing === 'expired') return `Is ${standing}.`;
  if (standing === 'applying') return 'In progress; the next pass carries on.';
  if (
    standing === 'partial' ||
    standing === 'failed' ||
    standing === 'blocked' ||
    (standing === 'deferred' && !isDue)
  ) {
    const last = latestRuns(agent.store, 5, key).find(({ body }) => body.problems?.length || body.answer === undefined);
    return `${last?.body.problems?.[0] ?? last?.body.summary ?? standing} (\`demur log ${task.id}\`)`;
  }
  if (isDue) return waitsFor ? `Waits for "${waitsFor}".` : 'Due at the next pass: `demur run`';
  return undefined;
}
