import type { Channel } from '../../settings/channels.js';
import type { Settings } from '../../settings/general.js';
import type { Message } from '../message.js';

/** To add a channel, write one of these, list it in registry.ts, and give its settings a line in `Channel`. */
export interface ChannelKind<Type extends Channel['type']> {
  /** Tells the person which one is meant, without giving away a secret. */
  label(channel: Extract<Channel, { type: Type }>): string;
  /** Resolves only once the receiver has accepted the message. */
  deliver(channel: Extract<Channel, { type: Type }>, message: Message, settings: Settings): Promise<void>;
}
