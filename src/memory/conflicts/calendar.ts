import type { Fields, Reader } from './reader.js';

const MONTHS = [
  'january jan januar janvier enero janeiro gennaio januari',
  'february feb februar fevrier febrero fevereiro febbraio februari',
  'march mar marz mars marzo marco maart',
  'april apr avril abril aprile',
  'may mai mayo maio maggio mei',
  'june jun juni juin junio junho giugno',
  'july jul juli juillet julio julho luglio',
  'august aug aout agosto augustus',
  'september sept sep septembre septiembre setembro settembre',
  'october oct oktober octobre octubre outubro ottobre',
  'november nov novembre noviembre novembro',
  'december dec dezember decembre diciembre dezembro dicembre',
];
const WEEKDAYS = [
  'monday montag lundi lunes segunda-feira segundas-feiras segundas lunedi maandag',
  'tuesday tues tue dienstag mardi martes terca-feira tercas-feiras terca martedi dinsdag',
  'wednesday wed mittwoch mercredi miercoles quarta-feira quartas-feiras quartas mercoledi woensdag',
  'thursday thurs thu donnerstag jeudi jueves quinta-feira quintas-feiras quintas giovedi donderdag',
  'friday fri freitag vendredi viernes sexta-feira sextas-feiras sexta venerdi vrijdag',
  'saturday samstag samedi sabado sabato zaterdag',
  'sunday sonntag dimanche domingo domenica zondag',
];

const numbered = (rows: readonly string[]): Map<string, number> =>
  new Map(rows.flatMap((row, index) => row.split(' ').map((name): [string, number] => [name, index + 1])));
