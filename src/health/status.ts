// Health, from stored state alone. `status`, the digest, the ping and state/heartbeat.json all tell this same story.

import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { isFailing } from '../core/health.js';
import { describeProblem, isError, type Problem } from '../core/problem.js';
import { roughly } from '../core/time.js';
import { plural } from '../core/words.js';
import { channelsOf } from '../notify/channels/registry.js';
import { undelivered } from '../notify/deliveries.js';
import { countOpenEntries, isIncidentOngoing } from '../outbox/entries.js';
import type { Queue } from '../queue/read.js';
import type { HomeContext } from '../services/context.js';
import { isFarAhead } from '../store/clock.js';
import { readMeta } from '../store/meta.js';
import { isPaused, PAUSED } from '../store/pause.js';
import { setAside } from '../store/strikes.js';
import { openThreads } from '../store/threads.js';
import { type CredentialStatus, credentialStatuses } from './credential-probes.js';

export interface Status {
  /** What makes it unhealthy. None means healthy. */
  troubles: string[];
  /** Worth knowing, and no reason for alarm. */
  remarks: string[];
  overdue: boolean;
  paused: boolean;
  lastPassMs: number | undefined;
  openEntries: number;
  credentials: CredentialStatus[];
  undelivered: number;
  channels: string[];
}

export const NO_CHANNEL =
  'No channel is set, so nothing will tell you when demur needs you. Add "notify" to demur.yaml.';
export const NEVER_RAN =
  'No pass has run yet. Start one with `demur run`, or keep them going with `demur service install`.';

export function statusOf(context: HomeContext & { settingsProblems: Problem[]; readQueue(): Queue }): Status {
  const { store, settings } = context;
  const pulse = readMeta(store, 'pulse');
  const isSetBack = pulse !== undefined && isFarAhead(pulse.atMs, context.now());
  const overdue = !pulse || isSetBack || context.now() > pulse.dueMs;
  const credentials = credentialStatuses(context);
  const channels = channelsOf(settings);
  const failing = undelivered(store).filter(
    ({ error, channel }) => error !== undefined && channels.some(({ key }) => key === channel),
  );
  const words = ({ reason, fix }: CredentialStatus): string => [reason, fix].filter(Boolean).join(' ');
  const paused = isPaused(store);
  const trouble = (name: 'passError' | 'digestError' | 'pingError', what: string): string | false => {
    const error = readMeta(store, name);
    return error ? `${what}: ${error}.` : false;
  };

  const troubles = [
    !pulse && NEVER_RAN,
    isSetBack && 'The clock has been set back, and no pass has run since.',
    pulse &&
      !isSetBack &&
      overdue &&
      `Passes have stopped: the last sign of life was ${roughly(context.now() - pulse.atMs)} ago. Restart the daemon, or check its cron job.`,
    ...context.settingsProblems.filter(isError).map(describeProblem),
    isIncidentOngoing(store, 'queue.yaml') &&
      context.readQueue().tasks.length === 0 &&
      'No task in queue.yaml can be read; `demur check` says why.',
    trouble('passError', 'The last pass did not finish'),
    trouble('digestError', 'The digest could not be saved'),
    ...credentials.filter(({ state }) => isFailing(state)).map(words),
    ...openThreads(store).map(
      ({ error }) => error && `A ticket could not be reached, so a reply there would not be seen: ${error}.`,
    ),
    ...channels.map(
      ({ key, hash, label }) =>
        isIncidentOngoing(store, `replies:${key}`) &&
        `Answers by ${label} can't be read: ${readMeta(store, 'listening')?.[hash]?.error}.`,
    ),
    ...setAside(store).map(
      ({ text, id }) => `"${text}" is set aside, because it keeps stopping demur. \`demur run ${id}\` tries it again.`,
    ),
    ...channels.map(({ key, label }) => {
      const stuck = failing.filter(({ channel }) => channel === key);
      return (
        stuck[0] &&
        `${plural(stuck.length, 'message')} undelivered by ${label}: ${stuck[0].error}. It is being retried.`
      );
    }),
  ];
  const remarks = [
    paused && PAUSED,
    ...credentials.filter(({ state }) => state === 'expiring').map(words),
    settings.heartbeat.ping !== undefined && trouble('pingError', 'The last ping did not get through'),
    channels.length === 0 && !context.settingsProblems.some(isError) && NO_CHANNEL,
  ];
  return {
    troubles: troubles.filter((line) => typeof line === 'string'),
    remarks: remarks.filter((line) => typeof line === 'string'),
    overdue,
    paused,
    lastPassMs: readMeta(store, 'lastPassMs'),
    openEntries: countOpenEntries(store),
    credentials,
    undelivered: failing.length,
    channels: channels.map(({ label }) => label),
  };
}

/** As `status --json` and state/heartbeat.json give it. */
export function statusView(status: Status): Record<string, unknown> {
  const { troubles, remarks, overdue, paused, lastPassMs, credentials, channels } = status;
  return {
    healthy: troubles.length === 0,
    last_pass: lastPassMs === undefined ? null : new Date(lastPassMs).toISOString(),
    open_entries: status.openEntries,
    credentials: credentials.map(({ name, state, reason }) => ({ name, state, reason })),
    overdue,
    paused,
    undelivered: status.undelivered,
    channels,
    troubles,
    remarks,
  };
}

export function publishHeartbeat({ home, store }: HomeContext, status: Status): void {
  const dueMs = readMeta(store, 'pulse')?.dueMs ?? Infinity;
  const view = { ...statusView(status), overdue_after: Number.isFinite(dueMs) ? new Date(dueMs).toISOString() : null };
  writeFileAtomic.sync(join(home.stateDir, 'heartbeat.json'), `${JSON.stringify(view, null, 2)}\n`, { fsync: false });
}
