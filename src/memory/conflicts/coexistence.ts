import { mentions } from './fillers.js';
import type { Pair } from './pair.js';
import { has, isName } from './phrases.js';
import type { Statement } from './statement.js';

/** A shop is closed, and a person away, on many days. These are keys of words. */
const STATES = ['open', 'holiday', 'available', 'remote', 'allow', 'awai', 'home', 'office'];
const PAST = /ed$|^(?:spoke|met|went|came|sent|spent|paid|bought|sold|wrote|gave|took|saw|got|had|ran|won|left|flew)$/;

/** Whether it tells of something that happened, and so may have happened twice. */
export function isEvent({ tokens, verb }: Statement): boolean {
  const main = tokens[verb] ?? tokens[1];
  return (
    main?.role === 'was' || (main?.role === 'word' && PAST.test(main.text) && !/^(?:need|agreed)$/.test(main.text))
  );
}

/** A price by the month may well differ from the price by the year, and sales here from sales there. */
export const isOtherScope = ({ fact, kinds }: Pair): boolean =>
  kinds.includes('amount') && (kinds.includes('rate') || (kinds.includes('place') && !mentions(fact, 'room', 'floor')));

/** Whether the fact is of a sort that holds on several days. */
export function recurs({ fact, claim, kinds }: Pair): boolean {
  const isState =
    fact.topics.some(({ key, at }) => STATES.includes(key) && at > fact.verb) ||
    fact.tokens.some(({ text }) => text === 'on_site');
  const isAgain = isEvent(fact) && claim.tokens[claim.verb]?.text === 'will';
  const isTravelling = kinds.includes('place') && isName(fact.tokens[fact.verb - 1]);
  if (fact.tokens.some(({ text }) => text === 'until')) return false;
  return (
    kinds.includes('date') && (isState || isAgain || isTravelling || (kinds.includes('time') && mentions(fact, 'open')))
  );
}

/** Whether the claim brings in one more of something: "also", "another", "there is a". */
export const addsOne = ({ claim: { tokens, verb }, isChange }: Pair): boolean =>
  tokens.some((token) => has(token, 'adding') || token.text === 'another') ||
  (tokens[0]?.text === 'there' && tokens[2]?.role === 'a') ||
  (tokens[0]?.role === 'a' && tokens[verb]?.role !== 'word' && !isChange);
