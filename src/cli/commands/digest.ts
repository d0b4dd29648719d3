import { digestSoFar } from '../../agent/upkeep/notify.js';
import { Refusal } from '../../core/refusal.js';
import { digestHtml } from '../../digest/html.js';
import { digestMarkdown } from '../../digest/markdown.js';
import { digestMessage } from '../../digest/publish.js';
import { channelsOf } from '../../notify/channels/registry.js';
import { tryDelivery } from '../../notify/deliveries.js';
import { looking } from '../open.js';
import type { Output } from '../output.js';

export function digest(out: Output, flags: { send?: boolean; html?: boolean }): Promise<void> {
  return looking(out, async (agent) => {
    const channels = flags.send ? channelsOf(agent.settings) : [];
    if (flags.send && channels.length === 0) {
      throw new Refusal({
        reason: 'No channel is set.',
        prevented: 'Nothing was sent.',
        fix: 'Add "notify" to demur.yaml.',
        docs: 'unattended.md',
      });
    }
    const soFar = await digestSoFar(agent);
    const markdown = digestMarkdown(soFar);
    if (out.json) out.data({ from: soFar.from, until: soFar.until, healthy: soFar.healthy, markdown });
    else out.verbatim(flags.html ? await digestHtml(soFar) : markdown);

    for (const channel of channels) {
      const failure = await tryDelivery(agent, channel, await digestMessage(soFar));
      out.warn(failure ? `Not sent by ${channel.label}: ${failure}.` : `Sent by ${channel.label}.`);
      if (failure) process.exitCode = 1;
    }
  });
}
