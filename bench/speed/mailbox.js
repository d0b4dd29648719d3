// A run that finds no new mail, in a full mailbox and in an empty one. It needs Dovecot.
import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PASSWORD, startDovecot } from '../../test/support/dovecot.js';
import { demur, homeWith, medians, report, run } from './measure.js';

const MESSAGES = 50_000;
const ROUTINE = `export default async function (demur) {
  demur.memory.seen = (demur.memory.seen ?? 0) + (await demur.messages({ new: true })).length;
}`;

export async function mailbox() {
  const server = await startDovecot();
  /** @param {string} name @param {number} count @returns {import('./measure.js').Side} */
  const watching = (name, count) => {
    for (const folder of ['', 'cur', 'new', 'tmp']) {
      mkdirSync(join(server.maildirOf(name), folder));
      chmodSync(join(server.maildirOf(name), folder), 0o777);
    }
    for (let n = 0; n < count; n++)
      writeFileSync(
        join(server.maildirOf(name), `cur/${n}.bench:2,S`),
        `Message-ID: <${n}@example.com>\nSubject: ${n}\n\nHello.\n`,
      );
    const settings = `mailboxes: { box: { url: "imap://${name}:${PASSWORD}@127.0.0.1:${server.port}" } }`;
    const home = homeWith(
      name,
      ['{ id: t, task: Watch, every: daily, allow: "mailbox:box", routine: t.js }'],
      settings,
    );
    writeFileSync(join(home, 't.js'), ROUTINE);
    run({ argv: demur(home, 'run') });
    run({
      argv: demur(home, 'routine', 't', '--json'),
      check: (output) => JSON.parse(output).memory.seen === Math.min(count, 100),
    });
    return { argv: demur(home, 'run', 't'), check: (output) => output.includes('[done]') };
  };
  try {
    report(
      'No new mail among 50,000 / in an empty mailbox',
      medians([watching('full', MESSAGES), watching('empty', 0)], 9),
      2,
    );
  } finally {
    await server.stop();
  }
}
