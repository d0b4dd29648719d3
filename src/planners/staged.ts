// What is said of staged work, whether Claude or a routine staged it.
import { localDay } from '../core/wall-clock.js';
import type { Plan } from '../effects/plan.js';
import { describeOutward, type Effect } from '../effects/registry.js';
import type { View } from '../sandbox/view.js';
import type { Request } from './planner.js';

/** What may have gone out is a repeat if it went to the same place, however it is worded. */
export function repeats({ wentOut, context }: Request, staged: readonly Effect[]): string[] {
  return staged.flatMap((effect) => {
    const earlier = wentOut.find(
      (each) =>
        each.effect.path === effect.path &&
        (!each.isCertain || describeOutward(each.effect) === describeOutward(effect)),
    );
    if (!earlier) return [];
    return `demur ${earlier.isCertain ? 'did' : 'may have done'} the like on ${localDay(earlier.atMs, context.settings.timezone)}: ${describeOutward(earlier.effect)}`;
  });
}

/** Files that were read and are to stay. One of them may be why another can go. */
export function reliedOn(view: View): Plan['relies'] {
  return [...view.consulted].flatMap((path) => {
    const was = view.seen.get(path);
    return was && !view.staged.has(path) && !view.checkoutOf(path) ? { path, was } : [];
  });
}
