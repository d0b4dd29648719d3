// A claim is verified only if it names a tool call of this run and quotes what that call showed.
import { z } from 'zod';
import type { Claim } from '../../core/evidence.js';
import { Denied } from '../../sandbox/view.js';
import type { Shown } from './tools/tool.js';

export const Offered = z.object({
  text: z.string().min(1).max(1000),
  status: z.enum(['verified', 'hypothesis']),
  call: z.int().optional().describe('The N of the [call N] that shows it'),
  quote: z.string().optional().describe('Copied exactly from that result'),
});
export type Offered = z.infer<typeof Offered>;

/** Shorter quotes turn up anywhere by chance. */
const SHORTEST_QUOTE = 6;
const LONGEST_QUOTE = 200;

/** The tool calls of one conversation. */
export class Evidence {
  private readonly calls: Shown[] = [];
  private hasHadRound = false;

  get isEmpty(): boolean {
    return this.calls.length === 0;
  }

  /** Returns the call's number. */
  add(shown: Shown): number {
    return this.calls.push({ ...shown, media: undefined });
  }

  /**
   * The claims as they may be shown. The first time that any citation fails, or there are other `faults`, it throws
   * Denied instead, which gives the model its one round to put exactly those right.
   */
  judge(offered: readonly Offered[], faults: readonly string[] = []): Claim[] {
    const flaws = offered.map((claim) => (claim.status === 'verified' ? this.flawIn(claim) : undefined));
    const all = [
      ...flaws.flatMap((flaw, index) => (flaw ? `"${offered[index]?.text.slice(0, 80)}": ${flaw}.` : [])),
      ...faults,
    ];
    if (all.length > 0 && !this.hasHadRound) {
      this.hasHadRound = true;
      throw new Denied(
        `Not accepted yet:\n${all.join('\n')}\nLook where you need to, then call this again. What still fails is shown as [unverified].`,
      );
    }
    return offered.map(({ text: given, status, call = 0, quote = '' }, index): Claim => {
      const text = flat(given.replace(/\[(un)?verified\]/gi, ''));
      if (status === 'hypothesis') return { text, status };
      if (flaws[index]) return { text, status: 'hypothesis', downgraded: true };
      return { text, status, source: this.calls[call - 1]?.source, quote: flat(quote).slice(0, LONGEST_QUOTE) };
    });
  }

  private flawIn({ call, quote = '' }: Offered): string | undefined {
    const shown = call === undefined ? undefined : this.calls[call - 1];
    const words = flat(quote);
    if (!shown) return 'it cites no call of this conversation';
    if (words === '' || !flat(shown.text).includes(words)) return `its quote is not in call ${call}`;
    if (words.length < SHORTEST_QUOTE && words !== flat(shown.text)) return 'its quote is too short to show anything';
    return flat(shown.echoes ?? '').includes(words) ? 'its quote comes from your own command' : undefined;
  }
}

function flat(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
