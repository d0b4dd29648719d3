// `every`, in words or as cron. croner does the date arithmetic; stored state says what is due.
import { Cron } from 'croner';
import type { Schedule } from './task.js';
import { parseSpan, spanMs } from './time.js';
import type { Zone } from './wall-clock.js';

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DEFAULT_TIME = { hour: 9, minute: 0 };
const TIME = /(?:^| )(?:at )?(?:(\d\d?)[:.](\d\d) ?(am|pm)?|(\d\d?) ?(am|pm)|(noon|midnight)|(?<=at )(\d\d?))$/;

/** Words for the day fields of a cron expression: day of the month, month, day of the week. */
const DAYS: [RegExp, string][] = [
  [/^(day|daily|)$/, '* * *'],
  [/^(weekdays?|mon(day)?( ?- ?| to )fri(day)?)$/, '* * 1-5'],
  [/^weekends?$/, '* * 0,6'],
  [/^(week|weekly)$/, '* * 1'],
  [/^(month|monthly)$/, '1 * *'],
  [/^(quarter|quarterly)$/, '1 1,4,7,10 *'],
  [/^(year|yearly)$/, '1 1 *'],
  [/^last day( of( the| each| every)? month)?$/, 'L * *'],
];

/** croner's answers are slow to work out, and tasks mostly share a few schedules. */
const lastSlots = new Map<string, { afterMs: number; slotMs: number }>();
const fires = new Map<string, boolean>();

export function parseSchedule(text: string): Schedule | undefined {
  const words = text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/^(every|each|on) /, '');
  if (/^night(ly)?$/.test(words)) return { text, timing: { kind: 'cron', pattern: '0 3 * * *' }, startsAtOnce: false };
  const span = parseSpan({ hourly: '1h', hour: '1h', minute: '1min' }[words] ?? words);
  if (span) {
    const everyMs = spanMs(span);
    // "6m" may be minutes or months, and months are no fixed interval.
    const isSure = everyMs >= 1000 && !/\d ?m$/.test(words) && span.unit !== 'month' && span.unit !== 'year';
    return isSure ? { text, timing: { kind: 'interval', everyMs }, startsAtOnce: true } : undefined;
  }
  const pattern = patternOf(words) ?? (/^(@[a-z]+|[\d*]\S*( \S+){4,5})$/.test(words) ? words : undefined);
  if (!pattern || !canFire(pattern)) return undefined;
  const startsAtOnce = /^(day|daily|week(ly)?|month(ly)?|quarter(ly)?|year(ly)?)$/.test(words);
  return { text, timing: { kind: 'cron', pattern }, startsAtOnce };
}

/** Whether the person has said at what time it runs, in words or in cron's first fields. */
export function hasTimeOfDay({ text, timing }: Schedule): boolean {
  return timing.kind === 'cron' && (TIME.test(text.toLowerCase()) || /^(\d+ ){1,2}[\d,]+ \S+ \S+ \S+$/.test(text));
}

/** The first slot after `afterMs`. */
export function nextSlot({ timing }: Pick<Schedule, 'timing'>, afterMs: number, timezone: Zone): number {
  if (timing.kind === 'interval') return afterMs + timing.everyMs;
  const key = `${timing.pattern} ${timezone}`;
  const known = lastSlots.get(key);
  if (known && known.afterMs <= afterMs && afterMs < known.slotMs) return known.slotMs;
  const slotMs = new Cron(timing.pattern, { timezone }).nextRun(new Date(afterMs))?.getTime() ?? Infinity;
  lastSlots.set(key, { afterMs, slotMs });
  return slotMs;
}

function patternOf(words: string): string | undefined {
  const time = TIME.exec(words);
  const clock = time ? clockOf(time) : DEFAULT_TIME;
  const days = daysOf(words.slice(0, time?.index).trim());
  return clock && days && `${clock.minute} ${clock.hour} ${days}`;
}

function clockOf([, h24, minutes = '0', half24, h12, half = half24, word, bare]: RegExpExecArray):
  | typeof DEFAULT_TIME
  | undefined {
  if (word) return { hour: word === 'noon' ? 12 : 0, minute: 0 };
  const hour = Number(h24 ?? h12 ?? bare);
  if (half && (hour < 1 || hour > 12)) return undefined;
  return { hour: half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour, minute: Number(minutes) };
}

function daysOf(words: string): string | undefined {
  const fixed = DAYS.find(([spelling]) => spelling.test(words));
  if (fixed) return fixed[1];
  const ordinal = /^(?:month(?:ly)? on )?(?:the )?(\d\d?)(?:st|nd|rd|th)(?: of(?: the| each| every)? month)?$/.exec(
    words,
  );
  // A later day would skip the short months in silence.
  if (ordinal) return Number(ordinal[1]) <= 28 ? `${ordinal[1]} * *` : undefined;
  const weekdays = words
    .replace(/^week(ly)? on /, '')
    .split(/ ?, ?(?:and )?| and | /)
    .map((word) => WEEKDAYS.findIndex((name) => word.length >= 3 && `${name}s`.startsWith(word)));
  return weekdays.includes(-1) ? undefined : `* * ${weekdays.join(',')}`;
}

/** croner accepts 30 February, and then never fires. */
function canFire(pattern: string): boolean {
  try {
    const does = fires.get(pattern) ?? new Cron(pattern, { utcOffset: 0 }).nextRun() !== null;
    fires.set(pattern, does);
    return does;
  } catch {
    return false;
  }
}
