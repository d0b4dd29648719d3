import { readFileSync, statSync } from 'node:fs';
import { isMap, isNode, isSeq, LineCounter, parseDocument } from 'yaml';
import { digestOf } from '../core/digest.js';
import type { Problem } from '../core/problem.js';
import { errorWords } from '../core/refusal.js';
import type { Task } from '../core/task.js';
import type { Home } from '../home/paths.js';
import { decodeText } from '../home/text-file.js';
import { type Anchors, readChunk } from './chunk.js';
import { ITEM_KEYS, parseItem, type RawItem } from './item.js';
import { type Fault, isContent, type Line, layOut, splitLines } from './layout.js';
import { orderTasks } from './order.js';
import { ValueFault } from './values.js';

export interface Queue {
  /** The items that can run, each behind those that it comes `after`. */
  tasks: Task[];
  problems: Problem[];
}

export interface QueueFile extends Queue {
  modifiedMs: number;
}

type Report = (severity: Problem['severity'], fault: Fault) => void;

const FILE = 'queue.yaml';

/** A reader that parses again only when the bytes have changed. */
export function queueReader(home: Home): () => QueueFile {
  let last: { bytes: Buffer; queue: Queue } | undefined;
  return () => {
    try {
      const bytes = readFileSync(home.queue);
      if (!last?.bytes.equals(bytes)) last = { bytes, queue: parseQueue(decodeText(bytes)) };
      return { ...last.queue, modifiedMs: statSync(home.queue).mtimeMs };
    } catch (error) {
      const message = `The file can't be read: ${errorWords(error)}. Put it back; nothing is forgotten meanwhile.`;
      return { tasks: [], problems: [{ file: FILE, line: 1, severity: 'error', message }], modifiedMs: 0 };
    }
  };
}

export function parseQueue(text: string): Queue {
  const problems: Problem[] = [];
  const report: Report = (severity, { line, message }) => problems.push({ file: FILE, line, severity, message });
  const lines = splitLines(text);
  const isBracketed = /^(tasks:\s*)?[[{]/.test(
    lines.find((line) => isContent(line) && line.text !== '---')?.text ?? '',
  );
  const items =
    isBracketed && !lines.some(({ text }) => text.startsWith('- '))
      ? bracketedItems(text, report)
      : dashedItems(lines, report);

  const tasks = items.flatMap((item) => {
    const parsed = parseItem(item);
    if (!('faults' in parsed)) return parsed;
    for (const fault of parsed.faults) report('error', fault);
    return [];
  });
  const { ordered, faults } = orderTasks(withoutRepeats(tasks, report));
  for (const fault of faults) report('error', fault);
  const ids = new Set(tasks.map(({ id }) => id));
  for (const { after, line } of ordered) {
    for (const id of after.filter((each) => !ids.has(each))) {
      report('warning', {
        line,
        message: `"after" names "${id}", which is not in the queue. Unless that was done earlier, this task is blocked.`,
      });
    }
  }
  return { tasks: ordered, problems: problems.sort((a, b) => a.line - b.line) };
}

function dashedItems(lines: readonly Line[], report: Report): RawItem[] {
  const { chunks, faults } = layOut(lines);
  for (const fault of faults) report('error', fault);
  const anchors: Anchors = new Map();
  const items = chunks.flatMap((chunk) => {
    try {
      const read = readChunk(chunk, anchors);
      for (const note of read?.notes ?? []) report('note', note);
      // "- review: always" on a line of its own is a key with a stray dash.
      const keys = [...(read?.item.values.keys() ?? ['task'])];
      if (chunk.above && keys.every((key) => ITEM_KEYS.includes(key) && !['task', 'ticket', 'id'].includes(key)))
        chunk.above.held = true;
      return read ? { chunk, item: read.item } : [];
    } catch (error) {
      if (!(error instanceof ValueFault)) throw error;
      report('error', error);
      return [];
    }
  });
  return items.filter(({ chunk }) => !chunk.held).map(({ item }) => item);
}

/** A queue written as `[]`, or as JSON by a script. */
function bracketedItems(text: string, report: Report): RawItem[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const document = parseDocument(text, { schema: 'failsafe', prettyErrors: false, logLevel: 'silent', lineCounter });
  const { contents } = document;
  const list = isMap(contents) && contents.items.length === 1 ? contents.get('tasks', true) : contents;
  const [error] = document.errors;
  if (error || !isSeq(list)) {
    const message = `${error?.message ?? 'This is not a list'}. Write each task on a line that starts with "- ".`;
    report('error', { line: lineAt(error?.pos[0]), message });
    return [];
  }
  return list.items.filter(isNode).map((node) => {
    const value: unknown = node.toJSON();
    const values = new Map(Object.entries(isMap(node) ? (value as object) : { task: value }));
    return { line: lineAt(node.range?.[0]), values, lines: new Map() };
  });
}

/** Identical items are one task. Items that share an id and differ are all held, since either might be the right one. */
function withoutRepeats(tasks: readonly Task[], report: Report): Task[] {
  const first = new Map<string, Task>();
  const contested = new Set<string>();
  const substance = (task: Task): string => digestOf({ ...task, line: 0, text: '' });
  for (const task of tasks) {
    const { id, line } = task;
    const earlier = first.get(id);
    if (!earlier) {
      first.set(id, task);
    } else if (substance(earlier) === substance(task)) {
      report('warning', { line, message: `This is the same as line ${earlier.line}, so the two are one task.` });
    } else {
      contested.add(id);
      const shared = id === task.signature ? 'text and folder' : `id "${id}"`;
      report('error', { line, message: `Line ${earlier.line} has the same ${shared}. Give each an id of its own.` });
    }
  }
  return [...first.values()].filter(({ id }) => !contested.has(id));
}
