// From an entry's form to a reply, and from its outcome to the page that is shown next.

import * as z from 'zod';
import type { Agent } from '../agent/agent.js';
import { closeReports } from '../agent/answer/close-reports.js';
import { type Reply, refusal } from '../agent/answer/parse.js';
import { findEntry } from '../agent/answer/save.js';
import { publishViews } from '../agent/publish.js';
import { reportOf, resolveEntry } from '../agent/resolve.js';
import { inboxOf } from '../agent/views/inbox.js';
import { type LeftOut, stepsLeftOut } from '../agent/views/left-out.js';
import { type AnswerSource, type Entry, recommendedOption } from '../core/entry.js';
import { plural } from '../core/words.js';
import { latestRuns } from '../store/runs.js';
import { type Notice, noticeOf } from './notice.js';
import { leftOutFields, leftOutOf, stepsIn } from './ticks.js';

const Words = z.string().optional();
const Fields = z.record(z.string(), z.union([z.string(), z.array(z.string())]));
/** `always` is the option to choose and make a rule of. */
const AnswerForm = z.object({ answer: Words, always: Words, say: Words, note: Words });
const FROM_PAGE: AnswerSource = { via: 'page', mayApprove: true };
const RUNS_SEARCHED = 100;

export async function answer(agent: Agent, given: unknown, id: number): Promise<Notice> {
  const fields = Fields.parse(given);
  const entry = findEntry(agent, id);
  const before = inboxOf(agent);
  let leftOut: LeftOut = new Map();
  try {
    leftOut = leftOutOf(fields);
    const resolution = await resolveEntry(agent, id, replyOf(agent, entry, fields, leftOut), FROM_PAGE);
    const { shown, remarks } = reportOf(agent, resolution);
    const next = nextEntry(entry, before, inboxOf(agent));
    return {
      runs: shown,
      lines: [...remarks, ...resolution.warnings],
      leadsTo: next && { path: `/entries/${next.id}` },
    };
  } catch (error) {
    const leadsTo = { path: `/entries/${id}`, query: leftOutFields(leftOut) };
    return { ...(earlierOutcome(agent, id, error) ?? noticeOf(error)), leadsTo };
  }
}

export async function closeListedReports(agent: Agent, given: unknown): Promise<Notice> {
  const ids = z.object({ ids: z.string() }).parse(given).ids.split(',').map(Number);
  const count = closeReports(agent, ids, FROM_PAGE);
  return { lines: [`Closed ${plural(count, 'report')}.`, ...(await publishViews(agent))] };
}

function replyOf(agent: Agent, entry: Entry, fields: z.infer<typeof Fields>, leftOut: LeftOut): Reply {
  const form = AnswerForm.parse(fields);
  const key = form.always ?? form.answer;
  const chosen = key === 'ok' ? recommendedOption(entry) : entry.options.find((option) => option.key === key);
  if (chosen?.planId === undefined && [...leftOut.values()].some((numbers) => numbers.length > 0))
    throw refusal(
      entry,
      'That answer has no plan yet, so the steps that you unticked could not be left out of it.',
      'Tick them again, and say what to leave out in a sentence.',
    );
  const except = [
    ...new Set([...stepsIn(fields.except), ...(chosen ? stepsLeftOut(agent, entry, chosen, leftOut) : [])]),
  ];
  return {
    answer: except.length > 0 ? (chosen?.key ?? key) : key,
    always: form.always !== undefined,
    say: form.say,
    note: form.note?.trim() || undefined,
    except: except.length > 0 ? except : undefined,
  };
}

/** What the answer itself brought up, such as changed facts; otherwise the next one down the list. */
function nextEntry(answered: Entry, before: readonly Entry[], after: readonly Entry[]): Entry | undefined {
  const isIn = (entries: readonly Entry[], { id }: Entry): boolean => entries.some((each) => each.id === id);
  const below = before.slice(before.findIndex(({ id }) => id === answered.id) + 1);
  return (
    after.find((each) => each.taskKey === answered.taskKey && !isIn(before, each)) ??
    below.find((each) => isIn(after, each))
  );
}

/** A page that was left open can answer again. "Nothing was changed" would hide what the first answer did. */
function earlierOutcome(agent: Agent, id: number, error: unknown): Notice | undefined {
  const { status, taskKey } = findEntry(agent, id);
  if (status !== 'answered' || taskKey === undefined) return undefined;
  const runs = latestRuns(agent.store, RUNS_SEARCHED, taskKey).filter(({ body }) => body.answered === id);
  return { runs, lines: noticeOf(error).lines.slice(0, 1), isRefusal: true };
}
