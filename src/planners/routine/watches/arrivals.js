// Tells once when no new file has come into a folder for some time.
/** @import { Demur } from '../routine.js' */

/** @param {Demur} demur @param {{ path: string, place: string, mostMs: number, once: boolean }} watch */
export default async function (demur, { path, place, mostMs, once }) {
  const { memory } = demur;
  const nowMs = Date.parse(demur.now);
  // A backup that fails still writes its log.
  const files = (await demur.list(path, { deep: true })).filter(
    ({ type, name }) => type === 'file' && !/(^|\/)\.|\.log$/.test(name),
  );
  // A copy may keep its old date, so a name that was not there last time counts as new too.
  const marks = files.map(({ name }) => [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) | 0, 0));
  const known = new Set(memory.marks ?? marks);
  const dates = files.map(({ modified }) => Date.parse(modified)).filter((ms) => ms <= nowMs + 60_000);
  const newestMs = dates.reduce((most, ms) => Math.max(most, ms), memory.lastMs ?? 0);
  const lastMs = marks.some((mark) => !known.has(mark)) ? nowMs : newestMs;
  const isLate = nowMs - lastMs > mostMs;
  if (once || (isLate && memory.toldOf !== lastMs)) {
    const since = lastMs === 0 ? 'it is empty' : `the last came on ${day(lastMs)}`;
    demur.report(`${isLate ? 'No new file has come' : 'New files are coming'} into ${place}: ${since}.`);
  }
  demur.memory = { marks, lastMs, toldOf: isLate ? lastMs : undefined };
}
