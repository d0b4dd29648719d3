// Messages, as the tools of one piece of work find and read them. An id is MAILBOX/FOLDER#NUMBER.

import type { FetchMessageObject, ImapFlow } from 'imapflow';
import PostalMime, { type Email } from 'postal-mime';
import { grantsOf } from '../../core/grants.js';
import { errorWords } from '../../core/refusal.js';
import { isoTime } from '../../core/wall-clock.js';
import { Absent, Denied } from '../../sandbox/view.js';
import type { Outside } from '../../tools/outside.js';
import { textOfHtml } from '../../tools/parse-apart.js';
import {
  arrivalMs,
  Connections,
  type MessageRef,
  markOf,
  select,
  specialFolder,
  summariesOf,
  uidsOf,
} from './client.js';

export interface Summary {
  id: string;
  from: string;
  to: string[];
  subject: string;
  date: string;
  seen: boolean;
  flagged: boolean;
  answered: boolean;
  /** It has a List-Unsubscribe header, as newsletters do. */
  isList: boolean;
}

export interface Found {
  mailbox: string;
  folder: string;
  fetched: FetchMessageObject;
  ref: MessageRef;
  summary: Summary;
}

const LARGEST_BYTES = 30_000_000;
const MOST_IN_THREAD = 30;

export class Reader {
  private readonly connections: Connections;
  readonly names: string[];

  constructor(readonly outside: Outside) {
    this.connections = new Connections(outside.request.context.settings);
    this.names = grantsOf(outside.request.task, 'mailbox');
  }

  close(): Promise<void> {
    return this.connections.close();
  }

  /** Throws Denied if the mailbox is not granted, or can't be read. */
  async using<T>(
    given: string | undefined,
    source: string,
    work: (client: ImapFlow, mailbox: string) => Promise<T>,
  ): Promise<T> {
    const mailbox = given ?? this.names[0] ?? '';
    if (!this.names.includes(mailbox)) throw new Denied(`The task is not allowed mailbox:${mailbox}.`);
    try {
      const result = await work(await this.connections.to(mailbox), mailbox);
      this.outside.noteRead(source, `mailbox:${mailbox}`);
      return result;
    } catch (error) {
      throw error instanceof Denied
        ? error
        : this.outside.noteUnread(source, Object(error).responseText ?? errorWords(error));
    }
  }

  withMessage<T>(id: string, work: (found: Found, client: ImapFlow) => Promise<T>): Promise<T> {
    const [, name, folder = '', uid] = /^([^/]+)\/(.+)#(\d{1,10})$/.exec(id) ?? [];
    if (!name) throw new Denied(`"${id}" is not a message's id, such as support/INBOX#12.`);
    return this.using(name, `the message ${id}`, async (client, mailbox) => {
      const [fetched] = (await select(client, folder)) === undefined ? [] : await summariesOf(client, [Number(uid)]);
      if (!fetched) throw new Absent(`There is no message ${id}.`, `the message ${id}`);
      return work(this.found(client, mailbox, folder, fetched), client);
    });
  }

  /** Of a message in the selected folder. */
  found(client: ImapFlow, mailbox: string, folder: string, fetched: FetchMessageObject): Found {
    const { envelope = {}, flags = new Set(), uid, size = 0, headers } = fetched;
    const [sender] = envelope.from ?? [];
    const { subject = '' } = envelope;
    const summary = {
      id: `${mailbox}/${folder}#${uid}`,
      from: sender?.name ? `${sender.name} <${sender.address}>` : (sender?.address ?? ''),
      to: (envelope.to ?? []).flatMap(({ address }) => address ?? []),
      subject,
      date: isoTime(arrivalMs(fetched), this.outside.request.context.settings.timezone),
      seen: flags.has('\\Seen'),
      flagged: flags.has('\\Flagged'),
      answered: flags.has('\\Answered'),
      isList: /^list-unsubscribe:/im.test(String(headers)),
    };
    const label = this.outside.request.context.redact(`"${subject.slice(0, 100)}" from ${sender?.address}`);
    const uidValidity = String(client.mailbox ? client.mailbox.uidValidity : '');
    return {
      mailbox,
      folder,
      fetched,
      summary,
      ref: { uid, uidValidity, messageId: envelope.messageId, bytes: size, mark: markOf(fetched), label },
    };
  }

  async parse(client: ImapFlow, { folder, ref }: Found): Promise<Email & { text: string }> {
    if (ref.bytes > LARGEST_BYTES) throw new Denied('That message is over 30 MB.');
    await select(client, folder);
    const { source = Buffer.alloc(0) } =
      (await client.fetchOne(String(ref.uid), { source: true }, { uid: true })) || {};
    const email = await PostalMime.parse(source);
    const text = email.text?.trim() || (email.html && (await textOfHtml(email.html, { links: true }))?.text) || '';
    return { ...email, text };
  }

  /** Oldest first, from its own folder, the inbox, Sent and the archive. */
  async threadOf(client: ImapFlow, start: Found): Promise<Found[]> {
    const ids = [
      ...new Set(
        [referencesOf(start)[0], start.fetched.envelope?.inReplyTo, start.ref.messageId].flatMap((id) => id ?? []),
      ),
    ];
    const or = ids.flatMap((id) =>
      ['message-id', 'references', 'in-reply-to'].map((name) => ({ header: { [name]: id } })),
    );
    const archives = (await client.list())
      .filter(({ specialUse }) => specialUse === '\\Archive' || specialUse === '\\All')
      .map(({ path }) => path);
    const all = new Map([[start.ref.messageId, start]]);
    for (const folder of or.length > 0
      ? new Set([start.folder, 'INBOX', await specialFolder(client, '\\Sent'), ...archives])
      : []) {
      if ((await select(client, folder)) === undefined) continue;
      for (const fetched of await summariesOf(
        client,
        (await uidsOf(client, { or, draft: false })).slice(-MOST_IN_THREAD),
      ))
        if (!all.has(fetched.envelope?.messageId))
          all.set(fetched.envelope?.messageId, this.found(client, start.mailbox, folder, fetched));
    }
    // Messages that were imported together can share their second of arrival.
    const inOrder = (a: Found, b: Found): number =>
      arrivalMs(a.fetched) - arrivalMs(b.fetched) || a.ref.uid - b.ref.uid;
    return [...all.values()].sort(inOrder).slice(-MOST_IN_THREAD);
  }
}

export function referencesOf({ fetched }: Found): string[] {
  const [header = ''] = /^references:.*(\r?\n[ \t].*)*/im.exec(String(fetched.headers)) ?? [];
  return header.match(/<[!-;=?-~]+>/g) ?? [];
}
