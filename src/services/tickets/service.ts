import type { Outside } from '../../tools/outside.js';
import { routineCall } from '../../tools/tool.js';
import type { Service } from '../service.js';
import type { Tracker } from '../tracker.js';

/** The part of a service that is the same for every tracker. */
export function ticketService(tracker: Tracker): Pick<Service, 'tracker' | 'describe' | 'tools' | 'calls'> {
  return {
    tracker,
    describe: ({ ticket }) => [`the ticket ${ticket}`],
    tools: async ({ request }: Outside) => (await import('./tools.js')).ticketTools(request, tracker),
    calls: { ticket: routineCall('reads', 'ticket') },
  };
}
