import { type Difference, differenceOf, type FillerKind, kindOf, mentions } from './fillers.js';
import { type Overlap, overlapOf } from './overlap.js';
import { isName, saysChange } from './phrases.js';
import type { Statement, Topic } from './statement.js';
import type { Token } from './tokens.js';

/** A clause of the fact beside a clause of the claim, with what every rule needs to know of the two. */
export type Pair = Overlap &
  Difference & {
    readonly fact: Statement;
    readonly claim: Statement;
    /** The kinds of the fillers that changed. */
    readonly kinds: readonly FillerKind[];
    /** The words by which the claim says that something has changed. */
    readonly news: readonly Token[];
    /** There are such words. */
    readonly isChange: boolean;
    /** Each names someone whom the other does not. */
    readonly isOtherParty: boolean;
    /** The claim's clause shares words with the fact by itself, without its neighbours. */
    readonly isDirect: boolean;
  };

export const hasLabel = (topics: readonly Topic[]): boolean => topics.some(({ isLabel }) => isLabel);

/** `nearby` holds the claim's neighbouring clauses: "Acme has changed banks. Pay to …" names Acme only once. */
export function pairOf(fact: Statement, claim: Statement, nearby: readonly Token[]): Pair {
  const difference = differenceOf(fact, claim);
  const kinds = difference.changed.map((filler) => kindOf(filler, fact));
  // A word that the fact has too is part of the matter: "the new office". Nor are "10 new desks" or "New York" news.
  const news = [...claim.tokens, ...nearby].filter((token, at, all) => {
    const isAdjective =
      token.text === 'new' && (all[at - 1]?.role === 'value' || (at > 0 && isName(token) && isName(all[at + 1])));
    return saysChange(token) && !isAdjective && !fact.tokens.some(({ text }) => text === token.text);
  });
  const isChange = news.length > 0;
  const alone = overlapOf(fact, claim, []);
  const hasOwnMatter = alone.onlyClaim.some(({ inSubject, isLabel }) => !isChange || (inSubject && isLabel));
  const hasOwnParty = alone.onlyClaim.some(({ inSubject, isLabel }) => inSubject && isLabel);
  const looksAround = nearby.length > 0 && (!hasOwnMatter || (kinds.includes('bank') && (isChange || !hasOwnParty)));
  const overlap = looksAround ? overlapOf(fact, claim, nearby) : alone;
  const namesOther = [...claim.tokens, ...nearby].some(
    (token) => token.role === 'word' && token.isName && !token.isKnown && !mentions(fact, token.key),
  );
  const isOtherParty = (namesOther || hasLabel(overlap.onlyClaim)) && hasLabel(overlap.onlyFact);
  // Two spreads here would take a tenth of each comparison.
  return Object.assign(
    { fact, claim, kinds, news, isChange, isOtherParty, isDirect: alone.shared > 0 },
    overlap,
    difference,
  );
}
