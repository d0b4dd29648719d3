// The words of a task's `allow`, such as shell, mail or web:HOST.

import type { Task } from './task.js';
import { joinWords } from './words.js';

/** The HOSTs or NAMEs that the task is granted. */
export function grantsOf({ allow }: Pick<Task, 'allow'>, kind: string): string[] {
  return allow.filter((grant) => grant.startsWith(`${kind}:`)).map((grant) => grant.slice(kind.length + 1));
}

/** Whether the task can read from a service or send to one. Commands in the sandbox and local git do neither. */
export function reachesOutside({ allow, ticket }: Task): boolean {
  return ticket !== undefined || allow.some((grant) => !/^(shell|git|packages:.*)$/.test(grant));
}

/** A form is a word such as "mail", or one with a place for a name, such as "web:HOST". */
export function oneOfForms(forms: readonly string[]): { pattern: RegExp; words: string } {
  return {
    pattern: new RegExp(`^(${forms.map((form) => form.replace(/:.*/, ':\\S+')).join('|')})$`),
    words: joinWords(forms, 'or'),
  };
}
