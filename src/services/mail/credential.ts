import { shortHashOf } from '../../core/hash.js';
import { errorCode, errorWords } from '../../core/refusal.js';
import type { Credential } from '../credential.js';
import { NotDone } from '../network.js';
import { mailTransport } from './client.js';
import { SMTP } from './setting.js';

export const smtpLogin: Credential = {
  name: 'smtp',
  hash({ settings }) {
    const { url, password, token_command } = SMTP.of(settings) ?? {};
    return url && shortHashOf([url, password, token_command].join(''));
  },
  async probe({ settings, redact }) {
    try {
      await (await mailTransport(settings)).verify();
      return { state: 'ok' };
    } catch (error) {
      if (errorCode(error) === 'EAUTH')
        return { state: 'rejected', reason: 'The mail server rejected the login.', fix: 'Correct smtp.url.' };
      if (error instanceof NotDone)
        return { state: 'rejected', reason: `${error.message}.`, fix: 'Correct smtp.token_command.' };
      return {
        state: 'unreachable',
        reason: `The mail server could not be reached: ${redact(errorWords(error))}.`,
        fix: 'Check smtp.url and the network.',
      };
    }
  },
};
