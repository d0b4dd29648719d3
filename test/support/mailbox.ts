import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { ImapFlow } from 'imapflow';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { PASSWORD, startDovecot } from './dovecot.js';
import { has, mailReceiver } from './receivers.js';

export const HAS_DOVECOT = has('dovecot') || has('/usr/sbin/dovecot');

/** Starts one server for the file. Returns a function that makes an empty account on it, with a server to send by. */
export function mailboxes() {
  let server = null;
  beforeAll(async () => {
    server = HAS_DOVECOT && (await startDovecot());
  });
  afterAll(() => server?.stop?.());
  return () => account(server.port);
}

async function account(port: number) {
  const user = randomUUID();
  const smtp = await mailReceiver();
  const line = await tappedLine(port);
  const client = new ImapFlow({
    host: '127.0.0.1',
    port,
    auth: { user, pass: PASSWORD },
    logger: false,
    disableAutoIdle: true,
  });
  await client.connect();
  onTestFinished(() => client.close());
  async function list(folder = 'INBOX') {
    const { exists } = await client.mailboxOpen(folder, { readOnly: true });
    const all = exists
      ? await client.fetchAll('1:*', { envelope: true, flags: true, source: true, internalDate: true })
      : [];
    await client.mailboxClose();
    return all;
  }
  return {
    client,
    line,
    list,
    sent: smtp.mails,
    settings: (login = `:${PASSWORD}`, more = '') =>
      `mailboxes:\n  support: {url: "imap://${user}${login}@127.0.0.1:${line.port}", from: support@shop.example, smtp: "${smtp.url}", ${more}}\n`,
    /** Returns its Message-ID. */
    async receive(subject: string, { from = 'ann@example.com', body = 'Hello.', headers = [], folder = 'INBOX' } = {}) {
      const id = `<${randomUUID()}@example.com>`;
      const top = [`From: ${from}`, 'To: support@shop.example', `Subject: ${subject}`, `Message-ID: ${id}`, ...headers];
      await client.append(folder, `${top.join('\r\n')}\r\n\r\n${body}\r\n`);
      return id;
    },
    /** Each subject, with its flags. */
    subjects: async (folder?: string) =>
      (await list(folder))
        .map(({ envelope, flags }) =>
          [envelope.subject, ...[...flags].filter((flag) => flag !== '\\Recent').sort()].join(' '),
        )
        .sort(),
  };
}

/** A way to the server that notes each command. `onCommand` and `onAnswer` can cut it, by returning true. */
async function tappedLine(port: number) {
  const line = {
    port: 0,
    commands: [] as string[],
    onCommand: (_name: string) => false,
    onAnswer: (_name: string) => false,
  };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    const cut = () => [near, far].map((socket) => socket.destroy());
    let [tag, name] = ['', ''];
    near.on('data', (data) => {
      const command = /^(\w+) (?:UID )?([A-Z]+)\b/.exec(String(data));
      if (command) [, tag, name] = command;
      if (command) line.commands.push(name);
      command && line.onCommand(name) ? cut() : far.write(data);
    });
    far.on('data', (data) =>
      tag && String(data).includes(`${tag} OK`) && line.onAnswer(name) ? cut() : near.write(data),
    );
    for (const socket of [near, far]) socket.on('error', cut).on('close', cut);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return Object.assign(line, { port: server.address().port });
}
