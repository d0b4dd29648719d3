// What a mail's parts must be, whether a task stages it or the person edits it.
import * as z from 'zod';

/** With no display name, comment or list, so that what is shown is exactly where it goes. */
export const AddressList = z
  .array(
    z
      .string()
      .regex(
        /^[\w.!#$&'*+/=?^`{|}~-]{1,64}@[a-z\d-]+(\.[a-z\d-]+)*$/i,
        'must be one plain address, such as name@example.com',
      ),
  )
  .max(100, 'must have at most 100 addresses');

export const Recipients = AddressList.min(1, 'must have an address');

export const Subject = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .max(200, 'must have at most 200 characters')
  .regex(/^\P{Cc}*$/u, 'must be one line');

export const Body = z.string().min(1, 'must not be empty').max(50_000, 'must have at most 50,000 characters');

export function mailtoOf(recipients: readonly string[]): string {
  return `mailto:${recipients.join(',')}`;
}
