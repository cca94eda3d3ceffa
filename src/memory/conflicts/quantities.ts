import type { Fields, Reader } from './reader.js';

const DAY = 86_400;
/** Each row is a dimension, its size in the smallest unit, and its spellings as a pattern. */
const UNITS: readonly (readonly [string, number, string])[] = [
  ['eur', 1, '€|eur|euros?'],
  ['usd', 1, String.raw`(?:us)?\$|usd|dollars?|dolares|dollari|bucks`],
  ['gbp', 1, '£|gbp|pounds?|quid'],
  ['chf', 1, 'chf|francs?|franken'],
  ['jpy', 1, '¥|jpy|yen'],
  ['brl', 1, String.raw`r\$|brl|reais`],
  ['percent', 1, '%|per ?cent|prozent|pour ?cent|por ?ciento|por cento|per cento|procent'],
  ['span', 0.001, 'ms|milliseconds?'],
  ['span', 1, 'sec|secs|seconds?|sekunden|secondes|segundos|secondi'],
  ['span', 60, 'mins?|minut(?:es?|en|os?|i)'],
  ['span', 3_600, 'h|hrs?|hours?|stunden?|heures?|horas?|ore|uur'],
  ['span', DAY, '(?:business |working |calendar )?days?|(?:werk)?tagen?|jours?|dias?|giorn[oi]|(?:werk)?dagen'],
  ['span', 7 * DAY, 'weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken'],
  ['span', 30 * DAY, 'months?|monat(?:en?)?|mois|mes(?:es|e|i)?|maand(?:en)?'],
  ['span', 360 * DAY, 'years?|yrs?|jahr(?:en?)?|ans?|anos?|ann[oi]|jaar'],
  ['degrees', 1, '° ?c?|degrees?(?: celsius)?'],
  ['grams', 1, 'grams?'],
  ['grams', 1e3, 'kg|kilos?|kilograms?'],
  ['grams', 1e6, 'tonnes?|tons?'],
  ['bytes', 1, 'kb'],
  ['bytes', 1e3, 'mb|megabytes?'],
  ['bytes', 1e6, 'gb|gigabytes?'],
  ['bytes', 1e9, 'tb|terabytes?'],
];
const SCALES: readonly (readonly [number, string])[] = [
  [12, 'dozen'],
  [100, 'hundred'],
  [1e3, 'k|thousand|grand|tausend|tsd|mille|mil|mila|duizend'],
  [1e6, 'm|mn|mio|millions?|millionen|millones|milhoes|milioni|miljoen'],
  [1e9, 'bn|billion|mrd|milliarden|milliards?'],
];
const RATES: readonly (readonly [string, string])[] = [
  ['hour', 'hourly|~(?:hour|hr|stunde|heure|hora|ora|uur)'],
  ['day', 'daily|nightly|taglich|dagelijks|diari[oa]s?|diariamente|~(?:day|night|tag|jour|dia|giorno|dag)'],
  ['fortnight', 'fortnightly|bi-?weekly|every (?:other|2th) week|every 2 weeks'],
  ['week', 'weekly|wochentlich|hebdomadaire|semanal|settimanale|wekelijks|~(?:week|woche|semaine|semana|settimana)'],
  ['month', 'monthly|monatlich|mensuel(?:le)?|mensual|mensal|mensile|maandelijks|~(?:month|mo|monat|mois|mese?|maand)'],
  ['quarter', 'quarterly|vierteljahrlich|trimestr(?:iel|al|ale)|~(?:quarter|quartal|trimestre|kwartaal)'],
  ['half', 'twice (?:a|per) year|semi-?annually|every 6 months'],
  [
    'year',
    'yearly|annually|(?<=(?:is|are|now) )annual|jahrlich|annuel(?:le)?|anual|annuale|jaarlijks|~(?:year|annum|jahr|an|ann?o|jaar)',
  ],
];
const EVERY =
  '(?:/ ?|(?:(?:once )?(?:(?<!\\b(?:is|for|in|within|takes|lasts|by|half|after|of|to) )an?|per)|every|each|pro|im|jeden?|par|chaque|al|por|cada|ogni|elke) )';
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const TEENS = 'thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);
const UNIT_TESTS = UNITS.map(([unit, size, pattern]) => ({ unit, size, test: whole(pattern) }));
const SCALE_TESTS = SCALES.map(([size, pattern]) => ({ size, test: whole(pattern) }));
const sizeOf = (unit: string): number | undefined => UNIT_TESTS.find(({ test }) => test.test(unit))?.size;
const NUMBER = String.raw`-?\d{1,3}(?:[,. ']\d{3}(?!\d)){1,5}(?:[.,]\d{1,4})?|-?\d{1,15}(?:[.,]\d{1,6})?|(?:${TENS.join('|')})(?:[- ](?:one|\d\b))?|${TEENS.join('|')}|(?<!\b(?:the|old|new|that|this|no) )one(?! of\b)|zero`;
const QUANTITY = new RegExp(
  String.raw`(?:([€£¥]|(?:us|r)?\$|eur|usd|gbp|chf) ?)?(${NUMBER})(?: ?(${SCALES.map(([, words]) => words).join('|')})\b)?` +
    String.raw`(?:[ -]?(?:de )?(${UNITS.map(([, , words]) => words).join('|')}))?(?![a-z\d]|[.-]\d)`,
  'y',
);
const SPANS = UNITS.flatMap(([unit, size, words]) => (unit === 'span' && size >= 3_600 ? words : []));
const ONE_SPAN = new RegExp(String.raw`(half )?(?:an?|un[ae]?|uma?|eine?[nm]?|een) (${SPANS.join('|')})\b`, 'y');

