import { findEntry } from '../../agent/resolve.js';
import type { Option } from '../../core/entry.js';
import { describeEffects, effectView, findPlan, type Plan } from '../../effects/plan.js';
import { tildePath } from '../../home/paths.js';
import { entryView } from '../../outbox/view.js';
import { looking } from '../open.js';
import { type Output, styled } from '../output.js';
import { printEntry } from '../print-entry.js';

export function show(out: Output, id: number): Promise<void> {
  return looking(out, (agent) => {
    const entry = findEntry(agent, id);
    const planOf = ({ planId }: Option): Plan | undefined =>
      planId === undefined ? undefined : findPlan(agent.store, planId);
    if (out.json) {
      const view = entryView(entry);
      const options = entry.options.map((option, index) => ({ ...view.options[index], ...planView(planOf(option)) }));
      out.data({ ...view, options });
      return;
    }
    printEntry(out, entry, agent.now(), (_out, option, indent) => {
      const plan = planOf(option);
      if (!plan) {
        if (option.consequence) out.line(indent, option.consequence);
        return;
      }
      out.line(indent, `${option.consequence}, in ${tildePath(plan.base)}`);
      const steps = describeEffects(plan);
      const width = String(steps.length).length;
      for (const [index, step] of steps.entries())
        out.line(indent, styled('dim', String(index + 1).padStart(width)), '  ', step);
      const unsaid = plan.shortfalls.filter((shortfall) => !option.notes?.some((note) => note.endsWith(shortfall)));
      for (const shortfall of unsaid) out.line(indent, styled('dim', `Not included: ${shortfall}`));
    });
  });
}

function planView(plan: Plan | undefined): object | undefined {
  return (
    plan && {
      effects: plan.effects.map((effect, index) => ({ number: index + 1, ...effectView(effect) })),
      found: plan.found?.map(({ path, was }) => ({ path, bytes: was.bytes })),
    }
  );
}
