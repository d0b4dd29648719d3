import type { Agent } from '../../agent/agent.js';
import { dropRoutine } from '../../agent/answer/routines.js';
import { findTask } from '../../agent/tasks/find.js';
import { type Queued, syncQueue } from '../../agent/tasks/sync-queue.js';
import { ORIGINS, remembersAnything, routineView } from '../../agent/views/routines.js';
import { acting, looking } from '../open.js';
import { type Output, styled } from '../output.js';
import { INDENT } from '../print-entry.js';

export function routine(out: Output, name: string, { forget }: { forget?: boolean }): Promise<void> {
  return forget ? acting(out, (agent) => drop(out, agent, name)) : looking(out, (agent) => show(out, agent, name));
}

async function show(out: Output, agent: Agent, name: string): Promise<void> {
  const view = await routineView(agent, agent.store.rehearse(() => named(agent, name)).task);
  if (out.json) return out.data(view);
  const section = (heading: string, lines: readonly string[] = []): void => {
    if (lines.length === 0) return;
    out.gap();
    out.line(styled('bold', heading));
    for (const line of lines) out.line(INDENT, line.replaceAll('\t', '  '));
  };
  const { task, routine, memory, last_report, assumptions = [], note } = view;
  out.line(styled('bold', task));
  if (!remembersAnything(view)) out.line(INDENT, 'It has no routine, and remembers nothing.');
  section('Assumed', [...(routine?.definitions ?? []), ...assumptions]);
  if (routine) section(`Its routine, ${routine.file ?? ORIGINS[routine.origin]}`, routine.code.trimEnd().split('\n'));
  if (routine) section('Its memory', JSON.stringify(memory, null, 2).split('\n'));
  section("Claude's last report", last_report);
  section("Claude's note", note?.split('\n'));
}

async function drop(out: Output, agent: Agent, name: string): Promise<void> {
  const { task, record } = named(agent, name);
  const { routine } = await routineView(agent, task);
  dropRoutine(agent, record.key);
  const what =
    routine?.origin === 'claude'
      ? 'its routine and its memory. Claude starts afresh at its next run'
      : 'its memory. Its next run starts afresh';
  if (out.json) out.data({ id: task.id, task: task.text, forgotten: true });
  else out.line(`"${task.text}" has dropped ${what}.`);
}

function named(agent: Agent, name: string): Queued {
  const queued = syncQueue(agent);
  const record = findTask(
    queued.map((each) => each.record),
    name,
  );
  return queued.find((each) => each.record === record) as Queued;
}
