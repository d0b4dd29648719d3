import type { Logger } from 'pino';
import type { Problem } from '../core/problem.js';
import type { Progress } from '../core/progress.js';
import type { Workbench } from '../effects/steps.js';
import { openLog } from '../home/log.js';
import { type Home, requireHome } from '../home/paths.js';
import { readSettings, type Settings } from '../home/settings.js';
import { type QueueFile, queueReader } from '../queue/read.js';
import { openStore, type Store } from '../store/database.js';

/** One home, opened for one command or one pass. */
export interface Agent extends Workbench {
  settings: Settings;
  settingsProblems: Problem[];
  log: Logger;
  readQueue(): QueueFile;
}

export interface AgentOptions {
  now?: () => number;
  progress?: Progress;
  signal?: AbortSignal;
  /** Leaves a home that has no state yet without any. */
  looksOnly?: boolean;
  /** In place of a connection of its own. */
  connect?: () => Store;
}

export async function withAgent<T>(
  home: Home,
  options: AgentOptions,
  work: (agent: Agent) => T | Promise<T>,
): Promise<T> {
  const { settings, problems } = readSettings(requireHome(home));
  const store = options.connect?.() ?? openStore(home, { create: !options.looksOnly });
  try {
    return await work({
      home,
      store,
      settings,
      settingsProblems: problems,
      log: openLog(home),
      readQueue: queueReader(home),
      now: options.now ?? Date.now,
      progress: options.progress ?? (() => {}),
      signal: options.signal ?? new AbortController().signal,
    });
  } finally {
    store.close();
  }
}
