import * as z from 'zod';
import { shortHashOf } from '../../core/hash.js';
import { localDay } from '../../core/wall-clock.js';
import { type Credential, findingOf } from '../credential.js';
import { NotDone } from '../network.js';
import { openForge } from './issues.js';
import { GITHUB } from './setting.js';

/** Fine-grained tokens have been reported to give the time of the request as their expiry. One so near is ignored. */
const NEAREST_EXPIRY_MS = 10 * 60_000;

export const githubToken: Credential = {
  name: 'github',
  hash({ settings }) {
    const github = GITHUB.of(settings);
    return github && shortHashOf([github.api, github.token]);
  },
  async probe(context) {
    try {
      const { expiry = '' } = await (await openForge(context)).request(z.object({ login: z.string() }), 'GET /user');
      // "2027-01-31 12:00:00 UTC", or with an offset such as "-0500". A token that never expires has none.
      const expiresMs = Date.parse(expiry.replace(/^(\S+) (\S+) /, '$1T$2').replace(/UTC$/, 'Z'));
      const isCredible = expiresMs > context.now() + NEAREST_EXPIRY_MS;
      return { state: 'ok', ...(isCredible && { expires: localDay(expiresMs, context.settings.timezone) }) };
    } catch (error) {
      // A token that may not read its own account is known all the same. An unknown one gets 401.
      return error instanceof NotDone && error.status === 403
        ? { state: 'ok' }
        : findingOf(error, 'GitHub', 'github.token', context);
    }
  },
};
