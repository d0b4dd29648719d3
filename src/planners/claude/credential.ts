import { type Credential, PROBE_TIMEOUT_MS } from '../../services/credential.js';
import { accountHash, hasKey } from './account.js';

export const anthropic: Credential = {
  name: 'anthropic',
  hash: (context) => (hasKey(context) ? accountHash(context) : undefined),
  probe: async (context) => (await import('./probe.js')).probeAccount(context, PROBE_TIMEOUT_MS),
};
