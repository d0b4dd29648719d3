// One option: its consequence, its steps, its diff, all that it would send, and the buttons that choose it.

import { html } from 'hono/html';
import { type Preview, previewOf } from '../agent/views/inbox.js';
import { answersOf, releasesHeldPlan } from '../core/answers.js';
import type { Entry, Option, Outgoing } from '../core/entry.js';
import { type Check, type Claim, describeCheck } from '../core/evidence.js';
import { plural, printable } from '../core/words.js';
import { diffRole } from '../effects/diff.js';
import { tildePath } from '../home/paths.js';
import { describeFacts, optionMark } from '../outbox/view.js';
import { editLink } from './edit-form.js';
import { badge, block, type Fragment, list, plain, text, type Visit } from './layout.js';

/** How much of a plan is shown. */
export interface Extent {
  skip: number;
  most: number;
  diffLines: number;
}

const DIFF_COLUMNS = 2000;

export function optionCard({ agent, base }: Visit, entry: Entry, option: Option, extent: Extent): Fragment {
  const preview = previewOf(agent, entry, option, extent);
  const mark = optionMark(entry, option);
  const whole = `${base}/entries/${entry.id}`;
  const facts = entry.status === 'open' && describeFacts(option, agent.now());
  const unbuilt = !preview && option.reading?.contract?.changes;
  // Enter in a field or on a tick box presses a form's first button, so that is one which sends nothing. A disabled one
  // would not do: Chromium passes over it.
  return html`<form class="option ${mark && 'marked'}" method="post" action="${whole}"><button hidden formmethod="dialog"></button>
<h3>${/^[a-z]\d?$/.test(option.key) && entry.options.length > 1 && html`<span class="key">${option.key}</span>`}${text(option.text)} ${mark && badge([mark, 'green'])}</h3>
${option.consequence && html`<p class="consequence"><strong>${option.consequence}</strong>${preview?.base && html` <span class="aside">in ${text(tildePath(preview.base))}</span>`}</p>`}
${unbuilt && html`<p class="aside">Not built yet. ${text(unbuilt)}</p>`}
${preview && (preview.base || preview.canStrike) && planLines(preview, whole, extent)}
${option.outward?.map(outgoing)}${option.outward && editLink(base, entry)}${evidence(option)}${list(option.notes)}
${facts && html`<p class="aside">${text(facts)}</p>`}
${entry.status === 'open' && buttons(entry, option)}
</form>`;
}

export function evidence({ claims = [], checks = [] }: { claims?: Claim[]; checks?: Check[] }): Fragment | false {
  const claim = ({ text: words, status, source, quote }: Claim): Fragment =>
    status === 'verified'
      ? html`<li>${badge(['verified', 'green'])} ${text(words)} <span class="aside source">${text(`${source}: "${quote}"`)}</span></li>`
      : html`<li>${badge(['unverified', 'yellow'])} ${text(words)}</li>`;
  const check = (each: Check): Fragment =>
    html`<li>${text(describeCheck(each))}${each.result === 'failed' && block(each.detail ?? '')}</li>`;
  return claims.length + checks.length > 0 && html`<ul class="evidence">${claims.map(claim)}${checks.map(check)}</ul>`;
}

export function diffBlock(diff: readonly string[]): Fragment | false {
  const line = (words: string): Fragment =>
    html`<span class="${diffRole(words)}">${plain(words.slice(0, DIFF_COLUMNS))}${words.length > DIFF_COLUMNS && '...'}\n</span>`;
  return diff.length > 0 && html`<pre class="diff">${diff.map(line)}</pre>`;
}

function planLines(
  { total, steps, summary, diff, canStrike }: Preview,
  whole: string,
  { diffLines }: Extent,
): Fragment {
  const step = ({ number, line, canStrike: hasBox }: Preview['steps'][number]): Fragment => {
    const words = html`<span class="n">${number}</span><span class="line">${text(line)}</span>`;
    return html`<li>${hasBox ? html`<label><input type="checkbox" name="except" value="${number}" aria-label="Leave out step ${number}: ${printable(line)}">${words}</label>` : words}</li>`;
  };
  const isCut = total > steps.length;
  return html`${list(summary, 'summary')}${steps.length > 0 && html`<ol class="steps">${steps.map(step)}</ol>`}
${(isCut || canStrike) && html`<p class="aside">${isCut && html`<a href="${whole}">See all ${plural(total, 'step')}</a>. `}${canStrike && 'Tick a line to leave it out.'}${canStrike && isCut && html` <strong class="if-ticked">Ticks are lost if you leave this page.</strong>`}</p>`}
${isCut && canStrike && steps.length > 50 && html`<input name="except" aria-label="Steps to leave out, by number" placeholder="Ticks count on this page only. Others to leave out: 2,5-9">`}
${diffBlock(diff.slice(0, diffLines))}${diff.length > diffLines && html`<p class="aside"><a href="${whole}">${plural(diff.length - diffLines, 'more line')}</a></p>`}`;
}

function outgoing({ step, summary, fields, body }: Outgoing): Fragment {
  const field = ([label, value]: [string, string]): Fragment => html`<dt>${label}</dt><dd>${text(value)}</dd>`;
  return html`<section class="outgoing"><h4>Step ${step}: ${text(summary)}</h4><dl>${Object.entries(fields).map(field)}</dl>${body !== undefined && block(body)}</section>`;
}

function buttons(entry: Entry, option: Option): Fragment | false {
  const { options, always } = answersOf(entry);
  const { key } = option;
  const isApplied = optionMark(entry, option) === 'applied';
  const words = isApplied
    ? 'Keep it'
    : entry.type === 'assumption_made'
      ? 'Do this instead'
      : releasesHeldPlan(entry, option)
        ? 'Yes, do this'
        : 'Choose this';
  const rule =
    entry.type === 'approval_needed'
      ? 'Do it now, and unasked in later runs of this task'
      : 'Choose it, and remember this meaning for these folders';
  return (
    (isApplied || options.includes(option)) &&
    html`<div class="row buttons"><button class="${option.recommended && 'primary'}" name="answer" value="${isApplied ? 'ok' : key}">${words}</button>
${always.includes(option) && html`<button name="always" value="${key}" title="${rule}">${entry.type === 'approval_needed' ? 'Yes, and stop asking' : 'Always'}</button>`}</div>`
  );
}
