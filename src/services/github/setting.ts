import { Duration, OneOrMany, section, Text, WebAddress } from '../../home/fields.js';
import { setting } from '../setting.js';

export const GITHUB_API = 'https://api.github.com';

const GitHub = section({
  token: Text.regex(/^[!-~]*$/, 'needs a token, with no spaces'),
  api: WebAddress.transform((address) => address.replace(/\/+$/, '')).default(GITHUB_API),
  answers_from: OneOrMany.refine(
    (logins) => logins.every((login) => /^@?[\w.-]+$/.test(login)),
    'needs logins, such as [one, two]',
  )
    .transform((logins) => logins.map((login) => login.replace(/^@/, '').toLowerCase()))
    .default([]),
  poll: Duration.default(5 * 60_000),
});

export const GITHUB = setting('github', 'For tickets.', GitHub.optional());
