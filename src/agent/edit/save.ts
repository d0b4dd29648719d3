// An edit approves nothing. It makes new plans on the same premises, in a new entry that waits for its own yes.

import { structuredPatch } from 'diff';
import { type Draft, draftText } from '../../core/draft.js';
import { type Entry, EntryBody, type Option } from '../../core/entry.js';
import { loadPlan, originOf, outgoingOf, type Plan, savePlan, stepHash } from '../../effects/plan.js';
import { type Effect, isOutward } from '../../effects/registry.js';
import type { Agent } from '../agent.js';
import { findEntry } from '../answer/save.js';
import { publishViews } from '../publish.js';
import { syncQueue } from '../tasks/sync-queue.js';
import { replaceEntry } from '../transition.js';
import { editableSteps } from './drafts.js';
import { type Revision, revisionsOf } from './revise.js';

export interface SavedEdit {
  /** The new entry, or the old one if the drafts are as they were. */
  entry: Entry;
  isChanged: boolean;
  warnings: string[];
}

const EDITED_NOTE = 'Edited by you.';
const LONGEST_DIFFERENCE = 4000;
const DIFF_PATIENCE_MS = 1000;

/** `drafts` are in the order of `draftsOf`. Throws DraftFaults or a Refusal, with nothing changed. */
export async function saveEdit(agent: Agent, id: number, drafts: readonly Draft[]): Promise<SavedEdit> {
  syncQueue(agent);
  const newId = agent.store.transaction(() => {
    const entry = findEntry(agent, id);
    const revisions = revisionsOf(editableSteps(agent, entry), drafts, agent.redact);
    if (revisions.length === 0) return id;
    const edits = new Map(revisions.map(({ step, edited }) => [stepHash(step.effect), edited]));
    return replaceEntry(agent, entry, {
      ...EntryBody.parse(entry),
      options: entry.options.map((option) => editedOption(agent, option, edits)),
      edit: { of: id, difference: revisions.map(differenceOf).join('\n\n').slice(0, LONGEST_DIFFERENCE) },
    });
  });
  if (newId !== id) agent.log.info({ entry: newId, supersedes: id }, 'edited');
  return { entry: findEntry(agent, newId), isChanged: newId !== id, warnings: await publishViews(agent) };
}

/** Even a plan with no edit in it is saved again, since the old entry's plans go with that entry. */
function editedOption({ store }: Agent, option: Option, edits: ReadonlyMap<string, Effect>): Option {
  if (option.planId === undefined) return option;
  const before = loadPlan(store, option.planId);
  const origins: NonNullable<Plan['origins']> = {};
  const effects = before.effects.map((effect) => {
    if (!isOutward(effect)) return effect;
    const [edited, origin] = [edits.get(stepHash(effect)) ?? effect, originOf(before, effect)];
    if (stepHash(edited) !== origin.hash) origins[stepHash(edited)] = origin;
    return edited;
  });
  const plan = { ...before, effects, origins };
  const others = (option.notes ?? []).filter((note) => note !== EDITED_NOTE);
  const notes = Object.keys(origins).length > 0 ? [EDITED_NOTE, ...others] : others;
  return {
    ...option,
    planId: savePlan(store, plan),
    outward: option.outward && outgoingOf(plan),
    notes: notes.length > 0 ? notes : undefined,
  };
}

function differenceOf({ step: { draft, editable }, edited }: Revision): string {
  const [before, after] = [draftText(draft), draftText(editable.draftOf(edited))];
  const patch = structuredPatch('', '', before, after, '', '', { context: 1, timeout: DIFF_PATIENCE_MS });
  const lines = patch?.hunks.flatMap((hunk) => hunk.lines) ?? [`Rewritten as:\n${after}`];
  return [`[${draft.heading}]`, ...lines].join('\n');
}