const MONTH_NUMBERS = numbered(MONTHS);
const WEEKDAY_NUMBERS = numbered(WEEKDAYS);
const MONTH = `(${[...MONTH_NUMBERS.keys()].join('|')})\\b`;
/** Without a day or a year beside them, these are more often a person's name. */
const NAME_LIKE = /^(?:jan|mar|marco|mei|jun|julio)$/;
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th|er|o|\.(?= ))?`;
const YEAR = String.raw`(?:\.?,? (?:de |of )?((?:19|20)\d\d)\b)?`;
const ZONE = '(?: (utc|gmt|bst|ces?t|[ecmp][sd]?t|ist|jst)\\b)?';

const numberOf = (digits: string | undefined): number | undefined => (digits ? Number(digits) : undefined);

function date(day: string | undefined, month: string, year: string | undefined): Fields {
  return {
    day: numberOf(day),
    month: MONTH_NUMBERS.get(month) ?? Number(month),
    year: numberOf(year?.length === 2 ? `20${year}` : year),
  };
}

function time(hours: string, minutes = '0', half?: string, zone?: string): Fields[] | undefined {
  const hour = Number(hours);
  if (hour > 24) return undefined;
  const isPlain = hour > 12 || hours.startsWith('0');
  const told = half ?? (isPlain ? (hour >= 12 && hour < 24 ? 'p' : 'a') : undefined);
  return [{ minute: (hour % 12) * 60 + Number(minutes), half: told, zone }];
}

export const CALENDAR: readonly Reader[] = [
  ['date', /(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)/y, ([, year, month = '', day]) => [date(day, month, year)]],
  [
    'date',
    /(\d\d?)([/.-])(\d\d?)\2(\d{4}|(?<=\/)\d\d)\b|(\d\d?)\/(\d\d)\b/y,
    (match) => {
      const [first = '', second = ''] = match[1] ? [match[1], match[3]] : [match[5], match[6]];
      // 05/12 is read both ways, and agrees with whatever either reading agrees with.
      const readings = [date(first, second, match[4]), date(second, first, match[4])];
      const possible = readings.filter(({ day, month }) => Number(month) <= 12 && Number(day) <= 31);
      return possible.length > 0 ? possible.slice(0, match[2] === '.' ? 1 : 2) : undefined;
    },
  ],
  [
    'date',
    new RegExp(`${DAY}(?: ?(?:[-–]|to|and) ?${DAY})? (?:of |de )?${MONTH}${YEAR}`, 'y'),
    ([, day, last, month = '', year]) => [{ ...date(day, month, year), last: numberOf(last) }],
  ],
  [
    'date',
    new RegExp(`${MONTH}\\.? (?:the )?${DAY}(?: ?[-–] ?${DAY})?\\b(?![:%])${YEAR}`, 'y'),
    ([, month = '', day, last, year]) => [{ ...date(day, month, year), last: numberOf(last) }],
  ],
  [
    'date',
    new RegExp(`(?:${MONTH})(?<!may(?= (?:be|not|have|[a-z]{2,12} (?:the|a|an|up)) ))${YEAR}`, 'y'),
    ([, month = '', year], written) =>
      !year && (NAME_LIKE.test(month) || written === 'may') ? undefined : [date(undefined, month, year)],
  ],
  [
    'date',
    new RegExp(`(${[...WEEKDAY_NUMBERS.keys()].join('|')})(?:s|en)?\\b`, 'y'),
    ([, name = '']) => [{ weekday: WEEKDAY_NUMBERS.get(name) }],
  ],
  [
    'date',
    /(?:q([1-4])|([1-4])(?:st|nd|rd|th) quarter)\b(?: (20\d\d)\b)?/y,
    ([, short, long, year]) => [{ quarter: numberOf(short ?? long), year: numberOf(year) }],
  ],
  [
    'date',
    /(\d\d?)(?:st|nd|rd|th)\b(?! (?!of|at|and|each|every|not|to|instead|now|from|this)[a-z])/y,
    ([, day]) => [{ day: numberOf(day) }],
  ],
  [
    'time',
    /(\d\d?)(?::(\d\d))? ?(?:[ap]m)? ?(?:[-–]|to) ?(\d\d?)(?::(\d\d))? ?[ap]m\b/y,
    ([, hours = '', minutes, last, lastMinutes]) =>
      time(hours, minutes)?.map((start) => ({ ...start, until: (Number(last) % 12) * 60 + Number(lastMinutes ?? 0) })),
  ],
  [
    'time',
    new RegExp(String.raw`(\d\d?)(?:[:.](\d\d))? ?([ap])(?:m\b|\.m\b\.?)${ZONE}`, 'y'),
    ([, hours = '', minutes, half, zone]) => time(hours, minutes, half, zone),
  ],
  [
    'time',
    new RegExp(
      String.raw`(\d\d?)(?:[:h](\d\d)|(?:\.(\d\d))?(?= ?(?:uhr|o'clock)))(?: ?(?:uhr|uur|o'clock|h))?\b${ZONE}`,
      'y',
    ),
    ([, hours = '', minutes, dotted, zone]) => time(hours, minutes ?? dotted, undefined, zone),
  ],
  [
    'time',
    /(?<=\b(?:at|a|as|las|alle|om|um) )(\d\d?)(?:\.([0-5]\d))?(?: ?(?:h|heures|horas|uur)\b|\b(?![%,.]\d|[%°-]| (?!on|in|every|each|and|not|now|sharp|instead|these|from|today|tomorrow|this|next|going|so|because|for)[a-z]))/y,
    ([, hours = '', minutes]) => time(hours, minutes),
  ],
  [
    'time',
    /(half|quarter) past (\d\d?|one)\b/y,
    ([, part, hours = '']) => time(hours.replace('one', '1'), part === 'half' ? '30' : '15'),
  ],
  ['time', /(?:12 )?(?:noon|midday|midi|mediodia|mezzogiorno)\b/y, () => time('12', '0', 'p')],
  ['time', /(?:midnight|mitternacht|minuit|medianoche|mezzanotte)\b/y, () => time('12', '0', 'a')],
];
