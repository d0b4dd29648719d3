import type { Transporter } from 'nodemailer';
import type { Settings } from '../../home/settings.js';
import type { ChannelKind } from './channel.js';
import { TIMEOUT_MS } from './http.js';

export const email: ChannelKind<'email'> = {
  label: ({ to }) => `email to ${to}`,
  async deliver({ to }, { subject, text, long }, settings) {
    const headers = { 'Auto-Submitted': 'auto-generated' };
    await (await mailTransport(settings)).sendMail({ from: settings.smtp?.from, to, subject, text, ...long, headers });
  },
};

export async function mailTransport({ smtp }: Settings): Promise<Transporter> {
  if (!smtp) throw new Error('"smtp" is not set in demur.yaml');
  const url = new URL(smtp.url);
  // A password never crosses the network in the clear, unless the address itself says that it may.
  const needsTls = url.password !== '' && !['localhost', '127.0.0.1', '[::1]'].includes(url.hostname);
  const defaults = {
    connectionTimeout: TIMEOUT_MS,
    greetingTimeout: TIMEOUT_MS,
    dnsTimeout: TIMEOUT_MS,
    socketTimeout: 3 * TIMEOUT_MS,
    requireTLS: needsTls,
  };
  for (const [name, value] of Object.entries(defaults))
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(value));
  return (await import('nodemailer')).createTransport(url.href);
}
