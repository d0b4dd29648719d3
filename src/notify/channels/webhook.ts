import { shortened, withoutMarkup } from '../message.js';
import type { ChannelKind } from './channel.js';
import { send } from './http.js';

const MOST_BYTES = 3500;

/** The JSON of a Slack incoming webhook, which Mattermost, Rocket.Chat and others accept too. */
export const webhook: ChannelKind<'webhook'> = {
  label: ({ url }) => `the webhook at ${new URL(url).host}`,
  deliver({ url }, { subject, text }) {
    // Not every receiver obeys `mrkdwn`, so a zero-width space also breaks up each @mention and [link](...).
    const inert = withoutMarkup(shortened(`${subject}\n${text}`, MOST_BYTES)).replace(/@|\](?=\()/g, '$&\u200b');
    const body = JSON.stringify({ text: inert, mrkdwn: false, unfurl_links: false });
    return send(new URL(url), { method: 'POST', headers: { 'content-type': 'application/json' }, body });
  },
};
