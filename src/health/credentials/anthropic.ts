import { accountDigest, hasKey } from '../../planners/claude/account.js';
import { type Credential, PROBE_TIMEOUT_MS } from './credential.js';

export const anthropic: Credential = {
  name: 'anthropic',
  digest: (desk) => (hasKey(desk) ? accountDigest(desk) : undefined),
  probe: async (desk) => (await import('../../planners/claude/probe.js')).probeAccount(desk, PROBE_TIMEOUT_MS),
};
