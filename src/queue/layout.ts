// Cuts the queue into items by its dashes, so that a mistake in one item can't spoil the others.
import { ITEM_KEYS } from './item.js';

export interface Line {
  number: number;
  indent: number;
  /** Without the indentation. */
  text: string;
}

export interface Fault {
  line: number;
  message: string;
}

export interface Chunk {
  /** From the dash on, with blank lines and comments. */
  lines: Line[];
  /** Something outside the item may have been meant for it, so it must not run. */
  held: boolean;
}

export interface Layout {
  chunks: Chunk[];
  faults: Fault[];
  /** The indentation of the dashes, for adding another. */
  indent: number;
}

const FRAME = /^(---|\.\.\.|```\w*|%YAML.*)\s*(#.*)?$/;
const HEADING = /^([\w -]+):\s*(#.*)?$/;
const CONTINUES = /^(except|but|unless|not|only|and|or|that|which|older|newer|if|without|keep|don'?t|do not)\b/i;

export function splitLines(text: string): Line[] {
  return text.split('\n').map((raw, index) => {
    const lead = /^[ \t\u00a0]*/.exec(raw)?.[0] ?? '';
    return { number: index + 1, indent: lead.replaceAll('\t', '  ').length, text: raw.slice(lead.length).trimEnd() };
  });
}

export function isContent({ text }: Line): boolean {
  return text !== '' && !text.startsWith('#');
}

export function isDashed({ text }: Line): boolean {
  return /^-(\s|$)/.test(text);
}

/** The key that a line starts with, and the rest. */
export function keyed({ text }: Line): { key: string; value: string } | undefined {
  const [, , key, value = ''] = /^(["']?)([\p{L}<][\p{L}\d_<-]*(?: \p{L}+)?)\1\s*:(?:\s+(.*))?$/u.exec(text) ?? [];
  return key === undefined ? undefined : { key, value };
}

export function layOut(lines: readonly Line[]): Layout {
  const chunks: Chunk[] = [];
  const faults: Fault[] = [];
  let indent: number | undefined;
  let current: Chunk | undefined;
  let heading: string | undefined;
  let holdsAll = false;

  for (const line of lines) {
    if (line.indent === 0 && FRAME.test(line.text)) continue;
    if (!isContent(line) || (current && line.indent > (indent ?? 0))) {
      current?.lines.push(line);
    } else if (isDashed(line)) {
      indent = line.indent;
      current = { lines: [line], held: heading !== undefined && heading !== 'tasks' };
      chunks.push(current);
    } else {
      const key = keyed(line)?.key.toLowerCase() ?? '';
      const title = HEADING.exec(line.text)?.[1]?.toLowerCase();
      const fault = (message: string): unknown => faults.push({ line: line.number, message });
      if (ITEM_KEYS.includes(key) || key === 'protect') {
        if (current && (line.indent > 0 || heading === undefined)) current.held = true;
        else holdsAll = true;
        fault(`"${key}" belongs to no task, so the work that it may be meant for is held. Indent it under a task.`);
      } else if (title !== undefined) {
        heading = title;
        if (title !== 'tasks') fault(`Only "tasks:" may head the list, so the items under "${line.text}" are held.`);
      } else if (current && CONTINUES.test(line.text)) {
        current.held = true;
        fault('This seems to continue the task above, which is held. Indent it, or start it with "- ".');
      } else {
        fault('This is not a list item. Start it with "- " to make it a task, or with "# " to make it a comment.');
      }
      current = undefined;
    }
  }
  return { chunks: chunks.map((chunk) => ({ ...chunk, held: chunk.held || holdsAll })), faults, indent: indent ?? 0 };
}
