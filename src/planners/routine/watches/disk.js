// Tells once when a disk becomes fuller than a share.
/** @import { Demur } from '../routine.js' */

/** A disk that hovers round the line is one incident, until it has fallen this many points below. */
const SLACK = 2;

/** @param {Demur} demur @param {{ path: string, percent: number, once: boolean }} watch */
export default async function (demur, { path, percent: most, once }) {
  const { percent, text } = await demur.disk(path);
  if (once || (percent > most && !demur.memory.told)) demur.report(text);
  demur.memory.told = percent > (demur.memory.told ? most - SLACK : most);
}
