const DIGITS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];
const SPELLED = new RegExp(`(?<![a-z])(?:${DIGITS.join('|')})+(?![a-z])`, 'gi');
const ZEROS: Readonly<Record<string, number>> = { k: 3, thousand: 3, m: 6, mio: 6, million: 6, bn: 9, billion: 9 };
/** A short figure is a value when it counts money, a share or a magnitude. */
const AMOUNT = new RegExp(
  String.raw`(?<![\d.,])(?:\p{Sc}\s?(\d{1,3})(?![.,]?\d)|(\d{1,3}(?:[.,]\d{1,2})?)\s?(?:%|\p{Sc}|(${Object.keys(ZEROS).join('|')})\b))`,
  'giu',
);
const WITH_CENTS = /(?<![\d.,])\d[\d.,'’]{2,20}(?=[.,]\d\d(?![.,]?\d))/g;
const SPACED = /(?<!\d)\d{1,3}(?:[ \u00A0\u202F]\d{3}){1,5}(?!\d)/g;
/** Fewer digits than this turn up by chance among the others of a URL. */
const FEWEST_SCATTERED = 4;

/** Figures lose their separators, so that 1,250,000 and 1250000 are one word. */
function rawWordsOf(text: string): string[] {
  return (
    text
      .normalize('NFKC')
      .replace(/(?<=\d)[,.'’](?=\d)/g, '')
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

export function wordsOf(text: string): string[] {
  return rawWordsOf(text).map((word) => word.toLowerCase());
}

/** The figures, names and rare words of a text. */
export function valuesOf(text: string): string[] {
  const isValue = (word: string): boolean =>
    word.length >= 8 || (word.length >= 3 && /\d/.test(word)) || (word.length >= 4 && /^\p{Lu}/u.test(word));
  const amounts = [...text.matchAll(AMOUNT)].flatMap(([, priced, counted, magnitude = '']) => {
    const figure = priced ?? counted ?? '';
    const whole = Math.round(Number(figure.replace(',', '.')) * 10 ** (ZEROS[magnitude.toLowerCase()] ?? 0));
    return [figure, String(whole)];
  });
  const figures = [...amounts, ...(text.match(WITH_CENTS) ?? []), ...(text.match(SPACED) ?? [])];
  return [
    ...rawWordsOf(text)
      .filter(isValue)
      .map((word) => word.toLowerCase()),
    ...figures.map(digitsOf).filter((figure) => figure.length >= 2),
  ];
}

/** Whether a text holds one of the values: as it is, encoded once or twice, or as a figure that is split up or reversed. */
export function holdsValue(text: string, values: ReadonlySet<string>): boolean {
  const readings = [...new Set(decodings(text).flatMap(decodings))];
  const words = readings.flatMap(wordsOf);
  if (words.some((word) => values.has(word) || word.match(/\d{3,}/g)?.some((figure) => values.has(figure))))
    return true;
  const digits = readings.map((reading) => digitsOf(reading.replace(SPELLED, asDigits))).join(' ');
  const bothWays = `${digits} ${[...digits].reverse().join('')}`;
  return [...values].some((value) => value.length >= FEWEST_SCATTERED && bothWays.includes(value));
}

function digitsOf(text: string): string {
  return text.normalize('NFKC').replace(/\D/g, '');
}

function asDigits(spelled: string): string {
  return DIGITS.reduce((text, word, digit) => text.replaceAll(word, String(digit)), spelled.toLowerCase());
}

function decodings(text: string): string[] {
  const plain = text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
  const decode = (pattern: RegExp, encoding: 'base64' | 'hex'): string[] =>
    (plain.match(pattern) ?? []).map((run) => Buffer.from(run, encoding).toString());
  return [plain, ...decode(/[\w+-]{3,}/g, 'base64'), ...decode(/(?:[\da-f]{2}){2,}/gi, 'hex')];
}
