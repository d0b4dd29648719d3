// Moving, flagging and filing mail. Each is journalled, read back and undone like a change to a file.

import type { ImapFlow } from 'imapflow';
import * as z from 'zod';
import { type EffectKind, Skip, type Step } from '../../effects/kind.js';
import { Connections, ensureFolder, locate, MessageRef, move, specialFolder } from './client.js';
import { file, findFiled, MailboxMail } from './letter.js';

const AT = { path: z.string(), mailbox: z.string() };
const OF_MESSAGE = { ...AT, folder: z.string(), message: MessageRef };
const Move = z.object({ kind: z.literal('mail_move'), ...OF_MESSAGE, into: z.string(), isDelete: z.boolean() });
const Flag = z.object({
  kind: z.literal('mail_flag'),
  ...OF_MESSAGE,
  flag: z.enum(['Seen', 'Flagged', 'Answered']),
  isSet: z.boolean(),
});
const Filing = z.object({
  kind: z.literal('mail_file'),
  ...AT,
  use: z.enum(['\\Drafts', '\\Sent']),
  letter: MailboxMail,
});

const GONE = 'is no longer there';

function common(noun: string) {
  return {
    grant: ({ mailbox }: { mailbox: string }): string => `mailbox:${mailbox}`,
    writes: (): string[] => [],
    items: ({ path }: { path: string }) => [{ path, was: { type: noun, bytes: 0 } }],
    isReversible: (): boolean => true,
  };
}

function clientOf({ mailbox }: { mailbox: string }, { shared }: Step): Promise<ImapFlow> {
  return shared('mailboxes', ({ settings }) => new Connections(settings)).to(mailbox);
}

/** The server moves a message in one step, so it is always in exactly one of the two folders. */
async function hasMoved(effect: z.infer<typeof Move>, step: Step): Promise<boolean> {
  const client = await clientOf(effect, step);
  return (
    !(await locate(client, effect.folder, effect.message, { isHome: true })) &&
    (await locate(client, effect.into, effect.message)) !== undefined
  );
}

export const mailMove: EffectKind<z.infer<typeof Move>> = {
  ...common('message'),
  schema: Move,
  past: ({ isDelete }) => (isDelete ? 'binned' : 'filed'),
  // A mail server empties its bin by itself.
  isReversible: ({ isDelete }) => !isDelete,
  describe: ({ message, into, isDelete }) => `${isDelete ? 'delete' : 'file'} ${message.label} -> ${into}`,
  async apply(effect, step) {
    const client = await clientOf(effect, step);
    await ensureFolder(client, effect.into);
    const found = await locate(client, effect.folder, effect.message, { isHome: true, readOnly: false });
    if (!found) throw new Skip(GONE);
    await move(client, found.uid, effect.into);
  },
  recover: hasMoved,
  readBack: async (effect, step) => ((await hasMoved(effect, step)) ? {} : undefined),
  async undo(effect, _receipt, step) {
    const client = await clientOf(effect, step);
    const found = await locate(client, effect.into, effect.message, { readOnly: false });
    if (found) await move(client, found.uid, effect.folder);
    if (!(await locate(client, effect.folder, effect.message))) throw new Skip(`is no longer in ${effect.into}`);
  },
};

async function setFlag(effect: z.infer<typeof Flag>, isSet: boolean, step: Step): Promise<void> {
  const client = await clientOf(effect, step);
  const found = await findFlagged(client, effect, false);
  if (!found) throw new Skip(GONE);
  const change = isSet ? client.messageFlagsAdd : client.messageFlagsRemove;
  if (!(await change.call(client, String(found.uid), [`\\${effect.flag}`], { uid: true })))
    throw new Error('the server refused');
}

/** It has a new number if it has been moved away and back. */
async function findFlagged(
  client: ImapFlow,
  { folder, message }: z.infer<typeof Flag>,
  readOnly: boolean,
): ReturnType<typeof locate> {
  return (
    (await locate(client, folder, message, { isHome: true, readOnly })) ?? locate(client, folder, message, { readOnly })
  );
}

async function isFlagged(effect: z.infer<typeof Flag>, step: Step): Promise<boolean> {
  return (
    (await findFlagged(await clientOf(effect, step), effect, true))?.flags?.has(`\\${effect.flag}`) === effect.isSet
  );
}

/** A later step of the same plan may have filed the message elsewhere. */
async function wasFlagged(effect: z.infer<typeof Flag>, step: Step): Promise<boolean> {
  const client = await clientOf(effect, step);
  if (await findFlagged(client, effect, true)) return isFlagged(effect, step);
  for (const { path, flags } of await client.list()) {
    const found = !flags.has('\\Noselect') && (await locate(client, path, effect.message));
    if (found) return found.flags?.has(`\\${effect.flag}`) === effect.isSet;
  }
  return false;
}

export const mailFlag: EffectKind<z.infer<typeof Flag>> = {
  ...common('message'),
  schema: Flag,
  past: () => 'marked',
  describe: ({ message, flag, isSet }) =>
    `mark ${message.label} as ${isSet ? '' : 'not '}${flag === 'Seen' ? 'read' : flag.toLowerCase()}`,
  apply: (effect, step) => setFlag(effect, effect.isSet, step),
  recover: wasFlagged,
  readBack: async (effect, step) => ((await isFlagged(effect, step)) ? {} : undefined),
  undo: (effect, _receipt, step) => setFlag(effect, !effect.isSet, step),
};

async function isFiled(effect: z.infer<typeof Filing>, step: Step): Promise<boolean> {
  return (await findFiled(await clientOf(effect, step), effect.use, effect.letter)) !== undefined;
}

export const mailFile: EffectKind<z.infer<typeof Filing>> = {
  ...common('draft'),
  schema: Filing,
  items: ({ path, use }) => [{ path, was: { type: use === '\\Sent' ? 'sent message' : 'draft', bytes: 0 } }],
  past: () => 'saved',
  describe: ({ use, letter }) => `save "${letter.subject}", to ${letter.recipients.join(', ')}, in ${use.slice(1)}`,
  diff: ({ use, letter }) =>
    use === '\\Sent'
      ? []
      : [
          `+++ ${letter.subject}`,
          ...letter.body
            .trimEnd()
            .split('\n')
            .map((line) => `+${line}`),
        ],
  apply: async (effect, step) => file(await clientOf(effect, step), effect.use, effect.letter, step.blobs),
  recover: isFiled,
  readBack: async (effect, step) => ((await isFiled(effect, step)) ? {} : undefined),
  async undo(effect, _receipt, step) {
    const client = await clientOf(effect, step);
    const bin = await specialFolder(client, '\\Trash');
    await ensureFolder(client, bin);
    const found = await findFiled(client, effect.use, effect.letter, false);
    // A mail program saves an edited draft as a new message, with no trace of ours.
    if (found?.isOurs) await move(client, found.uid, bin);
    else if (found) throw new Skip('has been edited since');
  },
};
