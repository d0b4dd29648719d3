import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { errorCode, errorWords } from '../../core/refusal.js';
import { expandTilde } from '../../home/paths.js';
import { shortened, withoutMarkup } from '../message.js';
import type { ChannelKind } from './channel.js';
import { TIMEOUT_MS } from './http.js';

const MOST_BYTES = 2000;

/** Runs the person's own program, with the subject and the text as its last two arguments. No shell is involved. */
export const command: ChannelKind<'command'> = {
  label: ({ run }) => `the command ${basename(run[0] ?? '')}`,
  async deliver({ run: [program = '', ...args] }, { subject, text }) {
    const short = shortened(text, MOST_BYTES);
    // notify-send reads markup in the text, and backslash escapes too.
    const body = basename(program) === 'notify-send' ? withoutMarkup(short).replaceAll('\\', '\\\\') : short;
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('ANTHROPIC_')));
    const running = promisify(execFile)(expandTilde(program), [...args, subject, body.replace(/^-/, ' -')], {
      env,
      timeout: TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    running.child.stdin?.end();
    await running.catch((error) => {
      throw new Error(
        errorCode(error)
          ? errorWords(error)
          : error.killed
            ? 'it did not finish in 10 seconds'
            : `it ended with exit ${error.code}`,
      );
    });
  },
};
