import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import { Fault } from '../guard/fault.js';
import { DAY, HOUR } from '../store/clock.js';

/** `schedule` is five fields of cron, or one ISO time. */
export type Timing = { readonly schedule: string; readonly zone: string };

const LEAST_GAP_MS = 5 * 60_000;
const EXAMPLES =
  'Give one such as "every weekday at 8:30", "30 8 * * 1-5", "tomorrow at 9:00", "in 20 minutes" or "2027-05-12T09:00".';

const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const DAY_NAME = '(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?';
const CLOCK = String.raw`(?:at )?(\d\d?)(?:[:.](\d\d))? ?([ap]m)?`;
const REPEATING = new RegExp(
  `^(?:every |each |on )?(day|daily|weekdays?|weekends?|${DAY_NAME}(?:(?:,| and|, and) ${DAY_NAME})*) ${CLOCK}$`,
);
const ONE_DAY = new RegExp(`^(today|tomorrow) ${CLOCK}$`);
const UNITS: Record<string, number> = { m: 60_000, h: HOUR, d: DAY, w: 7 * DAY };

/** The zone's own spelling. An abbreviation or an offset is refused, since it is ambiguous or knows no daylight saving. */
export function readZone(typed: string): string {
  const name = typed.trim().replaceAll(' ', '_');
  try {
    const { timeZone } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    // Intl answers with older names, such as Asia/Calcutta.
    if (name.includes('/') || timeZone === 'UTC')
      return timeZone.toLowerCase() === name.toLowerCase() ? timeZone : name;
  } catch {}
  throw new Fault('That time zone is not known. Give one such as Europe/Berlin, America/New_York or UTC.');
}

export function readSchedule(typed: string, zone: string, now: number): Timing {
  const text = typed.trim().toLowerCase().replace(/\s+/g, ' ').replace(/\.$/, '');
  let timing: Timing;
  let runs: number[];
  try {
    timing = { schedule: onceAt(text, zone, now) ?? cronOf(text), zone };
    runs = nextRuns(timing, now, 60);
  } catch (error) {
    throw error instanceof Fault ? error : new Fault(`That schedule cannot be read. ${EXAMPLES}`, { cause: error });
  }
  if (runs.length === 0)
    throw new Fault(`${isOnce(timing) ? 'That time has passed' : 'That schedule never comes'}. ${EXAMPLES}`);
  if (runs.some((time, index) => time - (runs[index - 1] ?? -Infinity) < LEAST_GAP_MS))
    throw new Fault('A job runs at most every five minutes. Give a schedule such as "every 15 minutes".');
  return timing;
}

function onceAt(text: string, zone: string, now: number): string | undefined {
  const [, count, unit = ''] = /^in (\d{1,4}|an?) ?(m|h|d|w)(?:in(?:ute)?|our|ay|eek)?s?$/.exec(text) ?? [];
  if (count)
    return new Date(now + (Number(count) || (count.startsWith('a') ? 1 : 0)) * (UNITS[unit] ?? 0)).toISOString();
  const [, day, ...clock] = ONE_DAY.exec(text) ?? [];
  const today = Date.parse(new Intl.DateTimeFormat('sv', { timeZone: zone }).format(now));
  const date = new Date(today + (day === 'tomorrow' ? DAY : 0)).toISOString().slice(0, 10);
  const local = day
    ? `${date}t${timeOfDay(clock)
        .map((part) => String(part).padStart(2, '0'))
        .join(':')}`
    : text;
  const [, start, seconds = ':00', offset = ''] =
    /^(\d{4}-\d\d-\d\d[t ]\d\d:\d\d)(:\d\d)?(?:\.\d+)?(z|[+-]\d\d:?\d\d)?$/.exec(local) ?? [];
  if (!start) return undefined;
  const time = new Cron(`${start.replace(' ', 't')}${seconds}${offset}`.toUpperCase(), { timezone: zone }).nextRun(
    new Date(0),
  );
  return time?.toISOString();
}

function cronOf(text: string): string {
  const [, step = '1', unit] =
    /^every (?:(\d\d?) )?(min|hour)(?:ute)?s?$/.exec(text === 'hourly' ? 'every hour' : text) ?? [];
  if (unit) {
    if ((unit === 'min' ? 60 : 24) % Number(step) !== 0)
      throw new Fault('Such steps would be uneven. Give a schedule such as "every 15 minutes" or "every 6 hours".');
    return unit === 'min' ? `*/${step} * * * *` : step === '1' ? '0 * * * *' : `0 */${step} * * *`;
  }
  const [, days, ...clock] = REPEATING.exec(text) ?? [];
  if (!days) {
    if (text.split(' ').length !== 5) throw new Error('Not five fields');
    return text.toUpperCase();
  }
  const [hour, minute] = timeOfDay(clock);
  const named = DAYS.flatMap((name, index) => (days.includes(name) ? index : [])).join();
  return `${minute} ${hour} * * ${days.startsWith('weekday') ? '1-5' : days.startsWith('weekend') ? '0,6' : named || '*'}`;
}

function timeOfDay([hours, minutes = '0', half]: readonly (string | undefined)[]): [number, number] {
  const hour = Number(hours);
  if (hour > (half ? 12 : 23) || Number(minutes) > 59) throw new Error('No such time of day');
  return [half ? (hour % 12) + (half === 'pm' ? 12 : 0) : hour, Number(minutes)];
}

export function isOnce({ schedule }: Timing): boolean {
  return !schedule.includes(' ');
}

/** A time that daylight saving skips runs when the clocks have jumped, and one that comes twice runs the first time. */
export function nextRuns(timing: Timing, after: number, count: number): number[] {
  if (isOnce(timing)) return [Date.parse(timing.schedule)].filter((time) => time > after);
  return new Cron(timing.schedule, { timezone: timing.zone }).nextRuns(count, new Date(after)).map(Number);
}

export function describeTiming(timing: Timing): string {
  const words = isOnce(timing)
    ? `Once, on ${localTime(Date.parse(timing.schedule), timing.zone, true)}`
    : cronstrue.toString(timing.schedule, { use24HourTimeFormat: true }).replace(/^At \d\d:\d\d$/, '$&, every day');
  return `${words} (${timing.zone})`;
}

export function localTime(time: number, timeZone: string, withYear = false): string {
  const day = new Date(time).toLocaleDateString('en-GB', {
    timeZone,
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: withYear ? 'numeric' : undefined,
  });
  return `${day.replace(',', '')}, ${new Date(time).toLocaleTimeString('en-GB', { timeZone, timeStyle: 'short' })}`;
}
