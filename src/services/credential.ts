import type { Finding } from '../core/health.js';
import { errorWords } from '../core/refusal.js';
import type { HomeContext } from '../planners/planner.js';
import { NotDone } from './network.js';

/** To add a credential, write one of these and list it in registry.ts. */
export interface Credential {
  name: string;
  /** Undefined if it is not configured. It must not give the secret away. */
  hash(context: HomeContext): string | undefined;
  /** Free, live and bounded in time. It does not throw. */
  probe(context: HomeContext): Promise<Finding>;
}

export const PROBE_TIMEOUT_MS = 15_000;

/** What a connector's error says about its credential. `setting` is where that is set. */
export function findingOf(error: unknown, what: string, setting: string, { redact }: HomeContext): Finding {
  const why = redact(errorWords(error));
  return error instanceof NotDone && (error.status === 401 || error.status === 403)
    ? {
        state: 'rejected',
        reason: `${what} rejected the credential: ${why}.`,
        fix: `Correct ${setting} in demur.yaml.`,
      }
    : {
        state: 'unreachable',
        reason: `${what} could not be reached: ${why}.`,
        fix: `Check ${setting} in demur.yaml, and the network.`,
      };
}
