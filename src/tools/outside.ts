// One conversation's dealings with the world beyond the files: what it could not read, and what it has staged to go out.

import type { Sources } from '../core/assessment.js';
import { Halt } from '../core/halt.js';
import type { Addressed, OutwardKind } from '../effects/kind.js';
import { MASK } from '../fence/redact.js';
import { Denied } from '../sandbox/view.js';
import { NotDone } from '../services/network.js';
import type { Shown, ToolRequest } from './tool.js';

const MOST_STAGED = 50;

export class Outside {
  readonly staged: Addressed[] = [];
  /** Why things that the model tried to stage were not. */
  readonly refusals = new Set<string>();
  private readonly failures: Map<string, Sources['failures'][number]>;
  private readonly reached: Set<string>;

  /** `earlier` is from another conversation about the task. */
  constructor(
    readonly request: ToolRequest,
    earlier: Sources = { reached: [], failures: [] },
  ) {
    this.failures = new Map(earlier.failures.map((failure) => [failure.source, failure]));
    this.reached = new Set(earlier.reached);
  }

  /** Recorded by code, so that no report can pass over a source that was not there. */
  get sources(): Sources {
    return { reached: [...this.reached], failures: [...this.failures.values()] };
  }

  /** A 404 may just mean "there is none". It is a note if its host has answered anything else, or if a yes is to come. */
  get unread(): { shortfalls: string[]; notes: string[] } {
    const { failures } = this.sources;
    const mild = failures.filter(
      ({ missingFrom }) => missingFrom && (this.reached.has(missingFrom) || this.staged.length > 0),
    );
    const sentences = (some: Sources['failures']): string[] => some.map(({ sentence }) => sentence);
    return { shortfalls: sentences(failures.filter((failure) => !mild.includes(failure))), notes: sentences(mild) };
  }

  /** `place` is the host, command or server that the source belongs to. */
  noteRead(source: string, place: string): void {
    this.failures.delete(this.keyOf(source));
    this.reached.add(place);
    this.request.ledger.sent(this.request.context.redact(source));
  }

  /** `more` is for the model alone. */
  noteUnread(
    source: string,
    why: string,
    { missingFrom, more = '' }: { missingFrom?: string; more?: string } = {},
  ): Denied {
    const sentence = this.request.context.redact(`Could not be read: ${source} (${why})`);
    this.failures.set(this.keyOf(source), { source: this.keyOf(source), sentence, missingFrom });
    const advice = missingFrom ? '' : "; don't take it to mean that nothing is there";
    return new Denied(`${sentence}. That is reported to the person${advice}.\n${more}`.trim());
  }

  /** Work that could read none of the sources that it tried has nothing to stand on. */
  requireSomeSource(when: 'assessing' | 'finished'): void {
    const { failures } = this.sources;
    const [first] =
      when === 'finished'
        ? this.unread.shortfalls
        : failures.flatMap(({ sentence, missingFrom }) => (missingFrom ? [] : sentence));
    if (first !== undefined && this.reached.size === 0) throw couldNotRead(first);
  }

  stage<E extends Addressed>(kind: OutwardKind<E>, effect: E): Shown {
    const { fields, body = '' } = kind.inFull(effect);
    const holdsSecret = ([, text]: [string, string]): boolean => this.request.context.redact(text) !== text;
    const [part] = Object.entries({ address: effect.path, ...fields, body }).find(holdsSecret) ?? [];
    if (part) {
      const refusal = `the ${effect.kind}'s ${part} holds a secret, such as a value from .env, which is never sent`;
      this.refusals.add(refusal);
      throw new Denied(`Refused: ${refusal}.`);
    }
    const sameness = (each: Addressed): string => JSON.stringify({ ...each, key: '' });
    if (this.staged.some((each) => sameness(each) === sameness(effect))) throw new Denied('That is staged already.');
    if (this.staged.length >= MOST_STAGED)
      throw new Denied(`At most ${MOST_STAGED} things go out in one run. Name the rest in left_undone.`);
    this.staged.push(effect);
    return { text: `Staged, to go after the person's yes: ${kind.describe(effect, String)}.` };
  }

  /** The same page over http and https is one source. */
  private keyOf(source: string): string {
    return this.request.context.redact(source.replace(/^https?:/, ''));
  }
}

/** A refusal by a service, made before anything left, in words for the model. */
export function orDenied<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof NotDone ? new Denied(`Refused: ${error.message}.`) : error;
  }
}

export function refuseMask(given: unknown): void {
  if (JSON.stringify(given).includes(MASK))
    throw new Denied(`${MASK} stands for a value that you can't see, and must not be written.`);
}

export function couldNotRead(what: string): Halt {
  return new Halt({
    verdict: 'failed',
    reason: `${what}.`,
    fix: 'Nothing was applied or sent. `demur doctor` probes the services; then retry.',
  });
}
