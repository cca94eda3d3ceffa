import { DAY } from '../../store/clock.js';
import { dateTerm, speakerTerm } from '../indexed.js';
import { termsOf, termsOfWord, wordsOf } from '../terms.js';
import { FRAMING, SMALL_TALK, STOP_WORDS } from '../words/stop-words.js';
import { type Period, periodIn } from './period.js';

/** One thing asked for. `speaker` is the term that it would be if the word is somebody's name. */
export type Wanted = {
  readonly term: string;
  readonly speaker?: string;
  readonly isDate: boolean;
  readonly isFraming: boolean;
};

export type Question = {
  readonly text: string;
  readonly wanted: readonly Wanted[];
  readonly period?: Period;
  /** The terms of what was said in that period, or soon enough after it to tell of it. */
  readonly dates: readonly string[];
  readonly asksWhen: boolean;
  readonly isSmallTalk: boolean;
};

const FRAMING_TERMS = new Set([...FRAMING].flatMap(termsOfWord));
const MAX_LENGTH = 2_000;
/** The ranker keeps a bit for each. */
const MAX_WANTED = 30;
export const AFTERMATH = 7 * DAY;

const ASKS_WHEN =
  /^\W*(?:when|wann|quand|cu[aá]ndo|quando|wanneer)\b|\b(?:how long|(?:what|which) (?:time|day|date|week|month|year))\b|いつ|什么时候/i;

const ASKS_FOR_A_FACT = /^\W*(?:when|where|who|which)\b/i;

/** Any text is a question. One with no words wants nothing. */
export function questionOf(whole: string, now: number): Question {
  const text = whole.slice(0, MAX_LENGTH);
  const period = periodIn(text, now);
  const dateTerms = new Set(termsOf(period?.words ?? ''));
  const words = wordsOf(text).filter((word) => !STOP_WORDS.has(word));
  const speakers = new Map(words.map((word) => [termsOfWord(word)[0], speakerTerm(word)]));
  return {
    text,
    wanted: termsOf(text)
      .slice(0, MAX_WANTED)
      .map((term) => ({
        term,
        isFraming: FRAMING_TERMS.has(term),
        isDate: dateTerms.has(term),
        speaker: dateTerms.has(term) ? undefined : speakers.get(term),
      })),
    period,
    dates: period ? datesOf(period) : [],
    asksWhen: ASKS_WHEN.test(text),
    isSmallTalk: !ASKS_FOR_A_FACT.test(text) && words.every((word) => SMALL_TALK.has(word)),
  };
}

/** The question as it would be put to the speakers that it names, whose own messages do not hold their names. */
export function putToSpeakers({ text, wanted }: Question, names: number): string {
  const speakers = new Set(wanted.flatMap(({ speaker }, index) => (names & (1 << index) ? [speaker] : [])));
  return text.replace(/(\p{Lu}[\p{L}\p{M}]*)(?:['’]s)?/gu, (whole, word: string) =>
    speakers.has(speakerTerm(wordsOf(word)[0] ?? '')) ? 'you' : whole,
  );
}

function datesOf({ spans }: Period): string[] {
  const terms = new Set<string>();
  for (const { from, to } of spans) {
    const isLong = to - from >= 28 * DAY;
    for (let time = from; time < (isLong ? to : to + AFTERMATH); time += isLong ? 28 * DAY : DAY)
      terms.add(dateTerm(time, isLong ? 'month' : 'day'));
  }
  return [...terms];
}
