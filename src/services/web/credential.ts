import { shortHashOf } from '../../core/hash.js';
import type { Settings } from '../../settings/general.js';
import { type Credential, findingOf } from '../credential.js';
import { NotDone } from '../network.js';
import { exchange, isSuccess } from './client.js';
import { WEB } from './setting.js';

export function webCredentials(settings: Settings): Credential[] {
  return Object.entries(WEB.of(settings)).map(([host, setting]) => ({
    name: `web:${host}`,
    hash: () => shortHashOf(setting),
    async probe(context) {
      if (!setting.probe)
        return {
          state: 'unknown',
          reason: `To have it tested, give web.${host} a "probe": an address that needs the credential.`,
        };
      try {
        // A redirect is not followed: it may well lead to a login page that answers 200.
        const page = await exchange(context.settings, new URL(setting.probe), { method: 'GET' });
        if (!isSuccess(page)) throw new NotDone(`it answered ${page.status}`, page.status);
        return { state: 'ok' };
      } catch (error) {
        return findingOf(error, host, `web.${host}`, context);
      }
    },
  }));
}
