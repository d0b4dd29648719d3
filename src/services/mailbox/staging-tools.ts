// What can be staged for a mailbox. A header can suggest where something goes, and never permits it.

import { randomUUID } from 'node:crypto';
import type { ImapFlow } from 'imapflow';
import * as z from 'zod';
import { plural } from '../../core/words.js';
import { Denied, type View } from '../../sandbox/view.js';
import { orDenied, refuseMask } from '../../tools/outside.js';
import { type Shown, type Tool, tool } from '../../tools/tool.js';
import { attachmentsOf, MailInput } from '../mail/tools.js';
import type { WriteFile } from '../service.js';
import { grantedUrl } from '../web/client.js';
import { request } from '../web/effect.js';
import { specialFolder } from './client.js';
import type { MailboxMail } from './letter.js';
import { attachmentOf } from './read-tools.js';
import { type Found, type Reader, referencesOf } from './reader.js';
import { mailboxMail, senderOf } from './send.js';
import { MAILBOXES } from './setting.js';

const FLAGS = { seen: 'Seen', flagged: 'Flagged', answered: 'Answered' } as const;
const EMPTIED = ['\\Trash', '\\Junk'];

export function stagingTools(reader: Reader, view: View, write: WriteFile | undefined): Tool[] {
  return [
    changeTool(reader),
    writeTool(reader, view),
    unsubscribeTool(reader),
    ...(write ? [saveTool(reader, view, write)] : []),
  ];
}

function changeTool(reader: Reader): Tool {
  const { outside } = reader;
  const moving = new Set<string>();
  return tool({
    name: 'mailbox_change',
    description:
      'Stages setting flags on messages, and moving them. Both can be undone, and a missing folder is made. Deleting moves them to the bin, after a yes.',
    input: z.object({
      ids: z.array(z.string()).min(1).max(500),
      moveTo: z
        .string()
        .min(1)
        .max(200)
        .regex(/^[^\p{Cc}*%]+$/u)
        .optional(),
      delete: z.boolean().optional(),
      seen: z.boolean().optional(),
      flagged: z.boolean().optional(),
      answered: z.boolean().optional(),
    }),
    async run({ ids, moveTo, delete: deletes, ...flags }) {
      const before = outside.staged.length;
      const all: (Found & { into?: Destination })[] = [];
      const destinations = new Map<string, Destination | undefined>();
      for (const id of new Set(ids)) {
        if (moving.has(id)) throw new Denied(`${id} is being moved already. Set flags before or with that.`);
        await reader.withMessage(id, async (found, client) => {
          if (!destinations.has(found.mailbox))
            destinations.set(found.mailbox, await destinationOf(client, moveTo, deletes));
          all.push({ ...found, into: destinations.get(found.mailbox) });
        });
      }
      for (const found of all.sort((a, b) => pathOf(a).localeCompare(pathOf(b)))) {
        const { mailbox, folder, ref: message, summary, into } = found;
        const at = { path: pathOf(found), mailbox, folder, message };
        for (const [name, flag] of Object.entries(FLAGS) as [keyof typeof FLAGS, string][]) {
          const isSet = flags[name];
          if (isSet !== undefined && isSet !== summary[name])
            outside.stageChange({ kind: 'mail_flag', ...at, flag, isSet });
        }
        if (into === undefined || into.folder === folder) continue;
        outside.stageChange({ kind: 'mail_move', ...at, into: into.folder, isDelete: into.isDelete });
        moving.add(summary.id);
      }
      return { text: `Staged: ${plural(outside.staged.length - before, 'change')}.` };
    },
  });
}

/** Not by its number, which changes when it is moved back: a filing that was undone has to be recognised. */
function pathOf({ mailbox, folder, ref, summary }: Found): string {
  return `mailbox:${mailbox}/${folder}: ${summary.date} ${ref.label}`;
}

interface Destination {
  folder: string;
  /** Servers empty the bin and the junk folder by themselves. */
  isDelete: boolean;
}

async function destinationOf(client: ImapFlow, moveTo?: string, deletes = false): Promise<Destination | undefined> {
  const wanted = deletes ? await specialFolder(client, '\\Trash') : moveTo;
  if (wanted === undefined) return undefined;
  const known = (await client.list()).find(({ path, name }) =>
    [path, name].some((each) => each.toLowerCase() === wanted.toLowerCase()),
  );
  const folder = known?.path ?? wanted;
  const isDelete =
    deletes || EMPTIED.includes(known?.specialUse ?? '') || /^(trash|bin|junk|spam|deleted( \w+)?)$/i.test(folder);
  return { folder, isDelete };
}

