import { expect, test } from 'vitest';
import { understand } from '../../src/planners/builtin/assess.js';

const isFolder = (name: string) => /^(\.\/)?(inbox|docs|build|downloads|desktop|old logs|weekly|log)$/i.test(name);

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
  [
    'pls move pics between 1 and 5 GiB to Camera Roll',
    'Move images of at least 1 GiB and of at most 5 GiB to Camera Roll',
  ],
  ['mv *.jpg Pictures/', 'Move *.jpg files to Pictures/'],
  ['chuck the screenshots in a folder called Screens', 'Move screenshots to Screens'],
  ['send old screenshots (2+ weeks) to the recycle bin', 'Trash screenshots unchanged for 2 weeks'],
  ['delete *.tmp from every subfolder', 'Delete *.tmp files, including subfolders'],
  ['copy the most recent csv to docs', 'Copy .csv files to docs, only the newest 1 of those'],
  ['change all .txt extensions to .md', 'Rename *.txt files to *.md'],
  ['add _final to the end of the names of the PDFs', 'Rename PDFs with the suffix "_final"'],
  ['remove the word copy from the filenames', 'Rename files with "" for "copy"'],
  ["delete everything that isn't a PDF or a video", 'Delete files, except PDFs and videos'],
  ['delete logs, leave the build folder alone', 'Delete .log files, except the folder build'],
  ["what's taking up the most space", 'List files, including subfolders, only the largest 10 of those'],
  ['clear out log files', 'Delete .log files'],
  ['Delete old logs', 'Delete .log files unchanged for 90 days'],
  ['Delete PDFs in old logs', 'Delete PDFs in old logs'],
  ['Move PDFs to the Client Work folder', 'Move PDFs to Client Work'],
  ['Move *.png to photos/YYYY/MM', 'Move *.png files to photos/{modified:YYYY/MM}'],
  ['Sort PDFs into docs by month', 'Move PDFs to docs/{modified:YYYY-MM}'],
  ['Sort images into year/month folders by date taken', 'Sort images into folders by year/month taken'],
  ["Prefix PDFs with today's date", 'Rename PDFs to "{today} {name}"'],
  ['Compress the build folder into a zip', 'Pack folders named build into a zip each'],
  ['In inbox, move PDFs to docs and trash *.dmg', 'Move PDFs in inbox to docs; then trash *.dmg files in inbox'],
  ['Delete the older duplicates', 'Delete surplus copies of identical files, keeping the newest copy'],
  ['Keep the last 2 weeks of logs and delete the rest', 'Delete .log files unchanged for 2 weeks'],
  ['Delete all but the last 3 months of screenshots', 'Delete screenshots unchanged for 3 months'],
  ['Delete logs between 30 and 60 days old', 'Delete .log files unchanged for 30 days and changed in the last 60 days'],
  ['Delete logs up to 30 days old', 'Delete .log files changed in the last 30 days'],
  ['Delete all but the newest 1 logs', 'Delete .log files, all but the newest 1 of those in each folder'],
  ['Chuck any screenshots older than two weeks in the bin', 'Trash screenshots unchanged for 2 weeks'],
  ['If there are any empty folders in docs, remove them', 'Delete empty folders in docs'],
  ['Delete Old Logs', 'Delete files and folders named "Old Logs"'],
  [
    'Delete photos taken before 2020 and older than 30 days',
    'Delete photos unchanged for 30 days and taken before 2020-01-01',
  ],
  [
    'Delete logs, then trash installers older than 30 days',
    'Delete .log files; then trash installers unchanged for 30 days',
  ],
  [
    'Move PDFs to docs and images older than a year to pics',
    'Move PDFs to docs; then move images unchanged for 1 year to pics',
  ],
  ["Don't forget to auto-delete exes", 'Delete .exe files'],
  ["I'd like all the PDFs moved to docs", 'Move PDFs to docs'],
  ['Make sure ISOs older than 30 days get deleted', 'Delete .iso files unchanged for 30 days'],
  ['If a file in inbox is >30 days old, move it to docs', 'Move files in inbox unchanged for 30 days to docs'],
  ['Clear Downloads of anything older than 30 days', 'Delete files in Downloads unchanged for 30 days'],
  ['Move PDFs in Weekly to Family', 'Move PDFs in Weekly to Family'],
  ['Move PDFs to docs/monthly', 'Move PDFs to docs/monthly'],
  ['PDFs -> docs', 'Move PDFs to docs'],
  ['Which files in inbox have no extension?', 'List files in inbox with a match for /^[^.]+$/ in the name'],
  ['Only keep the last 7 days of logs', 'Delete .log files unchanged for 7 days'],
  [
    'Keep Downloads under 10 GB by deleting the oldest files',
    'Delete files in Downloads, oldest first, until the folder holds at most 10 GB',
  ],
  ['Compress the build folder', 'Pack folders named build into a zip each'],
  ['Unzip everything in inbox', 'Extract .zip, .tar, .tgz and .tar.gz files in inbox into a folder each'],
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
  'Archive PDFs then delete the files',
  'Move PDFs to docs and remove duplicates',
  'Move PDFs to docs and images to pics if they are older than 30 days',
  'Move PDFs older than a year to docs and images to pics',
  'Move PDFs to docs and images to pics by year',
  'Move PDFs to docs, then move images to pics, overwriting',
  'Delete logs then trash installers, except keep*',
  'Delete logs, then trash installers, if they are older than 30 days',
  'Delete logs and also trash installers older than 30 days',
  'Delete files created before 2024 and older than 30 days',
  'Toss old installers in Downloads',
  'If there are PDFs in inbox, delete logs',
  'If there are PDFs in inbox',
  'Whenever a PDF is in inbox, move it to docs',
  'Make sure PDFs are gone',
  'Make sure logs do not get deleted',
  'Which PDFs should be deleted?',
  'PDFs -> print',
  'Gzip the build folder',
  'Keep the newest 3 PDFs',
  'Extract everything from inbox to docs',
  'List PDFs and delete *.tmp',
  'PDFs should not be deleted',
  'Delete PDFs, overwriting',
  'Delete the latest music',
  'Delete the newest PDF and zip',
  'Delete the newest PDF from every subfolder',
  'Move PDFs to Scans Tomorrow',
  'Move PDFs to Docs Later On',
  'Copy PDFs to Google Photos',
  'Move photos from 2020 to March 2022',
  'Rename a.txt to match b.txt',
  'Rename .env to .bak',
])('%s is declined', (sentence) => {
  expect(understand(sentence, isFolder)).toHaveProperty('declined');
});

