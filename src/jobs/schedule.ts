import { Cron, CronPattern } from 'croner';
import cronstrue from 'cronstrue';
import { Fault } from '../guard/fault.js';
import { DAY, HOUR } from '../store/clock.js';

/** `schedule` is five fields of cron, or one ISO time. */
export type Timing = { readonly schedule: string; readonly zone: string };

const EXAMPLES =
  'Give one such as "every weekday at 8:30", "30 8 * * 1-5", "tomorrow at 9:00", "in 20 minutes" or "2027-05-12T09:00".';

const AMBIGUOUS =
  'That hour could be in the night or in the day. Give one such as "every day at 5pm", "at 17:00" or "at 05:00".';

const DAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'];
const DAY_NAME = '(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?';
const DAY_NAMES = `${DAY_NAME}(?:(?:,| and|, and) ${DAY_NAME})*`;
const CLOCK = String.raw`(\d\d?)(?:[:.](\d\d))? ?([ap]m)?`;
const REPEATING = new RegExp(
  `^(?:(?:every|each) (day|morning|evening|weekday|weekend|${DAY_NAMES})|(?:on )?(daily|weekdays|weekends|${DAY_NAMES}(?<=days)))$`,
);
const ONE_DAY = new RegExp(`^(?:|today|tonight|tomorrow|(?:on |next |this )?${DAY_NAME})$`);
const NAMES_A_DAY = new RegExp(String.raw`\b(?:today|tonight|tomorrow|week(?:day|end)s?|${DAY_NAME})\b`);
const USUAL_HOUR = '9';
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
  if (text === '') throw new Fault(`Say when it is to run. ${EXAMPLES}`);
  let timing: Timing;
  let runs: number[];
  try {
    timing = { schedule: repeatingAt(text) ?? onceAt(text, zone, now) ?? cronOf(text), zone };
    runs = nextRuns(timing, now, 1);
  } catch (error) {
    throw error instanceof Fault ? error : new Fault(`That schedule cannot be read. ${EXAMPLES}`, { cause: error });
  }
  if (runs.length === 0)
    throw new Fault(`${isOnce(timing) ? 'That time has passed' : 'That schedule never comes'}. ${EXAMPLES}`);
  return timing;
}

function onceAt(text: string, zone: string, now: number): string | undefined {
  const [, count, unit = ''] = /^in (\d{1,4}|an?) ?(m|h|d|w)(?:in(?:ute)?|our|ay|eek)?s?$/.exec(text) ?? [];
  if (count)
    return new Date(now + (Number(count) || (count.startsWith('a') ? 1 : 0)) * (UNITS[unit] ?? 0)).toISOString();
  const { days, time: clock, isAmbiguous } = daysAndTime(text);
  const isOneDay = ONE_DAY.test(days) && clock !== undefined;
  if (isOneDay && isAmbiguous) throw new Fault(AMBIGUOUS);
  if (isOneDay && !/^to/.test(days)) {
    const weekday = DAYS.findIndex((name) => days.includes(name));
    // "Next Monday", said on a Monday, is not today.
    const from = days.startsWith('next') ? (nextRuns({ schedule: '59 23 * * *', zone }, now, 1)[0] ?? now) : now;
    return new Date(
      nextRuns({ schedule: `${clock[1]} ${clock[0]} * * ${weekday < 0 ? '*' : weekday}`, zone }, from, 1)[0] ?? 0,
    ).toISOString();
  }
  const today = Date.parse(new Intl.DateTimeFormat('sv', { timeZone: zone }).format(now));
  const date = new Date(today + (days === 'tomorrow' ? DAY : 0)).toISOString().slice(0, 10);
  const local = isOneDay ? `${date}t${clock.map((part) => String(part).padStart(2, '0')).join(':')}` : text;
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
  if (text.split(' ').length !== 5) throw new Error('Not five fields');
  return text.toUpperCase();
}

function repeatingAt(text: string): string | undefined {
  const {
    days: words,
    time,
    isAmbiguous,
  } = daysAndTime(text.replace(/(?:every )?mon(?:day)? ?(?:to|through|-) ?fri(?:day)?/, 'weekdays'));
  const days = REPEATING.exec(words)?.slice(1).find(Boolean);
  if (!days || !time) return undefined;
  if (isAmbiguous) throw new Fault(AMBIGUOUS);
  const named = DAYS.flatMap((name, index) => (new RegExp(String.raw`\b${name}`).test(days) ? index : [])).join();
  return `${time[1]} ${time[0]} * * ${days.startsWith('weekday') ? '1-5' : days.startsWith('weekend') ? '0,6' : named || '*'}`;
}

/** Takes the time of day off the start or the end of the words. A day without one means nine o'clock, and its midnight is its end. */
function daysAndTime(typed: string): { days: string; time?: [number, number]; isAmbiguous?: boolean } {
  const text = typed
    .replace(/\b(?:noon|midday)\b/, '12:00')
    .replace(/(?<=(?:evening|tonight),? (?:at )?)12$/, 'midnight')
    .replace(/\bmidnight\b/, NAMES_A_DAY.test(typed) ? '23:59' : '0:00');
  const clock = new RegExp(`(?:^|(?<=[a-z]),? )(?:at )?${CLOCK}$|^at ${CLOCK},? `).exec(text);
  const days = text.replace(clock?.[0] ?? '', '');
  const [hours = USUAL_HOUR, minutes = '0', half] = clock?.[1] ? clock.slice(1, 4) : (clock?.slice(4) ?? []);
  const hour = Number(hours);
  if (hour > (half ? 12 : 23) || Number(minutes) > 59) return { days };
  const isEvening = /evening|tonight/.test(days);
  const isLate = half ? half === 'pm' : isEvening && hour > 0 && hour < 12;
  return {
    days,
    time: [half || isLate ? (hour % 12) + (isLate ? 12 : 0) : hour, Number(minutes)],
    isAmbiguous: !half && !days.includes('morning') && (isEvening ? /^(?:12|[1-3])$/ : /^[1-6]$/).test(hours),
  };
}

export function isOnce({ schedule }: Timing): boolean {
  return !schedule.includes(' ');
}

/** A time that daylight saving skips runs when the clocks have jumped, and one that comes twice runs the first time. */
export function nextRuns(timing: Timing, after: number, count: number): number[] {
  if (isOnce(timing)) return [Date.parse(timing.schedule)].filter((time) => time > after);
  return new Cron(timing.schedule, { timezone: timing.zone }).nextRuns(count, new Date(after)).map(Number);
}

/** On a day on which it runs. */
export function runsADay(timing: Timing): number {
  if (isOnce(timing)) return 1;
  const { minute, hour } = new CronPattern(timing.schedule);
  return minute.filter(Boolean).length * hour.filter(Boolean).length;
}

export function describeTiming(timing: Timing): string {
  const words = isOnce(timing)
    ? `Once, on ${localTime(Date.parse(timing.schedule), timing.zone, true)}`
    : cronstrue
        .toString(timing.schedule, { use24HourTimeFormat: true })
        .replace(/^At \d\d:\d\d$/, '$&, every day')
        .replace(/^(At [\d:]+), only on /, '$1, every ');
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
