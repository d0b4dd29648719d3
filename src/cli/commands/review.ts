import { type Agent, type Open, withAgent } from '../../agent/agent.js';
import { inboxOf, type Preview, previewOf, rankedInbox } from '../../agent/views/inbox.js';
import type { Entry } from '../../core/entry.js';
import { Refusal } from '../../core/refusal.js';
import { localDay } from '../../core/wall-clock.js';
import { formatCount, plural } from '../../core/words.js';
import { tildePath } from '../../home/paths.js';
import { describeTiming } from '../../outbox/order.js';
import { lastingStore } from '../../store/database.js';
import { describeEdit, editInEditor } from '../editor.js';
import { stopSignal } from '../open.js';
import { type Output, styled } from '../output.js';
import { printEntry } from '../print-entry.js';
import { printDiff } from '../print-evidence.js';
import { Cancelled, isInteractive } from '../prompts.js';
import { type Decision, decide, type Previews, shortened } from '../review-menu.js';
import { answerAndPrint } from './resolve.js';

/** How much of each plan is shown at first, and after each "view more". */
const STEPS = { least: 3, first: 12, more: 100 };
const DIFF_LINES_A_STEP = 4;
const [ROWS_BESIDE, ROWS_AN_OPTION] = [14, 4];
const DIFF_COLUMNS = 1000;

export async function review(out: Output): Promise<void> {
  if (!isInteractive() || out.json) {
    const fix = 'From a script, use `demur outbox --json` and `demur resolve`.';
    throw new Refusal({
      reason: '"review" needs a terminal.',
      prevented: 'Nothing was answered.',
      fix,
      docs: 'review.md',
    });
  }
  const options = { connect: lastingStore(out.home), progress: out.progress, signal: stopSignal() };
  const open: Open = (work) => withAgent(out.home, options, work);
  const later = new Set<number>();
  let answered = 0;
  let justEdited: number | undefined;
  while (!options.signal.aborted) {
    const [entry, ...others] = (await open(inboxOf))
      .filter(({ id }) => !later.has(id))
      .sort((a, b) => Number(b.id === justEdited) - Number(a.id === justEdited));
    if (!entry) break;
    const place = answered + later.size + 1;
    const decision = await consider(
      out,
      open,
      entry,
      `#${entry.id}, ${place} of ${place + others.length}: ${shortened(entry.task ?? 'an alert')}`,
    );
    out.line();
    if (decision === 'quit') break;
    if (decision === 'later') later.add(entry.id);
    else if (decision === 'edit') justEdited = await tryEdit(out, open, entry);
    else if (await open((agent) => tryAnswer(out, agent, entry, decision))) answered++;
  }
  const left = (await open(inboxOf)).length;
  out.gap();
  out.line(
    answered > 0 ? `${plural(answered, 'entry', 'entries')} answered. ` : '',
    left > 0 ? `${left} left for later.` : 'Nothing needs you.',
  );
}

async function consider(out: Output, open: Open, entry: Entry, title: string): Promise<Exclude<Decision, 'more'>> {
  const timing = await open((agent) => {
    const ranked = rankedInbox(agent).find((each) => each.entry.id === entry.id);
    return ranked && describeTiming(ranked, localDay(agent.now(), agent.settings.timezone));
  });
  // The question and its menu should fit on the screen together.
  const room = Math.floor((process.stdout.rows - ROWS_BESIDE) / Math.max(1, entry.options.length)) - ROWS_AN_OPTION;
  for (let most = Math.min(STEPS.first, Math.max(STEPS.least, room)); ; most += STEPS.more) {
    const previews: Previews = await open(
      (agent) => new Map(entry.options.map((option) => [option.key, previewOf(agent, entry, option, { most })])),
    );
    printEntry(
      out,
      entry,
      Date.now(),
      (_out, { key, consequence, reading }, indent) => {
        const preview = previews.get(key);
        if (preview) printPreview(out, entry, preview, consequence ?? '', most, indent);
        else if (reading?.contract && entry.type !== 'report')
          out.line(indent, styled('dim', `Not built yet. ${reading.contract.changes}`));
      },
      { withCommands: false, timing },
    );
    const hasMore = [...previews.values()].some((each) => each && (each.total > most || isDiffCut(each.diff, most)));
    try {
      const decision = await decide(entry, previews, title, hasMore);
      if (decision !== 'more') return decision;
    } catch (error) {
      if (error instanceof Cancelled) return 'quit';
      throw error;
    }
  }
}

function printPreview(
  out: Output,
  { id }: Entry,
  { base, total, steps, summary, diff }: Preview,
  consequence: string,
  most: number,
  indent: string,
): void {
  out.line(indent, styled('bold', consequence), base ? `, in ${tildePath(base)}` : '');
  // What would go out is printed in full below.
  if (!base) return;
  for (const line of most > STEPS.least ? summary : summary.slice(0, 1)) out.line(indent, line);
  const width = String(steps.length).length;
  for (const { number, line } of steps)
    out.line(
      indent,
      styled('dim', String(number).padStart(width)),
      '  ',
      line.startsWith('delete ') ? styled('red', line) : line,
    );
  if (total > steps.length) out.line(indent, styled('dim', `and ${formatCount(total - steps.length)} more`));
  const shown = diff
    .slice(0, most * DIFF_LINES_A_STEP)
    .map((line) => (isLineCut(line, most) ? `${line.slice(0, DIFF_COLUMNS)}...` : line));
  printDiff(
    out,
    diff.length > shown.length ? [...shown, `and ${plural(diff.length - shown.length, 'more line')}`] : shown,
    indent,
  );
  if (isDiffCut(diff, most)) out.line(indent, 'Press v for more, or read all: ', out.command(`demur show ${id}`));
}

function isDiffCut(diff: readonly string[], most: number): boolean {
  return diff.length > most * DIFF_LINES_A_STEP || diff.some((line) => isLineCut(line, most));
}

/** After "view more", lines are whole. */
function isLineCut(line: string, most: number): boolean {
  return most <= STEPS.first && line.length > DIFF_COLUMNS;
}

/** Returns the entry to show next: the new one, or the same if the edit was refused. */
async function tryEdit(out: Output, open: Open, { id }: Entry): Promise<number> {
  // The menu leaves the terminal raw, and a line editor would not see Enter.
  process.stdin.setRawMode(false);
  try {
    const saved = await editInEditor(out.home, open, id);
    out.warn(...saved.warnings);
    out.line(describeEdit(saved));
    return saved.entry.id;
  } catch (error) {
    if (!(error instanceof Refusal) || error.exitCode === 1) throw error;
    out.refuse(error);
    return id;
  }
}

/** False if it was refused. The entry then comes up again, if it is still open. */
async function tryAnswer(out: Output, agent: Agent, { id }: Entry, reply: Exclude<Decision, string>): Promise<boolean> {
  try {
    await answerAndPrint(out, agent, id, reply, { withEntries: false });
    return true;
  } catch (error) {
    if (!(error instanceof Refusal) || error.exitCode === 1) throw error;
    out.refuse(error);
    return false;
  }
}