test.each([
  ['Delte *.log', '"Delte" in "Delte *.log"; the nearest line that works is "delete *.log"'],
  [
    'Delete boring PDFs',
    '"boring" in "boring PDFs"; the nearest line that works is "Delete PDFs with \'boring\' in the name"',
  ],
  ['Delete logs quickly', '"quickly"; the nearest line that works is "Delete logs", which leaves out "quickly"'],
  ['Delete invoices', '"invoices"; the nearest line that works is "Delete *invoice*"'],
  ['Move PDFs to To Read', `"To" in "to To Read"; the nearest line that works is "Move PDFs to 'To Read'"`],
  ["Don't delete *.log", `"Don't" in "Don't delete *.log"`],
])('the decline of %s names the word, and the nearest line unless that says the opposite', (sentence, why) => {
  expect(narrowest(sentence)).toBe(`it does not understand ${why}`);
});

test.each([
  'Empty Downloads into docs',
  'Remove PDFs from Downloads to docs',
  'Remove the .txt extension from files in docs',
  'Delete Numbers files',
  'Delete files not matching the regex "^keep"',
  'Delete all logs but the last',
  'Delete PDFs not containing "invoice"',
  'Move PDFs to docs except legal',
  "Move everything to docs, leave this week's files alone",
  'Copy the jpgs to docs keeping the folder structure',
  'Sort files by first letter',
  'Move pics to Camera Roll thx',
])('the decline of %s suggests no line that would take more', (sentence) => {
  expect(narrowest(sentence)).toMatch(/^it does not understand (?!.*nearest line)/);
});