function writeTool(reader: Reader, view: View): Tool {
  const { outside } = reader;
  return tool({
    name: 'mailbox_write',
    description:
      "Stages a mail from the mailbox's address, which is filed in Sent. With `replyTo` it is threaded, and `to` and `subject` may be left out. With `draft` it is only saved in Drafts, which needs no yes.",
    input: MailInput.partial({ to: true, subject: true }).extend({
      replyTo: z.string().optional(),
      mailbox: z.string().optional(),
      draft: z.boolean().optional(),
    }),
    async run({ replyTo, draft, attach, ...given }) {
      const answered = replyTo === undefined ? undefined : await reader.withMessage(replyTo, async (found) => found);
      const { replyTo: asked = [], from = [], subject = '' } = answered?.fetched.envelope ?? {};
      const usual = answered && {
        to: (asked.length > 0 ? asked : from).flatMap(({ address }) => address ?? []),
        subject: `${/^re:/i.test(subject) ? '' : 'Re: '}${subject}`.replace(/\p{Cc}+/gu, ' ').slice(0, 200),
      };
      const references = answered
        ? [...referencesOf(answered).slice(-20), ...(answered.ref.messageId?.match(/<[!-;=?-~]+>/) ?? [])]
        : [];
      const letter = letterFrom(reader, answered?.mailbox ?? given.mailbox, {
        ...given,
        to: given.to ?? usual?.to,
        subject: given.subject ?? usual?.subject,
      });
      const whole = { ...letter, references, attachments: attachmentsOf(outside, view, attach) };
      const restsOn = [
        ...attach.map((path) => ({ tool: 'inspect', input: { paths: [path] } })),
        ...(replyTo ? [{ tool: 'mailbox_read', input: { id: replyTo, thread: true } }] : []),
      ];
      if (!draft) return { ...send(reader, whole), restsOn };
      outside.refuseSecrets(mailboxMail, whole);
      outside.stageChange({
        kind: 'mail_file',
        path: `mailbox:${letter.mailbox}/Drafts`,
        mailbox: letter.mailbox,
        use: '\\Drafts',
        letter: whole,
      });
      return { text: `Staged: a draft to ${letter.recipients.join(', ')}.` };
    },
  });
}

function letterFrom({ outside, names }: Reader, name: string | undefined, given: object): MailboxMail {
  const mailbox = name ?? names[0] ?? '';
  if (!names.includes(mailbox)) throw new Denied(`The task is not allowed mailbox:${mailbox}.`);
  const from = MAILBOXES.of(outside.request.context.settings)[mailbox]?.from;
  if (!from)
    throw new Denied(`The mailbox "${mailbox}" has no "from" in demur.yaml, so nothing can be written from it.`);
  const { data, error } = MailInput.safeParse(given);
  if (!data) throw new Denied(`That mail can't be written:\n${z.prettifyError(error)}`);
  refuseMask(data);
  const { to: recipients, cc, bcc, subject, body } = data;
  return {
    kind: 'mailbox_mail',
    path: `mailto:${recipients.join(',')}`,
    mailbox,
    from,
    recipients,
    cc,
    bcc,
    subject,
    body,
    attachments: [],
    references: [],
    key: randomUUID(),
  };
}

function send({ outside }: Reader, letter: MailboxMail): Shown {
  if (!senderOf(outside.request.context.settings, letter.mailbox))
    throw new Denied('No "smtp" is set in demur.yaml, so it can only be saved as a draft.');
  return outside.stage(mailboxMail, letter);
}

function unsubscribeTool(reader: Reader): Tool {
  const { outside } = reader;
  const { allows } = outside.request.mandate;
  return tool({
    name: 'mailbox_unsubscribe',
    description: "Stages the request or the mail that a message's List-Unsubscribe header asks for.",
    input: z.object({ id: z.string() }),
    run: ({ id }) =>
      reader.withMessage(id, async (found, client) => {
        const { headers } = await reader.parse(client, found);
        const header = (name: string): string => headers.find(({ key }) => key === name)?.value ?? '';
        const ways = [...header('list-unsubscribe').matchAll(/<([^>]+)>/g)].flatMap(([, way = '']) =>
          URL.canParse(way) ? new URL(way) : [],
        );
        // Without the second header, the address is a page for a person (RFC 8058).
        const oneClick = /one-click/i.test(header('list-unsubscribe-post'))
          ? ways.find(({ protocol }) => /^https?:$/.test(protocol))
          : undefined;
        const byMail = ways.find(({ protocol }) => protocol === 'mailto:');
        if (oneClick && (allows(`web:${oneClick.host}`) || !byMail)) {
          const path = orDenied(() => grantedUrl(oneClick.href, allows)).href;
          const form = { contentType: 'application/x-www-form-urlencoded', body: 'List-Unsubscribe=One-Click' };
          return outside.stage(request, { kind: 'request', path, method: 'POST', ...form, key: randomUUID() });
        }
        if (!byMail) throw new Denied('That message has no way to unsubscribe without a browser.');
        const [subject, body] = ['subject', 'body'].map((name) => byMail.searchParams.get(name) || 'unsubscribe');
        return send(
          reader,
          letterFrom(reader, found.mailbox, { to: byMail.pathname.replace('%40', '@'), subject, body }),
        );
      }),
  });
}

function saveTool(reader: Reader, view: View, write: WriteFile): Tool {
  return tool({
    name: 'mailbox_save',
    description: 'Stages an attachment, counted from 1, as a new file.',
    input: z.object({ id: z.string(), attachment: z.int().min(1), path: z.string() }),
    run: ({ id, attachment, path: written }) =>
      reader.withMessage(id, async (found, client) => {
        const path = view.resolve(written);
        if (view.node(path)) throw new Denied(`${written} exists already, and nothing is overwritten.`);
        write(path, attachmentOf(await reader.parse(client, found), attachment));
        return { text: `Staged: wrote ${view.name(path)}.` };
      }),
  });
}
