import type { Question } from './question.js';
import type { Ranked } from './rank.js';

const STATED_SHARE = 0.25;
/** Quotes are many, so one of them shares a word or two with almost any message. */
const QUOTED_SHARE = 0.4;
const CLOSE_IN_MEANING = 0.45;

/** Whether a memory is close enough to a message to be loaded unasked. One that is not would mark the run for nothing. */
export function isRelevant(
  { isSmallTalk }: Question,
  { said, share, shareNearby, matched, length, signals }: Ranked,
  isFact: boolean,
): boolean {
  if (isSmallTalk && !isFact) return false;
  if (signals.meaning >= CLOSE_IN_MEANING) return true;
  if (said.source !== 0) return shareNearby >= QUOTED_SHARE && (matched > 0 || signals.answer > 0 || signals.dated > 0);
  // In a long request two shared words are chance, unless they are much of the memory.
  return (matched > 0 && share >= STATED_SHARE) || (matched >= 2 && matched / length >= STATED_SHARE);
}
