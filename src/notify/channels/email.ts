import { mailTransport } from '../../services/mail/client.js';
import type { ChannelKind } from './channel.js';

export const email: ChannelKind<'email'> = {
  label: ({ to }) => `email to ${to}`,
  async deliver({ to }, { subject, text, long }, settings) {
    const headers = { 'Auto-Submitted': 'auto-generated' };
    await (await mailTransport(settings)).sendMail({ from: settings.smtp?.from, to, subject, text, ...long, headers });
  },
};
