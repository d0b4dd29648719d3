import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { call } from './claude.js';
import type { Files } from './files.js';
import { makeHome } from './home.js';

export const DAY = 86_400_000;

export const moduleOf = (body: string) => `export default async function (demur) {\n${body}\n}\n`;

export const handIn = (body: string, more = {}) =>
  call('hand_in_routine', { code: moduleOf(body), speaks: 'only_with_news', ...more });

export function setRoutine(home: { dir: string }, body: string) {
  mkdirSync(join(home.dir, 'routines'), { recursive: true });
  writeFileSync(join(home.dir, 'routines/t.js'), moduleOf(body));
}

/** A home with no key, whose daily task `t` is the person's own routine. */
export function routineHome(body: string, files: Files = {}, { keys = '', settings = '' } = {}) {
  const home = makeHome(
    `- {id: t, task: Do the rounds, every: daily, routine: routines/t.js, ${keys}}\n`,
    files,
    settings,
  );
  setRoutine(home, body);
  return {
    ...home,
    memory: async () => (await home.json('routine', 't')).memory,
    nextDay() {
      home.travel(DAY);
      return home.outcomes();
    },
  };
}
