import * as z from 'zod';
import { type Credential, findingOf } from '../credential.js';
import { notSetUp, type Service } from '../service.js';
import { ticketService } from '../tickets/service.js';
import { callLinear, linearAccount } from './client.js';
import { LINEAR } from './setting.js';
import { linearTracker } from './tracker.js';

const linearKey: Credential = {
  name: 'linear',
  hash: linearAccount,
  probe: (context) =>
    callLinear(context, z.object({ viewer: z.object({ id: z.string() }) }), 'query Viewer { viewer { id } }').then(
      () => ({ state: 'ok' }),
      (error: unknown) => findingOf(error, 'Linear', 'linear.token', context),
    ),
};

export const linear = {
  ...ticketService(linearTracker),
  setting: LINEAR,
  secrets: (settings) => [LINEAR.of(settings)?.token],
  addresses: (settings) => [LINEAR.of(settings)?.api],
  require(_task, settings) {
    if (!LINEAR.of(settings)) throw notSetUp('It needs Linear', 'linear: { token: ... }');
  },
  credentials: { form: 'linear', of: () => [linearKey] },
} satisfies Service;
