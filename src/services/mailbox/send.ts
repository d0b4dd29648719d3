// A mail from a mailbox. It goes by SMTP like any other, and is then filed in Sent.

import { errorWords } from '../../core/refusal.js';
import type { OutwardKind, SendContext } from '../../effects/kind.js';
import type { Settings } from '../../settings/general.js';
import { sendMail } from '../mail/client.js';
import { mail } from '../mail/effect.js';
import type { Server } from '../mail/login.js';
import { SMTP } from '../mail/setting.js';
import { connect } from './client.js';
import { file, letterOf, MailboxMail } from './letter.js';
import { MAILBOXES } from './setting.js';

export const mailboxMail: OutwardKind<MailboxMail> = {
  ...(mail as unknown as OutwardKind<MailboxMail>),
  schema: MailboxMail,
  grant: ({ mailbox }) => `mailbox:${mailbox}`,
  alters: (_effect, { tool }) => tool.startsWith('mailbox_'),
  answers: (_letter, { tool, input }) => tool === 'mailbox_read' && Object(input).thread === true,
  // Two programs that answer each other would never stop.
  targets: (letter) => (letter.answersProgram ? [] : (mail.targets?.({ ...letter, kind: 'mail' }) ?? [])),
  async perform(letter, context) {
    const message = letterOf(letter, context.blobs);
    const { reply, refused } = await sendMail(context.settings, message, senderOf(context.settings, letter.mailbox));
    const confirm = async (): Promise<string | undefined> => {
      const unfiled = await fileInSent(letter, context)
        .catch(() => fileInSent(letter, context))
        .then(
          () => undefined,
          (error) => `it was sent, and only its copy in Sent is missing (${errorWords(error)})`,
        );
      return refused.length > 0 ? `the server would not take ${refused.join(', ')}` : unfiled;
    };
    return { said: `the mail server answered "${reply}" (Message-ID ${message.messageId})`, confirm };
  },
  sequel: (letter) => ({
    kind: 'mail_file',
    path: `mailbox:${letter.mailbox}/Sent`,
    mailbox: letter.mailbox,
    use: '\\Sent',
    letter,
  }),
  complete: fileInSent,
};

export function senderOf(settings: Settings, name: string): Server | undefined {
  const mailbox = MAILBOXES.of(settings)[name];
  if (!mailbox?.smtp) return SMTP.of(settings);
  const [url, imap] = [new URL(mailbox.smtp), new URL(mailbox.url)];
  if (url.password) return { url: url.href };
  return {
    ...mailbox,
    url: Object.assign(url, { username: url.username || imap.username, password: imap.password }).href,
  };
}

async function fileInSent(letter: MailboxMail, { settings, blobs }: SendContext): Promise<void> {
  const client = await connect(settings, letter.mailbox);
  await file(client, '\\Sent', letter, blobs).finally(() => client.close());
}
