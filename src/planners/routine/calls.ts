// Answers a routine's calls, with the same tools and through the same fence as Claude's.

import { basename, dirname } from 'node:path';
import * as z from 'zod';
import { errorWords } from '../../core/refusal.js';
import type { Reply } from '../../engine/protocol.js';
import type { Stage } from '../../sandbox/stage.js';
import { Denied } from '../../sandbox/view.js';
import { SERVICES } from '../../services/registry.js';
import { changeTools } from '../../tools/change.js';
import { Unread } from '../../tools/outside.js';
import type { Commands } from '../../tools/shell.js';
import { type Call, type RoutineCall, routineCall, type Shown, type Tool, wholeOf } from '../../tools/tool.js';
import { isFailedCall, type Toolbox } from '../../tools/toolbox.js';

const MOST_CALLS = 2000;
const LONGEST_REPORT = 20_000;
const LONGEST_HANDOVER = 100_000;

const TOOL_CALLS: Record<string, RoutineCall> = {
  read: routineCall('reads', 'read', 'path'),
  list: routineCall('reads', 'list', 'path'),
  search: routineCall('reads', 'search', 'text', 'path'),
  inspect: routineCall('reads', 'inspect', 'paths'),
  git: routineCall('reads', 'git', 'show', 'path'),
  disk: routineCall('reads', 'disk', 'path'),
  shell: routineCall('reads', 'run', 'command'),
  write: routineCall('stages', 'write', 'path', 'content'),
  edit: routineCall('stages', 'edit', 'path', 'old', 'new'),
  move: routineCall('stages', 'move', 'from', 'to'),
  delete: routineCall('stages', 'delete', 'path'),
  ...Object.fromEntries(SERVICES.flatMap(({ calls = {} }) => Object.entries(calls))),
};

export const CALLS = [
  ...Object.entries(TOOL_CALLS).map(([name, { reads }]) => ({ name, reads })),
  { name: 'exists', reads: true },
  { name: 'commit', reads: false },
  { name: 'report', reads: false },
  { name: 'handOver', reads: false },
];

/** What outside sources have said, by call. A second run that is given it reads the same. */
export type Recording = Map<string, unknown>;

export class Calls {
  readonly reports: string[] = [];
  readonly handedOver: string[] = [];
  /** Calls that failed, apart from the outside reads, which the toolbox has. */
  readonly failures = new Set<string>();
  isUrgent = false;
  /** Set once the routine has asked for its changes to go to a branch. */
  commitTitle: string | undefined;
  /** The last call that read something, and whether its source was out of reach. */
  last: { source: string; error?: string; isUnreachable?: boolean } | undefined;
  private count = 0;
  private readonly staging: Tool[];

  constructor(
    private readonly stage: Stage,
    private readonly toolbox: Toolbox,
    commands: Commands,
    private readonly recording: Recording,
    private readonly replays: boolean,
  ) {
    const { task, mandate, context } = toolbox.outside.request;
    const textOf = (): never => {
      throw new Denied('What is written must be text.');
    };
    this.staging = [
      ...(mandate.change.length > 0 ? changeTools(stage, toolbox.wholeReads, context.redact, textOf) : []),
      ...(task.allow.includes('shell') ? [commands.tool] : []),
      ...toolbox.services.flatMap((tools) => tools.staging?.(stage.view, stage.write.bind(stage)) ?? []),
    ];
  }

  async answer(name: string, input: unknown): Promise<Reply> {
    const { redact } = this.toolbox.outside.request.context;
    const args = Array.isArray(input) ? input : [];
    try {
      if (++this.count > MOST_CALLS) throw new TooManyCalls(`it made more than ${MOST_CALLS} calls`);
      return { value: await this.perform(name, args) };
    } catch (error) {
      if (!isFailedCall(error)) throw error;
      const words =
        redact(errorWords(error)).split('. That is reported')[0]?.replace(/\s+/g, ' ').replace(/\.$/, '') ?? '';
      const source = redact(
        `demur.${name}(${typeof args[0] === 'string' ? JSON.stringify(args[0].slice(0, 200)) : '...'})`,
      );
      if (!words.startsWith('Could not be read:')) this.failures.add(`${source} failed: ${words}`);
      this.last = { source, error: words, isUnreachable: error instanceof Unread && !error.isRejection };
      return { error: words };
    }
  }

  private async perform(name: string, args: unknown[]): Promise<unknown> {
    const { toolbox, stage } = this;
    const { context } = toolbox.outside.request;
    if (name === 'report') {
      this.isUrgent ||= Object(args[1]).urgent === true;
      return add(this.reports, args[0], LONGEST_REPORT, context.redact);
    }
    if (name === 'handOver') return add(this.handedOver, args[0], LONGEST_HANDOVER, context.redact);
    if (name === 'commit') return this.beginCommit(args[0]);
    if (name === 'exists') {
      const path = stage.view.resolve(String(args[0]));
      await toolbox.restOn([{ tool: 'list', input: { path: stage.view.name(dirname(path)), glob: basename(path) } }]);
      return stage.view.node(path) !== undefined;
    }
    const call = Object.hasOwn(TOOL_CALLS, name) ? TOOL_CALLS[name]?.callOf(args, context.settings) : undefined;
    if (call && toolbox.reading.some((each) => each.name === call.tool)) return this.read(call);
    const tool = this.staging.find((each) => each.name === call?.tool);
    if (!call || !tool) throw new Denied(`The task's folders and its "allow" do not permit that`);
    // An edit can be undone, and a routine has no other way to write last week's file again.
    if (name === 'write') toolbox.wholeReads.add(stage.view.resolve(String(args[0])));
    const shown = (await tool.call(call.input)) as Shown;
    await toolbox.restOn(shown.restsOn);
    return shown.data?.() ?? '';
  }

  private beginCommit(given: unknown): null {
    const { mandate, context } = this.toolbox.outside.request;
    const title = z.string().trim().min(1).safeParse(given).data;
    if (!mandate.allows('git')) throw new Denied(`The task's "allow" does not have git.`);
    if (title === undefined) throw new Denied('It needs a message.');
    if (this.stage.view.isAltered) throw new Denied('Call it once, before any file is changed.');
    this.stage.checkOut([], false);
    if (this.stage.view.checkouts.length === 0) throw new Denied('No folder that the task may change is under git.');
    this.commitTitle = context.redact(title);
    return null;
  }

  private async read(call: Call): Promise<unknown> {
    const key = JSON.stringify(call);
    if (this.replays && this.recording.has(key)) return this.recording.get(key);
    const shown = await this.toolbox.read(call);
    const value = shown.data?.() ?? (await wholeOf(shown));
    this.last = { source: shown.source ?? call.tool };
    if (!this.toolbox.readsFiles(call.tool) && !shown.isSinceLastRun) this.recording.set(key, value);
    return value;
  }
}

/** Ends the routine, which can't catch it. */
export class TooManyCalls extends Error {}

function add(texts: string[], given: unknown, most: number, redact: (text: string) => string): null {
  const text = z.string().trim().min(1).safeParse(given).data;
  if (text === undefined) throw new Denied('It needs some text.');
  if (texts.join().length + text.length > most) throw new Denied(`It takes at most ${most} characters in one run.`);
  texts.push(redact(text).toWellFormed());
  return null;
}
