import { section } from '../../home/fields.js';
import { setting } from '../setting.js';
import { Accounts, ApiAddress, Poll, Token } from '../tickets/fields.js';

const Linear = section({
  token: Token,
  api: ApiAddress.default('https://api.linear.app/graphql'),
  answers_from: Accounts,
  poll: Poll,
});

export const LINEAR = setting('linear', 'For tickets in Linear.', Linear.optional());
