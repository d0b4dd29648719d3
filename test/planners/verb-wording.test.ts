import { expect, test } from 'vitest';
import { understand } from '../../src/planners/builtin/assess.js';

const isFolder = (name: string) => /^(\.\/)?(inbox|docs|build|downloads|desktop|old logs)$/i.test(name);

function narrowest(sentence: string) {
  const result = understand(sentence, isFolder);
  return 'declined' in result ? result.declined : result.readings.toSorted((a, b) => a.breadth - b.breadth)[0].text;
}

test.each([
  ['throw away *.dmg', 'Trash *.dmg files'],
  ['Send *.dmg to the recycle bin', 'Trash *.dmg files'],
  ['I want to move PDFs on my desktop over to docs', 'Move PDFs in Desktop to docs'],
  ['To free up space, go through Downloads and wipe *.iso', 'Delete *.iso files in Downloads'],
  ['Downloads: delete *.iso', 'Delete *.iso files in Downloads'],
  ['My Downloads folder is a mess, sort it by type', 'Sort files in Downloads into folders by type'],
  ['All PDFs should go in docs', 'Move PDFs to docs'],
  ['zip files should be deleted', 'Delete .zip files'],
  ['Delete old logs', 'Delete .log files unchanged for 90 days'],
  ['Delete PDFs in old logs', 'Delete PDFs in old logs'],
  ['Move PDFs to the Client Work folder', 'Move PDFs to Client Work'],
  ['Move *.png to photos/YYYY/MM', 'Move *.png files to photos/{modified:YYYY/MM}'],
  ['Sort PDFs into docs by month', 'Move PDFs to docs/{modified:YYYY-MM}'],
  ['Sort images into year/month folders by date taken', 'Sort images into folders by year/month taken'],
  ["Prefix PDFs with today's date", 'Rename PDFs to "{today} {name}"'],
  ['Compress the build folder into a zip', 'Pack folders named build into a zip each'],
  ['In inbox, move PDFs to docs and trash *.dmg', 'Move PDFs in inbox to docs; then trash *.dmg files in inbox'],
])('%s', (sentence, reading) => {
  expect(narrowest(sentence)).toBe(reading);
});

test.each([
  'Send PDFs to accounting',
  'Extract the images',
  'Zip PDFs',
  'Zip PDFs into all.zip',
  'Zip the build folder and delete the zip',
  'Move PDFs to docs/{vendor}',
  'Move PDFs to year/month',
  'Move PDFs to Google Drive',
  'Move PDFs to docs, then delete them',
  'Move PDFs from inbox to docs and delete *.tmp',
  'Delete *.log and trash files',
  'Delete *.log and compress PDFs older than a year',
  'Move PDFs to docs and images to pics except *.gif',
  'List PDFs and delete *.tmp',
  'PDFs should not be deleted',
  'Delete PDFs, overwriting',
])('%s is declined', (sentence) => {
  expect(understand(sentence, isFolder)).toHaveProperty('declined');
});

test.each([
  ['Delte *.log', '"Delte" in "Delte *.log"; the nearest line that works is "delete *.log"'],
  [
    'Delete boring PDFs',
    '"boring" in "boring PDFs"; the nearest line that works is "Delete PDFs", which leaves out "boring"',
  ],
  ['Move PDFs to Client Work', `"Work"; the nearest line that works is "Move PDFs to 'Client Work'"`],
  ["Don't delete *.log", `"Don't" in "Don't delete *.log"`],
])('the decline of %s names the word, and the nearest line unless that says the opposite', (sentence, why) => {
  expect(narrowest(sentence)).toBe(`it does not understand ${why}`);
});
