// The settings that say how to reach the person.

import * as z from 'zod';
import { MailAddress, OneOrMany, parsedWith, section, Text, WebAddress } from '../home/fields.js';

export const TELEGRAM_API = 'https://api.telegram.org';

export const WebhookFormat = z.enum(['slack', 'discord', 'teams'], 'must be slack, discord or teams');
export type WebhookFormat = z.infer<typeof WebhookFormat>;

export const Channel = z.discriminatedUnion(
  'type',
  [
    section({ type: z.literal('email'), to: MailAddress }),
    section({
      type: z.literal('ntfy'),
      url: WebAddress,
      token: Text.optional(),
      replies: WebAddress.optional(),
    }).refine(({ url, replies }) => url !== replies, {
      path: ['replies'],
      message: 'must be another topic than "url"',
    }),
    section({
      type: z.literal('telegram'),
      token: Text.regex(/^[\w:-]+$/, "needs the bot's token, such as 123456:ABC"),
      chat: Text.regex(/^\d+$/, 'needs the number of your private chat with the bot').optional(),
      api: WebAddress.default(TELEGRAM_API),
    }),
    section({ type: z.literal('webhook'), url: WebAddress, format: WebhookFormat.optional() }),
    section({ type: z.literal('command'), run: OneOrMany.refine((words) => words.length > 0, 'needs a program') }),
  ],
  'must be email, ntfy, telegram, webhook or command',
);
export type Channel = z.infer<typeof Channel>;

export const QuietHours = parsedWith((text) => {
  const [, from, until] = /^(\d\d?:[0-5]\d) ?(?:-|–|to) ?(\d\d?:[0-5]\d)$/.exec(text) ?? [];
  const hours = from && until ? { from: from.padStart(5, '0'), until: until.padStart(5, '0') } : undefined;
  return hours && hours.from < '24' && hours.until <= '24:00' && hours.from !== hours.until ? hours : undefined;
}, 'needs two times such as 22:00-07:00');
