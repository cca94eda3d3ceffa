/** franc is a guesser: with fewer languages to choose from it errs less, and on less text than this it mostly does. */
const LANGUAGES =
  'eng deu fra spa por ita nld swe dan pol ces fin tur ron hun rus ukr ell heb arb pes hin jpn kor cmn tha vie ind'.split(
    ' ',
  );
const LEAST_LETTERS = 60;
const RIVAL_AT_MOST = 0.95;

/** In English, or undefined where it is in doubt. */
async function languageOf(text: string): Promise<string | undefined> {
  const prose = text.slice(0, 2_000).replace(/\S*[@/]\S*|\[.*?\]/g, '');
  if ((prose.match(/\p{L}/gu)?.length ?? 0) < LEAST_LETTERS) return undefined;
  const [best, rival] = (await import('franc')).francAll(prose, { only: LANGUAGES });
  if (!best || best[0] === 'und' || (rival?.[1] ?? 0) > RIVAL_AT_MOST) return undefined;
  return new Intl.DisplayNames('en', { type: 'language' }).of(best[0]);
}

export async function languageAdvice(text: string): Promise<string> {
  const language = await languageOf(text);
  const guess = language ? `, which seems to be ${language}` : '';
  return `A reply must be in the language of that mail${guess}, even when you are asked in another.`;
}

/** A warning, and never a refusal, since either guess may be wrong. */
export async function languageWarning(original: string, reply: string): Promise<string[]> {
  const [theirs, ours] = [await languageOf(original), await languageOf(reply)];
  return theirs && ours && theirs !== ours ? [`The mail seems to be in ${theirs}, and this reply in ${ours}.`] : [];
}
