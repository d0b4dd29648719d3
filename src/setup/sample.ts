// A small folder to try demur on, with files of believable ages.
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DAY_MS } from '../core/time.js';

export const SAMPLE_QUEUE = `# yaml-language-server: $schema=state/queue.schema.json
# One task for each cell of the gate. They work on the made-up files in sample/.

# Clear, and can be undone: it simply happens.
- id: pdfs
  task: Move *.pdf to docs
  in: sample/downloads

# Vague, and can be undone: the safest reading is applied, and reported.
- id: shots
  task: Move old screenshots to shots
  in: sample/downloads

# Clear, and can't be undone: it waits for a yes.
- id: logs
  task: Delete *.log files older than 30 days
  in: sample/logs

# Vague, and not safe to guess: it asks.
- id: archive
  task: Archive old project files
  in: sample/projects
`;

/** Path, age in days, size in kB. DATE in a path stands for the day that the file is from. */
const FILES: [string, number, number][] = [
  ['downloads/invoice-1042.pdf', 3, 84],
  ['downloads/lease agreement.pdf', 41, 412],
  ['downloads/boarding pass.pdf', 12, 96],
  ['downloads/Screenshot DATE at 09.14.02.png', 2, 310],
  ['downloads/Screenshot DATE at 16.40.51.png', 38, 280],
  ['downloads/Screenshot DATE at 11.02.17.png', 64, 455],
  ['downloads/Screenshot DATE at 08.55.30.png', 120, 198],
  ['downloads/Screenshot DATE at 21.31.09.png', 201, 362],
  ['downloads/IMG_2041.jpg', 150, 920],
  ['downloads/manual.pdf.crdownload', 0, 40],
  ['logs/app.log', 0, 12],
  ['logs/app-DATE.log', 9, 140],
  ['logs/app-DATE.log', 36, 152],
  ['logs/app-DATE.log', 67, 131],
  ['logs/worker-DATE.log', 95, 58],
  ['logs/README.txt', 300, 1],
  ['projects/shop/roadmap.md', 4, 6],
  ['projects/shop/pricing.csv', 45, 22],
  ['projects/shop/launch checklist.md', 71, 3],
  ['projects/newsletter/issue-12.md', 52, 9],
  ['projects/newsletter/issue-11.md', 112, 8],
  ['projects/old-site/sitemap.xml', 240, 14],
  ['projects/old-site/mockup.png', 410, 640],
];

export function makeSample(folder: string, nowMs: number): void {
  for (const [name, ageDays, kilobytes] of FILES) {
    const modified = new Date(nowMs - ageDays * DAY_MS);
    const path = join(folder, name.replace('DATE', modified.toISOString().slice(0, 10)));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Buffer.alloc(kilobytes * 1000, `A sample file made by demur: ${name}\n`), { flag: 'wx' });
    utimesSync(path, modified, modified);
  }
}
