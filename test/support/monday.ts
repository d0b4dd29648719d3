// Outboxes to review, for the terminal and the page alike.
import { linkSync, mkdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { assessed, call, claudeHome, editing, sending, work } from './claude.js';
import { makeHome } from './home.js';
import { mailReceiver } from './receivers.js';

const QUEUE = `
- {id: archive, task: Archive old project files, in: ../work/projects}
- {id: drafts, task: Delete old *.bak files, in: ../work/drafts}
- {id: logs, task: Delete *.log files older than 30 days, in: ../work/logs}
- {id: temp, task: Delete *.tmp files, in: ../work/temp, every: daily}
- {id: scans, task: Delete *.tiff files, in: ../work/scans}
- {id: shots, task: Move old screenshots to shots, in: ../work/desktop}
- {id: count, task: Count PDFs, in: ../work/scans}
- {id: lost, task: Sort files by type, in: ../work/missing}
`;
const FILES = {
  'projects/pricing.csv': 45,
  'projects/launch checklist.md': 71,
  'projects/sitemap.xml': 240,
  'projects/mockup.png': 410,
  'drafts/a.bak': 40,
  'drafts/b.bak': 100,
  'logs/a.log': 40,
  'logs/b.log': 50,
  'temp/a.tmp': 1,
  'scans/a.tiff': 1,
  'scans/a.pdf': 1,
  'desktop/Screenshot 1.png': 40,
  'desktop/Screenshot 2.png': 100,
  'site/hours.txt': 'Opening hours\nOpen until 17:00\n',
};

/** Ten entries, numbered in the order of the queue: 9 is an edit and 10 is a mail. */
export async function monday() {
  const smtp = await mailReceiver();
  const mail = call('mail', {
    to: ['orders@example.com'],
    subject: 'Invoice 1042',
    body: 'Hello,\n\nInvoice 1042 is now 14 days late.',
  });
  const edit = call('edit', { path: 'hours.txt', old: '17:00', new: '18:00' });
  const script = [
    assessed([work('Change the closing time to 18:00')]),
    ...editing('hours.txt', 'Open until 17:00', edit).slice(1),
    ...sending(mail),
  ];
  const home = await claudeHome('', FILES, script, `smtp: {url: "${smtp.url}", from: me@shop.example}`);
  let queue = QUEUE;
  for (const more of [
    '- {id: hours, task: We now close at six, in: ../work/site, review: always}\n',
    '- {id: remind, task: Send a reminder for invoice 1042, in: ../work/scans, allow: mail}\n',
  ]) {
    queue += more;
    home.setQueue(queue);
    await home.pass();
  }
  expect(new Set(home.outbox().map(({ type }) => type)).size).toBe(5);
  expect(home.outbox()).toHaveLength(10);
  return { ...home, mails: smtp.mails };
}

/** After: 1 b; 2 no; 3 yes without its first line; 4 always; 5 no; 6, 7 and 8 ok; 9 and 10 yes. */
export async function expectCleared(home: Awaited<ReturnType<typeof monday>>) {
  expect(home.outbox()).toEqual([]);
  expect(home.files().filter((name) => !name.endsWith('/'))).toEqual([
    'desktop/Screenshot 1.png',
    'desktop/shots/Screenshot 2.png',
    'drafts/a.bak',
    'drafts/b.bak',
    'logs/a.log',
    'projects/archive/mockup.png',
    'projects/archive/sitemap.xml',
    'projects/launch checklist.md',
    'projects/pricing.csv',
    'scans/a.pdf',
    'scans/a.tiff',
    'site/hours.txt',
  ]);
  expect(readFileSync(home.path('site/hours.txt'), 'utf8')).toContain('18:00');
  expect(home.mails).toHaveLength(1);
  expect((await home.json('rules')).rules).toMatchObject([{ kind: 'permission', entry: 4 }]);
}

export async function fiftyThousand() {
  const home = makeHome('- Delete *.log files, including subfolders');
  for (let folder = 0; folder < 50; folder++) {
    mkdirSync(home.path(`host${folder}`));
    home.addFiles({ [`host${folder}/0.log`]: 1 });
    for (let file = 1; file < 1000; file++)
      linkSync(home.path(`host${folder}/0.log`), home.path(`host${folder}/${file}.log`));
  }
  await home.pass();
  return home;
}

export async function hostile() {
  const name = '<img src=x onerror=alert(1)>\x1b]0;owned\x07\x1b[2J\u202e"\'.tmp';
  const home = makeHome(
    `- ${JSON.stringify('Delete *.tmp files')}\n- ${JSON.stringify('<script>alert(2)</script> \x1b]0;owned\x07')}`,
    { [name]: 1, 'b.tmp': 1 },
  );
  await home.pass();
  return home;
}
