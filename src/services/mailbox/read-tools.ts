// Searching and reading a mailbox. All that comes out of one is a stranger's text.

import type { Email } from 'postal-mime';
import * as z from 'zod';
import { Day } from '../../core/time.js';
import { formatBytes, plural } from '../../core/words.js';
import { redactedJson } from '../../fence/redact.js';
import { decodeText } from '../../home/text-file.js';
import { Absent, Denied } from '../../sandbox/view.js';
import { textOfPdf } from '../../tools/parse-apart.js';
import { Offset, partOf, type Shown, type Tool, tool } from '../../tools/tool.js';
import { MOST_FOUND, select, summariesOf, uidsOf } from './client.js';
import { Cursor, newsIn } from './news.js';
import type { Found, Reader, Summary } from './reader.js';

const USUAL_FOUND = 50;
const MOST_PAGES = 100;
const Words = z
  .string()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u)
  .optional();

export function readingTools(reader: Reader): Tool[] {
  return [foldersTool(reader), searchTool(reader), readTool(reader)];
}

function foldersTool(reader: Reader): Tool {
  return tool({
    name: 'mailbox_folders',
    description: "Lists a mailbox's folders.",
    input: z.object({ mailbox: z.string().optional() }),
    run({ mailbox = reader.names[0] }) {
      const source = `the folders of ${mailbox}`;
      return reader.using(mailbox, source, async (client) => {
        const folders = await client.list();
        const text = folders.map(({ path, specialUse }) => `${path}${specialUse ? ` (${specialUse})` : ''}`).join('\n');
        return { text, source, data: () => folders.map(({ path }) => path), fact: () => '' };
      });
    },
  });
}

function searchTool(reader: Reader): Tool {
  const { outside } = reader;
  return tool({
    name: 'mailbox_search',
    description:
      'Lists the latest messages of one folder (INBOX unless given) that pass every filter, oldest first. Words match any part of a field. With `new`, those that have come since the last run that ended well. Nothing is marked as read.',
    input: z.object({
      mailbox: z.string().optional(),
      folder: z.string().default('INBOX'),
      new: z.boolean().optional().describe('Takes no other filter'),
      from: Words,
      to: Words,
      subject: Words,
      text: Words,
      since: Day.optional(),
      before: Day.optional(),
      seen: z.boolean().optional(),
      flagged: z.boolean().optional(),
      answered: z.boolean().optional(),
      isList: z.literal(true).optional().describe('Has List-Unsubscribe'),
      most: z.int().min(1).max(MOST_FOUND).optional().describe(`${USUAL_FOUND} unless given`),
      offset: Offset,
    }),
    run({ mailbox = reader.names[0], folder, new: isNew, most = USUAL_FOUND, offset, isList, ...filters }) {
      const place = `${mailbox}/${folder}`;
      const source = outside.request.context.redact(
        `${isNew ? 'new mail' : searchInWords({ ...filters, isList })} in ${place}`,
      );
      if (isNew && (isList || Object.keys(filters).length > 0)) throw new Denied('`new` takes no other filter.');
      return reader.using(mailbox, `mail in ${place}`, async (client, name): Promise<Shown> => {
        const key = `mailbox:${name}/${folder}`;
        const search = async (): Promise<
          { messages: Awaited<ReturnType<typeof summariesOf>>; left: number; cursor?: Cursor } | undefined
        > => {
          if ((await select(client, folder)) === undefined) return undefined;
          const uids = await uidsOf(client, {
            all: true,
            ...filters,
            ...(isList && { header: { 'list-unsubscribe': true } }),
          });
          return { messages: await summariesOf(client, uids.slice(-most)), left: Math.max(0, uids.length - most) };
        };
        const result = await (isNew
          ? newsIn(client, folder, Cursor.safeParse(outside.request.cursors?.[key]).data)
          : search());
        if (!result) throw new Absent(`${name} has no folder ${folder}.`, source);
        if (result.cursor) outside.cursors[key] = result.cursor;
        const found = result.messages.map((each) => reader.found(client, name, folder, each));
        const json = redactedJson(
          found.map(({ summary }) => summary),
          outside.request.context.redact,
        );
        const foot = `(${plural(found.length, isNew ? 'new message' : 'message')}${result.left > 0 ? `; ${result.left} more ${isNew ? 'are left for the next run' : 'are older'}` : ''})`;
        // Mail comes all day. Only a search for a sender or for words is a claim about what there is.
        const isAimed = Boolean(filters.from ?? filters.to ?? filters.subject ?? filters.text);
        return {
          text: partOf(
            outside.request.context.redact([...found.map(({ summary }) => lineOf(summary)), foot].join('\n')),
            offset,
          ).text,
          source,
          whole: () => json,
          data: () => JSON.parse(json),
          fact: () => (isAimed ? found.map(({ ref, summary }) => `${summary.date} ${ref.label}`).join('\n') : ''),
          isSinceLastRun: isNew,
        };
      });
    },
  });
}

