import * as z from 'zod';
import type { Task } from '../core/task.js';
import type { Mandate } from '../fence/mandate.js';
import { Denied } from '../sandbox/view.js';
import type { ServiceContext } from '../services/context.js';
import type { Settings } from '../settings/general.js';

/** What the tools know of the task that they serve. */
export interface ToolRequest {
  task: Task;
  mandate: Mandate;
  context: ServiceContext;
  /** As the last run that ended well left them. */
  cursors?: Record<string, unknown>;
  /** Told of each file or source whose content a tool hands out. */
  ledger: { sent(source: string): void };
}

export interface Call {
  tool: string;
  input: unknown;
}

/** One of a routine's `demur.NAME(...)`: the tool call that its arguments stand for. */
export interface RoutineCall {
  /** It gives a result, and so a promise. */
  reads: boolean;
  callOf(args: unknown[], settings: Settings): Call;
}

/** What a tool call shows. With a `source`, it is evidence that a claim can cite. All its text has been masked. */
export interface Shown {
  text: string;
  source?: string;
  /** All of it, where `text` is a part or is laid out for reading. */
  whole?(): string | Promise<string>;
  /** What a routine gets, if not the whole text. */
  data?(): unknown;
  /** What must still be so at a yes, if that is not the whole. It leaves out what changes for no reason, such as times. */
  fact?(): string | Promise<string>;
  /** The same for a call that the model did not ask for, if less must hold then. */
  gist?(): string;
  /** It moves a cursor, so the same call gives something else in the next run. */
  isSinceLastRun?: boolean;
  /** Reads that the call amounts to, which become premises. */
  restsOn?: Call[];
  /** Words that the model supplied itself, which prove nothing by coming back. */
  echoes?: string;
  /** What the model's own work was made from. Words that are in here are no echo. */
  original?: string;
  /** Why nothing in it can verify a claim. */
  unsound?: string;
  attachment?: Attachment;
}

/** An image or a scan. Making it ready takes work, which is done only if the model is to see it. */
export interface Attachment {
  kind: 'image' | 'scan';
  pages: number;
  /** Throws Denied. */
  load(): Promise<Media>;
}

export interface Media {
  type: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp' | 'application/pdf';
  base64: string;
}

/** A call and what came of it. */
export interface Result extends Shown {
  call: Call;
  isError?: true;
}

export async function wholeOf(shown: Shown): Promise<string> {
  return shown.whole?.() ?? shown.text;
}

export interface Tool<Ending = never> {
  name: string;
  description: string;
  input: z.ZodType;
  /** True for a tool that can end the conversation. */
  ends: boolean;
  /** Throws Denied with words for the model. */
  call(input: unknown): Promise<Shown | { ending: Ending }>;
}

/** One schema gives the definition that the model sees, the validator and the type. */
export function tool<Input, Ending = never>(spec: {
  name: string;
  description: string;
  input: z.ZodType<Input>;
  ends?: true;
  run(input: Input): Shown | { ending: Ending } | Promise<Shown | { ending: Ending }>;
}): Tool<Ending> {
  const { name, description } = spec;
  return {
    name,
    description,
    input: spec.input,
    ends: spec.ends ?? false,
    async call(input) {
      const parsed = spec.input.safeParse(input);
      if (!parsed.success) throw new Denied(`The input does not fit the schema:\n${z.prettifyError(parsed.error)}`);
      return spec.run(parsed.data);
    },
  };
}

export const WINDOW = 24_000;
export const Offset = z.int().min(0).optional();

/** One part of a long text, which must have been masked whole. */
function windowOf(text: string, offset = 0): string {
  const end = offset + WINDOW;
  return (text.slice(offset, end) || '(empty)') + (end < text.length ? `\n[cut: read on with offset ${end}.]` : '');
}

/** A part of a long text, with the whole behind it. */
export function partOf(text: string, offset = 0): Pick<Shown, 'text' | 'whole'> {
  return { text: windowOf(text, offset), whole: () => text };
}

/** A routine's call whose arguments are these fields of the tool's input, in order, and then an object of any others. */
export function routineCall(kind: 'reads' | 'stages', name: string, ...fields: string[]): RoutineCall {
  return {
    reads: kind === 'reads',
    callOf: (args) => ({
      tool: name,
      input: {
        ...Object(args[fields.length]),
        ...Object.fromEntries(fields.map((field, index) => [field, args[index] ?? undefined])),
      },
    }),
  };
}
