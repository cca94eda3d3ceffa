import { DAY, dayOf } from '../../store/clock.js';

/** From the start of one UTC day up to that of another. */
type Span = { readonly from: number; readonly to: number };

/** The time that a question names. A date without a year has a span in each of the last years. */
export type Period = { readonly words: string; readonly spans: readonly Span[] };

const YEARS_BACK = 12;
const MONTHS =
  'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?';
const ORDINAL = String.raw`(?:st|nd|rd|th|\.)?`;
const YEAR = String.raw`(?:,? ?(?<year>(?:19|20)\d\d))`;
const NAMED = [
  /\b(?<year>(?:19|20)\d\d)-(?<month>\d\d)-(?<day>\d\d)\b/,
  /\b(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>(?:19|20)\d\d)\b/,
  /(?:(?<year>(?:19|20)\d\d)年)?(?<month>\d\d?)月(?:(?<day>\d\d?)[日号])?/,
  new RegExp(String.raw`\b(?<day>\d\d?)${ORDINAL} ?(?:of )?(?<month>${MONTHS})\b${YEAR}?`, 'i'),
  new RegExp(String.raw`\b(?<month>${MONTHS})\.? (?<day>\d\d?)${ORDINAL}\b${YEAR}?`, 'i'),
  new RegExp(String.raw`\b(?<month>${MONTHS})(?: of)?${YEAR}`, 'i'),
  // Alone, "May" and "march" may be no months.
  new RegExp(String.raw`(?<=\b(?:in|of|during|last|since|early|late|mid)[ -])(?<month>${MONTHS})\b`, 'i'),
  /(?<=\b(?:in|of|during|spring|summer|autumn|fall|winter) )(?<year>(?:19|20)\d\d)\b/i,
];
const RELATIVE = /\b(?:today|yesterday|(?:last|this) (?:week|month|year))\b/i;

export function periodIn(question: string, now: number): Period | undefined {
  for (const pattern of NAMED) {
    const found = pattern.exec(question);
    if (!found?.groups) continue;
    const { year, month, day } = found.groups;
    const thisYear = new Date(now).getUTCFullYear();
    const years = year ? [Number(year)] : Array.from({ length: YEARS_BACK }, (_, back) => thisYear - back);
    return {
      words: found[0],
      spans: years.map((one) => spanOf(one, month ? monthIndex(month) : undefined, day ? Number(day) : undefined)),
    };
  }
  const words = RELATIVE.exec(question)?.[0];
  return words ? { words, spans: [relativeSpan(words.toLowerCase(), now)] } : undefined;
}

function monthIndex(month: string): number {
  if (/\d/.test(month)) return Number(month) - 1;
  return MONTHS.split('|').findIndex((name) => name.startsWith(month.slice(0, 3).toLowerCase()));
}

function spanOf(year: number, month?: number, day?: number): Span {
  if (month === undefined) return { from: Date.UTC(year, 0), to: Date.UTC(year + 1, 0) };
  if (day === undefined) return { from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
  return { from: Date.UTC(year, month, day), to: Date.UTC(year, month, day + 1) };
}

function relativeSpan(words: string, now: number): Span {
  const date = new Date(now);
  const back = words.startsWith('last') || words === 'yesterday' ? 1 : 0;
  if (words.endsWith('year')) return spanOf(date.getUTCFullYear() - back);
  if (words.endsWith('month')) return spanOf(date.getUTCFullYear(), date.getUTCMonth() - back);
  const length = words.endsWith('week') ? 7 : 1;
  const first = dayOf(now) - (length === 7 ? (date.getUTCDay() + 6) % 7 : 0) - back * length;
  return { from: first * DAY, to: (first + length) * DAY };
}
