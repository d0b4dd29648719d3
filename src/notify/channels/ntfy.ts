import { shortened } from '../message.js';
import type { ChannelKind } from './channel.js';
import { send } from './http.js';

/** Past 4,096 bytes, ntfy turns a message into an attachment or refuses it. */
const MOST_BYTES = 4000;

export const ntfy: ChannelKind<'ntfy'> = {
  label: ({ url }) => `ntfy at ${new URL(url).host}`,
  deliver({ url, token }, { subject, text, urgent }) {
    const address = new URL(url);
    address.searchParams.set('title', subject);
    address.searchParams.set('priority', urgent ? 'high' : 'default');
    return send(address, {
      method: 'POST',
      body: shortened(text, MOST_BYTES),
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
  },
};
