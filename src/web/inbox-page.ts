import { html } from 'hono/html';
import { findEntry } from '../agent/answer/save.js';
import { inboxOf } from '../agent/views/inbox.js';
import { answersOf } from '../core/answers.js';
import { describeAnswer, detailsOf, type Entry } from '../core/entry.js';
import { describeQuestion } from '../core/evidence.js';
import { ENTRY_LABELS } from '../core/labels.js';
import { roughly } from '../core/time.js';
import { statusOf } from '../health/status.js';
import { wordsOf } from '../outbox/view.js';
import { badge, empty, type Fragment, list, type Page, pager, text, type Visit } from './layout.js';
import { type Extent, evidence, optionCard } from './option-card.js';

const ENTRIES_A_PAGE = 20;
const GLANCE: Extent = { skip: 0, most: 6, diffLines: 40 };
const STEPS_A_PAGE = 200;

export function inboxPage(visit: Visit): Page {
  const entries = inboxOf(visit.agent);
  const shown = entries.slice((visit.page - 1) * ENTRIES_A_PAGE, visit.page * ENTRIES_A_PAGE);
  const [trouble] = statusOf(visit.agent).troubles;
  const body = html`${trouble && html`<p class="notice red">${text(trouble)} <a href="${visit.base}/health">See health</a></p>`}
${entries.length === 0 && empty('Nothing needs you.', 'Questions, approvals and reports will be here.')}
${shown.map((entry) => entryCard(visit, entry, GLANCE))}${pager(visit, '/', entries.length > visit.page * ENTRIES_A_PAGE)}`;
  return { title: 'Inbox', body };
}

export function entryPage(visit: Visit, id: number): Page {
  const entry = findEntry(visit.agent, id);
  const extent = { skip: (visit.page - 1) * STEPS_A_PAGE, most: STEPS_A_PAGE, diffLines: 5000 };
  const hasNext = entry.options.some(({ count = 0 }) => count > visit.page * STEPS_A_PAGE);
  return {
    title: `Entry ${id}`,
    body: html`${entryCard(visit, entry, extent)}${pager(visit, `/entries/${id}`, hasNext)}`,
  };
}

function entryCard(visit: Visit, entry: Entry, extent: Extent): Fragment {
  const { id, type, status, task = 'Alert', questions = [], answer } = entry;
  const { sentences, claims } = wordsOf(entry);
  const ageMs = visit.agent.now() - entry.sinceMs;
  const options = entry.options.filter(({ consequence }) => consequence || type !== 'report');
  return html`<article id="entry-${id}" aria-labelledby="title-${id}">
<div class="head"><h2 id="title-${id}"><a class="number" href="${visit.base}/entries/${id}">#${id}</a> ${text(task)}</h2>
<span class="aside">${ageMs >= 3_600_000 && `${roughly(ageMs)} old`} ${badge(status === 'open' ? ENTRY_LABELS[type] : [status, 'dim'])}</span></div>
${questions.map((question) => html`<p class="question">${text(describeQuestion(question))}</p>${evidence({ claims: question.found && [question.found] })}`)}
${sentences.map((sentence) => html`<p>${text(sentence)}</p>`)}
${evidence({ claims, checks: entry.checks })}${list(detailsOf(entry), 'problems')}
${entry.fix && status === 'open' && html`<p class="aside">${text(entry.fix)}</p>`}
${options.length > 0 && html`<div class="options">${options.map((option) => optionCard(visit, entry, option, extent))}</div>`}
${answer && html`<p>You answered: ${text(describeAnswer(answer))}</p>`}
${status === 'open' && otherAnswers(visit, entry)}
</article>`;
}

/** Each is a form of its own, so that Enter in a field sends that answer and no other. */
function otherAnswers({ base }: Visit, entry: Entry): Fragment {
  const { ok, no, say } = answersOf(entry);
  const isGuess = entry.type === 'assumption_made';
  const form = (inside: Fragment): Fragment =>
    html`<form class="row" method="post" action="${base}/entries/${entry.id}">${inside}</form>`;
  return html`<div class="others">
${ok && !isGuess && form(html`<button name="answer" value="ok">Close it</button>`)}
${no && form(html`<input name="note" aria-label="Why not" placeholder="Why not? (optional)"><button name="answer" value="no">${isGuess ? 'No, undo it' : 'No'}</button>`)}
${say && form(html`<input name="say" required aria-label="Your answer in a sentence" placeholder="Or answer in a sentence"><button>Send</button>`)}
</div>`;
}
