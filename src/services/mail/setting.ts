import { MailAddress, section, Text } from '../../home/fields.js';
import { setting } from '../setting.js';

const Smtp = section({
  url: Text.refine(
    (text) => /^smtps?:\/\//.test(text) && URL.canParse(text),
    'needs the form smtps://user:password@host:465',
  ),
  from: MailAddress,
});

export const SMTP = setting('smtp', 'The mail server.', Smtp.optional());
