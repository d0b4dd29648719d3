// A plan's steps, as names and destinations. Each that can be left out has a box, which starts ticked.
import { html } from 'hono/html';
import type { Preview, Step } from '../agent/views/inbox.js';
import { printable } from '../core/words.js';
import { type Fragment, text } from './layout.js';
import { CHOICE_FORM, formatSteps } from './ticks.js';

export function stepList(key: string, { steps, total, canStrike }: Preview, leftOut: readonly number[]): Fragment {
  const [first] = steps;
  const sharedAction = steps.every(({ action }) => action === first?.action) && first?.action;
  const boxed = steps.filter((step) => step.canStrike).map(({ number }) => number);
  const unticked = new Set(leftOut);
  const elsewhere = formatSteps(leftOut.filter((number) => !boxed.includes(number)));
  const row = ({ number, line, name, action, canStrike: hasBox }: Step): Fragment => {
    const words = html`<span class="line">${text(name)}${!sharedAction && action && html` <span class="action">${text(action)}</span>`}</span><span class="n">${number}</span>`;
    const box = html`<input type="checkbox" form="${CHOICE_FORM}" name="do.${key}" value="${number}" aria-label="Step ${number}: ${printable(line)}" ${!unticked.has(number) && 'checked'}>`;
    return html`<li>${hasBox ? html`<label>${box}${words}</label>` : words}</li>`;
  };
  return html`${sharedAction && html`<p class="shared-action">${text(sharedAction)}</p>`}
${steps.length > 0 && html`<ol class="steps">${steps.map(row)}</ol>`}
${boxed.length > 0 && html`<input type="hidden" form="${CHOICE_FORM}" name="shown.${key}" value="${formatSteps(boxed)}">`}
${canStrike && total > steps.length && html`<label class="aside elsewhere">Also leave out, by number <input form="${CHOICE_FORM}" name="leave.${key}" value="${elsewhere}" placeholder="2,5-9" pattern="\\s*\\d{1,6}(\\s*-\\s*\\d{1,6})?(\\s*,\\s*\\d{1,6}(\\s*-\\s*\\d{1,6})?)*\\s*"></label>`}`;
}
