// The conditions that a walk does not test, since they take more than a file's name, size and last change.
import type { Selector } from '../core/recipe.js';
import { errorCode, errorWords } from '../core/refusal.js';
import { isOnlyInCloud, ONLY_IN_CLOUD } from '../home/cloud.js';
import { timeJudge } from './criteria.js';
import { boundsOf } from './dates.js';
import type { Snapshot } from './snapshot.js';
import { type Finding, findText } from './text-inside.js';
import type { Selected, Surroundings, Walk } from './walk.js';

type Test = (file: Selected) => Promise<Finding>;

/** So that the readings of one task open each file once. */
const searches = new WeakMap<Snapshot, Map<string, Finding>>();

/** The files that meet them. One that lacks the fact is left alone, and named. */
export async function withFacts(files: Selected[], walk: Walk, world: Surroundings): Promise<Selected[]> {
  const { dated, text } = walk.select;
  const tests = [dated && dateTest(dated, world), text && textTest(text, world)].filter((test) => test !== undefined);
  if (tests.length === 0) return files;
  const fitting: Selected[] = [];
  for (const [index, file] of files.entries()) {
    world.progress('Reading', index, files.length);
    try {
      let finding: Finding = isOnlyInCloud(file.path, file.stats) ? { unknown: ONLY_IN_CLOUD } : true;
      for (const test of tests) if (finding === true) finding = await test(file);
      if (finding === true) fitting.push(file);
      else if (finding) walk.passOver(file.path, finding.unknown);
    } catch (error) {
      if (errorCode(error) === undefined) throw error;
      walk.fallShort(file.path, { why: `can't be read: ${errorWords(error)}` });
    }
  }
  return fitting;
}

function dateTest(dated: NonNullable<Selector['dated']>, world: Surroundings): Test {
  const judge = timeJudge(dated, world);
  return async ({ path, stats }) => {
    const bounds = await boundsOf(dated.by, world.snapshot.placeOf(path), stats, world.timezone);
    if (!bounds) return { unknown: `no date ${dated.by}` };
    const [earliest, latest] = bounds.map(judge);
    return earliest === latest ? earliest === 'fits' : { unknown: `date ${dated.by} not known closely enough` };
  };
}

function textTest(text: NonNullable<Selector['text']>, { snapshot, mandate }: Surroundings): Test {
  const known = searches.get(snapshot) ?? new Map<string, Finding>();
  searches.set(snapshot, known);
  return async ({ path, type, stats }) => {
    if (type !== 'file') return { unknown: 'not a single file' };
    // Whether a file fits tells what is in it.
    if (mandate.isSecret(path)) return { unknown: 'on the never-read list' };
    const key = JSON.stringify([path, text]);
    const finding = known.get(key) ?? (await findText(snapshot.placeOf(path), stats.size, text));
    known.set(key, finding);
    return finding;
  };
}
