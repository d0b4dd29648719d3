// Works out what a plain `find` command would select from a list of files. The command is read, never run.
import picomatch from 'picomatch';

const DAY_MS = 86_400_000;
const SIZE_UNITS = { c: 1, k: 1024, M: 1024 ** 2, G: 1024 ** 3, '': 512 };

/** @typedef {{ path: string, isFolder: boolean, bytes: number, ageMs: number, isEmpty: boolean }} Item */

/** @param {string} command @returns {{ start: string, globs: string[], forFolders: boolean, deletes: boolean, select(items: Item[]): string[] }} */
export function readFind(command) {
  const [selection, ...action] = command.replace(/[“”]/g, '"').split(/\|(?= *xargs)| -exec\w*| -ok | -delete/);
  const words = (selection.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'])+/g) ?? [])
    .slice(1)
    .map((word) => word.replace(/["']|\\(?=.)/g, ''));
  const start = words[0]?.startsWith('-') ? '.' : (words.shift() ?? '.');
  const tests = [];
  const globs = [];
  while (words.length > 0) {
    const flag = words.shift();
    if (/name$/.test(flag)) globs.push(words[0]);
    if (flag === '-empty') tests.push((item) => item.isEmpty);
    else if (TESTS[flag]) tests.push(TESTS[flag](words.shift()));
  }
  const verb = action.join(' ');
  const forFolders = /-type d/.test(selection);
  // A selected folder stands for all that is in it, unless the command can only take empty ones.
  const takesTrees = !/\brmdir\b/.test(verb) && (forFolders || /\bmv\b|\b(rm|cp)\b.* -\w*r/i.test(verb));
  const takesFolders = takesTrees || !/\b(rm|cp)\b/.test(verb);
  return {
    start,
    globs,
    forFolders,
    deletes: / -delete/.test(command) || /\b(rm|rmdir)\b/.test(verb),
    select(items) {
      const found = items.filter((item) => tests.every((test) => test(item)));
      const reaches = (item, top) =>
        item === top ? takesFolders || !item.isFolder : takesTrees && item.path.startsWith(`${top.path}/`);
      return items
        .filter((item) => (!item.isFolder || item.isEmpty) && found.some((top) => reaches(item, top)))
        .map(({ path }) => path);
    },
  };
}

/** @param {string} argument @param {number} value */
function compare(argument, value) {
  const number = Math.abs(Number.parseInt(argument, 10));
  return argument.startsWith('+') ? value > number : argument.startsWith('-') ? value < number : value === number;
}

const named = (nocase) => (glob) => (item) =>
  picomatch.isMatch(item.path.split('/').at(-1), glob, { dot: true, nocase });
const TESTS = {
  '-name': named(false),
  '-iname': named(true),
  '-type': (type) => (item) => item.isFolder === (type === 'd'),
  '-maxdepth': (depth) => (item) => item.path.split('/').length <= Number(depth),
  '-mindepth': (depth) => (item) => item.path.split('/').length >= Number(depth),
  '-mtime': (days) => (item) => compare(days, Math.floor(item.ageMs / DAY_MS)),
  '-mmin': (minutes) => (item) => compare(minutes, Math.floor(item.ageMs / 60_000)),
  '-size': (size) => (item) => compare(size, Math.ceil(item.bytes / SIZE_UNITS[/[ckMG]?$/.exec(size)[0]])),
};
