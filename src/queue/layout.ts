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
  /** The item that it directly follows. */
  above: Chunk | undefined;
}

export interface Layout {
  chunks: Chunk[];
  faults: Fault[];
  /** The indentation of the dashes, for adding another. */
  indent: number;
}

const FRAME = /^(---|\.\.\.|```\w*|%YAML.*)\s*(#.*)?$/;
const HEADING = /^(.+):\s*(#.*)?$/;
/** How the second half of a sentence starts: a preposition, conjunction, negation, participle or comparison. */
const CONTINUES =
  /^(but|unless|not|no|only|and|or|that|which|whose|where|if|when|with|without|in|into|inside|to|from|under|over|before|after|since|except|apart|other|keep|leave|skip|don'?t|do not|\w+(ing|ed)|\w+ than)\b|^\(/i;
/** Not even a dash makes a task of a line that starts like this. */
const QUALIFIES = /^-\s+(except|excluding|unless|but|apart from|other than|only if)\b/i;
const KEY_LIKE = /^(\p{L}[\p{L}_ -]{0,15}):/u;
const STRAY = 'This seems to belong to the task above, which is held. Indent it under that task, without a dash.';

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
    const fault = (message: string, holds?: Chunk): void => {
      faults.push({ line: line.number, message });
      if (holds) holds.held = true;
    };
    if (line.indent === 0 && FRAME.test(line.text)) continue;
    if (!isContent(line)) {
      current?.lines.push(line);
    } else if (current && line.indent > (indent ?? 0)) {
      if (
        !current.held &&
        isCommentedItem(
          current.lines.findLast(({ text }) => text !== ''),
          line,
        )
      ) {
        fault(
          'The item that this belongs to is commented out, so the task above is held. Comment this out too.',
          current,
        );
      }
      current.lines.push(line);
    } else if (isDashed(line)) {
      const above = current;
      indent = line.indent;
      current = { lines: [line], held: heading !== undefined && heading !== 'tasks', above };
      if (above && QUALIFIES.test(line.text)) fault(STRAY, above);
      else chunks.push(current);
    } else {
      const key = KEY_LIKE.exec(line.text)?.[1]?.trim().toLowerCase();
      const title = HEADING.exec(line.text)?.[1]?.trim().toLowerCase();
      const isSetting = key !== undefined && [...ITEM_KEYS, 'folder', 'folders', 'protect'].includes(key);
      if (isSetting && (!current || (line.indent === 0 && heading !== undefined))) {
        holdsAll = true;
        fault(`"${key}" belongs to no task, so every task is held. Put it in a task, or in demur.yaml.`);
      } else if (title !== undefined && !isSetting) {
        heading = title;
        if (title !== 'tasks') fault(`Only "tasks:" may head the list, so the items under "${line.text}" are held.`);
      } else if (current && (key !== undefined || CONTINUES.test(line.text))) {
        fault(STRAY, current);
      } else {
        fault('This is not a list item. Start it with "- " to make it a task, or with "# " to make it a comment.');
      }
      current = undefined;
    }
  }
  for (const chunk of holdsAll ? chunks : []) chunk.held = true;
  return { chunks, faults, indent: indent ?? 0 };
}

/** "# - task: ..." with its keys left standing below it. YAML would give them to the item before. */
function isCommentedItem(previous: Line | undefined, line: Line): boolean {
  return previous !== undefined && /^#+\s*-\s/.test(previous.text) && previous.indent < line.indent && !isDashed(line);
}
