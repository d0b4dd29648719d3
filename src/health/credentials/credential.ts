import type { Finding } from '../../core/health.js';
import type { Desk } from '../../planners/planner.js';

/** To add a credential, write one of these and list it in ../heartbeat.ts. */
export interface Credential {
  name: string;
  /** Undefined if it is not configured. It must not give the secret away. */
  digest(desk: Desk): string | undefined;
  /** Free, live and bounded in time. It does not throw. */
  probe(desk: Desk): Promise<Finding>;
}

export const PROBE_TIMEOUT_MS = 15_000;