function numberOf(written: string): number {
  if (/^[a-z]/.test(written)) {
    const [first = '', ones = '0'] = written.split(/[- ]/);
    if (TENS.includes(first)) return (TENS.indexOf(first) + 2) * 10 + (ones === 'one' ? 1 : Number(ones));
    return TEENS.includes(first) ? TEENS.indexOf(first) + 13 : Number(first === 'one');
  }
  // A mark before exactly three digits groups thousands, in whichever convention.
  return Number((/^-?0/.test(written) ? written : written.replace(/[,. '](?=\d{3}(?!\d))/g, '')).replace(',', '.'));
}

const BOUNDS: readonly (readonly [string, RegExp])[] = [
  ['over', /\b(?:more than|over|above) $/],
  ['under', /\b(?:(?:less|fewer) than|under|below) $/],
  ['about', /\b(?:about|around|roughly|approximately|nearly|almost|etwa|rund|environ|circa|ongeveer) $/],
];

function quantity({ 1: before, 2: digits = '', 3: scale = '', 4: after, input, index }: RegExpExecArray): Fields[] {
  const bound = BOUNDS.find(([, words]) => words.test(input.slice(Math.max(0, index - 16), index)))?.[0];
  const unit = UNIT_TESTS.find(({ test }) => test.test(before ?? after ?? ''));
  const size = (SCALE_TESTS.find(({ test }) => test.test(scale))?.size ?? 1) * (unit?.size ?? 1);
  return [{ number: Number((numberOf(digits) * size).toPrecision(15)), unit: unit?.unit, bound }];
}

export const QUANTITIES: readonly Reader[] = [
  [
    'amount',
    /(?:a )?(half|3th|quarter)(?= off?\b|(?<=half) the\b)/y,
    ([, part]) => [{ number: part === 'half' ? 50 : part === 'quarter' ? 25 : 33, unit: 'percent' }],
  ],
  [
    'rate',
    new RegExp(`(?:${RATES.map(([, words]) => `(${words.replace('~', EVERY)})`).join('|')})\\b`, 'y'),
    (match) => [{ every: RATES[match.findIndex((group, index) => index > 0 && group) - 1]?.[0] }],
  ],
  ['amount', /an hour and a half\b/y, () => [{ number: 5_400, unit: 'span' }]],
  ['amount', /a fortnight\b/y, () => [{ number: 14 * DAY, unit: 'span' }]],
  ['amount', ONE_SPAN, ([, half, unit = '']) => [{ number: Number(sizeOf(unit)) / (half ? 2 : 1), unit: 'span' }]],
  ['amount', /net[ -]?(\d{1,3})\b(?![,.]\d)/y, ([, days]) => [{ number: Number(days) * DAY, unit: 'span' }]],
  ['amount', /a dozen\b/y, () => [{ number: 12 }]],
  ['amount', /a single\b/y, () => [{ number: 1 }]],
  ['amount', /(?<=\b(?:is|are) )free(?: of charge)?\b(?! on| at| from)/y, () => [{ number: 0 }]],
  ['amount', QUANTITY, quantity],
];
