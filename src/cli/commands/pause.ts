import { setPaused } from '../../store/pause.js';
import { acting } from '../open.js';
import type { Output } from '../output.js';

export function pause(out: Output, paused: boolean): Promise<void> {
  return acting(out, async ({ store, now }) => {
    const changed = setPaused(store, paused, now());
    if (out.json) out.data({ paused, changed });
    else if (!changed) out.line(paused ? 'It is paused already.' : 'It was not paused.');
    else if (paused)
      out.line(
        'Paused, after the step in flight. Alerts and the digest go on. To carry on: ',
        out.command('demur resume'),
      );
    else out.line('Resumed. The next pass carries on where it stopped.');
  });
}
