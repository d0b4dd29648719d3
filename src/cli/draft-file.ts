// An entry's drafts as one text for an editor, and back.

import { type Draft, DraftFaults, draftText, type HeadedDraft } from '../core/draft.js';
import { shortHashOf } from '../core/hash.js';
import { joinWords, printable } from '../core/words.js';

export function formatDrafts(id: number, drafts: readonly HeadedDraft[]): string {
  const separators = separatorsOf(drafts);
  return [
    `# Entry ${id}. Edit, save and close. Nothing goes out until you say yes to the new entry.`,
    '# Keep the ===== lines, and the empty line above each text. To give up, delete everything.',
    '',
    ...drafts.map((draft, index) => `${separators[index]} ${printable(draft.heading)}\n${draftText(draft)}`),
  ].join('\n');
}

/** `originals` are the drafts that the text was made from. Throws DraftFaults. */
export function parseDrafts(text: string, originals: readonly HeadedDraft[]): Draft[] {
  const lines = text.split('\n');
  const starts: number[] = [];
  for (const separator of separatorsOf(originals)) {
    const previous = starts.at(-1) ?? -1;
    const [start, another] = lines.flatMap((line, at) => (at > previous && line.startsWith(separator) ? at : []));
    if (start === undefined)
      throw new DraftFaults([`The line "${separator}" is missing. To leave a step out, use --except at your yes.`]);
    // Only comments come before the first separator, so a copy of that one can only be a part of a text.
    if (another !== undefined && starts.length > 0)
      throw new DraftFaults([
        `Lines ${start + 1} and ${another + 1} both start draft ${starts.length + 1}; indent the one that is text.`,
      ]);
    starts.push(start);
  }
  const stray = lines.slice(0, starts[0]).findIndex((line) => line.trim() !== '' && !line.startsWith('#'));
  if (stray >= 0) throw new DraftFaults([`Line ${stray + 1} is above the first draft, and would not go out.`]);
  return originals.map(({ fields }, index) => {
    const first = (starts[index] ?? 0) + 1;
    return parseDraft(lines.slice(first, starts[index + 1]), first + 1, Object.keys(fields));
  });
}

/** Each holds a hash of the drafts, so no line of theirs can be taken for one. */
function separatorsOf(drafts: readonly HeadedDraft[]): string[] {
  const mark = shortHashOf(drafts).slice(0, 8);
  return drafts.map((_, index) => `===== draft ${index + 1} (${mark}) =====`);
}

/** A field whose line has been deleted is empty. */
function parseDraft(lines: readonly string[], firstNumber: number, labels: readonly string[]): Draft {
  const blank = lines.findIndex((line) => line.trim() === '');
  const head = blank < 0 ? lines : lines.slice(0, blank);
  const values = new Map<string, string>();
  for (const [index, line] of head.entries()) {
    const label = labels.find((each) => line.toLowerCase().startsWith(`${each.toLowerCase()}:`));
    const place = `Line ${firstNumber + index}`;
    if (!label) {
      const known = joinWords(
        labels.map((each) => `"${each}:"`),
        'or',
      );
      throw new DraftFaults([
        `${place} must start with ${known}. Each is one line, and an empty line comes before the text.`,
      ]);
    }
    if (values.has(label)) throw new DraftFaults([`${place} is a second "${label}:".`]);
    values.set(label, line.slice(label.length + 1).trim());
  }
  const fields = Object.fromEntries(labels.map((label) => [label, values.get(label) ?? '']));
  return { fields, body: lines.slice(head.length + 1).join('\n') };
}