function searchInWords(filters: Record<string, string | boolean | undefined>): string {
  const parts = Object.entries(filters).flatMap(([name, value]) => {
    if (typeof value === 'string') return `${name} ${JSON.stringify(value)}`;
    return value === undefined ? [] : `${value ? '' : 'not '}${name === 'isList' ? 'from a list' : name}`;
  });
  return parts.length > 0 ? `the search for mail (${parts.join(', ')})` : 'the latest mail';
}

function lineOf({ id, date, from, subject, seen, flagged, answered, isList }: Summary): string {
  const marks = [!seen && 'unread', flagged && 'flagged', answered && 'answered', isList && 'list']
    .filter(Boolean)
    .join(', ');
  return `${id}  ${date.slice(0, 16)}  ${JSON.stringify(from)}  ${JSON.stringify(subject)}${marks && `  [${marks}]`}`;
}

function readTool(reader: Reader): Tool {
  const { redact } = reader.outside.request.context;
  return tool({
    name: 'mailbox_read',
    description:
      'Reads a message, its whole thread (oldest first) with what was sent in answer, or the text of one attachment, counted from 1.',
    input: z.object({
      id: z.string(),
      thread: z.boolean().optional(),
      attachment: z.int().min(1).optional(),
      offset: Offset,
    }),
    run: ({ id, thread, attachment, offset }) =>
      reader.withMessage(id, async (found, client): Promise<Shown> => {
        if (attachment)
          return {
            ...partOf(redact(await textOf(attachmentOf(await reader.parse(client, found), attachment))), offset),
            source: `attachment ${attachment} of ${found.ref.label}`,
          };
        const messages: Message[] = [];
        for (const each of thread ? await reader.threadOf(client, found) : [found])
          messages.push(messageOf(each, await reader.parse(client, each)));
        return {
          ...partOf(redact(messages.map((each) => `${each.id}\n${inWords(each)}`).join('\n\n')), offset),
          source: `${thread ? 'the thread of ' : ''}${found.ref.label}`,
          data: () => JSON.parse(redactedJson(thread ? messages : messages[0], redact)),
          fact: () => redact(messages.map(inWords).join('\n\n')),
        };
      }),
  });
}

interface Message extends Summary {
  text: string;
  attachments: { name: string; type: string; bytes: number }[];
}

function messageOf({ summary }: Found, { text, attachments }: Email & { text: string }): Message {
  const listed = attachments.map(({ filename, mimeType, content }) => ({
    name: filename ?? '',
    type: mimeType,
    bytes: Buffer.byteLength(content),
  }));
  return { ...summary, text, attachments: listed };
}

/** The body is quoted line by line, so that it can't pass itself off as another message. */
function inWords({ from, to, date, subject, text, attachments }: Message): string {
  const files = attachments.map(
    ({ name, bytes }, index) => `Attachment ${index + 1}: ${JSON.stringify(name)}, ${formatBytes(bytes)}`,
  );
  return [
    `From ${JSON.stringify(from)} to ${to.join(', ')} on ${date}: ${JSON.stringify(subject)}`,
    ...files,
    text.replace(/\r/g, '').replace(/^/gm, '| '),
  ].join('\n');
}

export function attachmentOf({ attachments }: Email, number: number): Buffer {
  const { content } = attachments[number - 1] ?? {};
  if (content === undefined) throw new Denied(`That message has ${plural(attachments.length, 'attachment')}.`);
  return Buffer.from(content as ArrayBuffer);
}

async function textOf(content: Buffer): Promise<string> {
  const text =
    content.toString('latin1', 0, 5) === '%PDF-'
      ? (await textOfPdf(content, MOST_PAGES))?.pages.join('\n\n').trim()
      : decodeText(content);
  if (!text || text.includes('\0')) throw new Denied('That attachment has no text. It can be saved.');
  return text;
}
