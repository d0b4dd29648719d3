import { grantsOf } from '../../core/grants.js';
import { shortHashOf } from '../../core/hash.js';
import { routineCall } from '../../tools/tool.js';
import { type Credential, findingOf } from '../credential.js';
import { programsOf, secretsOf } from '../mail/login.js';
import { notSetUp, type Service } from '../service.js';
import { mailFile, mailFlag, mailMove } from './changes.js';
import { connect, MOST_FOUND } from './client.js';
import { mailboxMail } from './send.js';
import { MAILBOXES } from './setting.js';

export const mailboxes = {
  setting: MAILBOXES,
  secrets: (settings) =>
    Object.values(MAILBOXES.of(settings)).flatMap((each) => [
      ...secretsOf(each),
      ...secretsOf(each.smtp ? { url: each.smtp } : undefined),
    ]),
  addresses: (settings) => Object.values(MAILBOXES.of(settings)).map(({ from }) => from),
  grant: 'mailbox:NAME',
  require(task, settings) {
    const name = grantsOf(task, 'mailbox').find((each) => !Object.hasOwn(MAILBOXES.of(settings), each));
    if (name) throw notSetUp(`It is allowed the mailbox "${name}"`, `mailboxes: { ${name}: { url: ..., from: ... } }`);
  },
  describe: (task, settings) =>
    grantsOf(task, 'mailbox').map(
      (name) =>
        `the mailbox "${name}" (${MAILBOXES.of(settings)[name]?.from ?? 'it has no address to write from'}). Filing, flagging and drafts are "changes", which need a contract and no yes. Sending is an outside action`,
    ),
  async tools(outside) {
    const [{ Reader }, { readingTools }, { stagingTools }] = await Promise.all([
      import('./reader.js'),
      import('./read-tools.js'),
      import('./staging-tools.js'),
    ]);
    const reader = new Reader(outside);
    return {
      reading: readingTools(reader),
      opening: () => reader.names.map((mailbox) => ({ tool: 'mailbox_folders', input: { mailbox } })),
      staging: (view, write) => stagingTools(reader, view, write),
      close: () => reader.close(),
    };
  },
  calls: {
    mailFolders: routineCall('reads', 'mailbox_folders', 'mailbox'),
    // A routine's results cost no tokens, so it gets as many as one search can give.
    messages: {
      reads: true,
      callOf: ([search]) => ({ tool: 'mailbox_search', input: { most: MOST_FOUND, ...Object(search) } }),
    },
    message: routineCall('reads', 'mailbox_read', 'id'),
    thread: { reads: true, callOf: ([id]) => ({ tool: 'mailbox_read', input: { id, thread: true } }) },
    attachment: routineCall('reads', 'mailbox_read', 'id', 'attachment'),
    changeMessages: routineCall('stages', 'mailbox_change', 'ids'),
    writeMessage: routineCall('stages', 'mailbox_write'),
    saveAttachment: routineCall('stages', 'mailbox_save', 'id', 'attachment', 'path'),
    unsubscribe: routineCall('stages', 'mailbox_unsubscribe', 'id'),
  },
  effects: { mailbox_mail: mailboxMail },
  reversibleEffects: { mail_move: mailMove, mail_flag: mailFlag, mail_file: mailFile },
  credentials: { form: 'mailbox:NAME', of: (settings) => Object.keys(MAILBOXES.of(settings)).map(loginTo) },
  programs: (settings) => Object.values(MAILBOXES.of(settings)).flatMap(programsOf),
} satisfies Service;

function loginTo(name: string): Credential {
  return {
    name: `mailbox:${name}`,
    hash: ({ settings }) => shortHashOf(MAILBOXES.of(settings)[name]),
    probe: (context) =>
      connect(context.settings, name).then(
        (client) => {
          client.close();
          return { state: 'ok' };
        },
        (error) => findingOf(error, `The mailbox "${name}"`, `mailboxes.${name}`, context),
      ),
  };
}
