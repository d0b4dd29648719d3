import { expect, test } from 'vitest';
import { understand } from '../../src/planners/builtin/assess.js';

const read = (sentence: string) => understand(sentence, (name) => /^(\.\/)?(inbox|originals)$/.test(name));
const days = (amount: number) => ({ amount, unit: 'day' });

function narrowest(sentence: string) {
  const result = read(sentence);
  return 'declined' in result ? result : result.readings.toSorted((a, b) => a.breadth - b.breadth)[0].recipe.select;
}

test.each([
  ["I haven't touched in thirty days", days(30)],
  ['that nobody has edited for over 30 days', days(30)],
  ['untouched for 30+ days', days(30)],
  ['with no changes in the past 30 days', days(30)],
  ["once they're 30 days old", days(30)],
  ['after 30 days', days(30)],
  ['30 days old or more', days(30)],
  ['last saved 30 days ago or more', days(30)],
  ['idle for a couple of days', days(2)],
  ['older than a fortnight', { amount: 2, unit: 'week' }],
  ['older than half a year', { amount: 0.5, unit: 'year' }],
])('files %s', (words, olderThan) => {
  expect(narrowest(`Archive files ${words}`)).toEqual({
    what: 'files',
    hidden: false,
    names: [],
    maxDepth: 1,
    olderThan,
  });
});

test.each([
  ["ISOs, DMG's and zip(s)", 'iso dmg zip'],
  [".pdfs and JPEG's", 'pdf jpg jpeg'],
  ['Word and Excel documents', 'doc docx xls xlsx'],
  ['Microsoft Word files', 'doc docx'],
  ['Photoshop files', 'psd psb'],
  ['jpg and png images', 'jpg png'],
  ['tar.gz files', 'tar.gz'],
  ['mp3 songs', 'mp3'],
  ['disk images', 'iso dmg img'],
])('%s', (words, extensions) => {
  expect(narrowest(`Archive ${words}`)).toMatchObject({ names: [{ extensions: extensions.split(' '), kinds: [] }] });
});

test('a second limit is about the date that the first one names', () => {
  const select = narrowest('Archive images taken after 2019 and before 2022');
  expect(select).toMatchObject({ dated: { by: 'taken', since: '2020-01-01', before: '2022-01-01' } });
  expect(select).not.toHaveProperty('before');
});

test.each([
  'Keep the newest 5 logs',
  'Keep the newest 5 logs and move them to x',
  'Find logs, keep the newest 5 and delete them',
  'Delete logs and the rest',
  'Delete files but keep the newest 5 PDFs',
  'Delete logs, keeping the last 5 days',
  'Delete all but the newest logs',
  'Delete all but the newest 0 logs',
  'Delete videos until they take under 5 GB',
  'Copy the oldest videos to x until they take under 5 GB',
  'Remove duplicates, keeping the newest 2',
  'Remove duplicates in inbox, keeping the ones in originals',
  'Remove duplicates, keeping the ones in nowhere',
  'Delete photos taken in 2019, keeping the newest 5',
  'Delete photos taken in Berlin',
  'Delete PDFs that mention clients',
  'Delete PDFs containing "a" and "b"',
  'Delete PDFs not containing "keep"',
  'Delete files except PDFs containing "keep"',
  'Delete folders containing "a"',
  'Delete files matching the regex "(a)\\1"',
  'Delete files matching the regex "(a{900}b{900})"',
  'Delete files matching /tmp/',
  'Delete files past 30 days',
  'Delete a.txt after 2 hours',
  'Delete files not opened in a year',
  'Delete files added to inbox',
  'Delete keys',
  'Delete raw files',
])('declines: %s', (sentence) => {
  expect(read(sentence)).toHaveProperty('declined');
});
