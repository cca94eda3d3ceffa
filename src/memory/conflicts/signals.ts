import { addsOne, isEvent, isOtherScope, recurs } from './coexistence.js';
import { areOpposed, denies, isOver } from './denial.js';
import type { Ground } from './dispute.js';
import { areRivals, extendsSubject, isHistory, sharesOnlyCommonWords, substitutes } from './matter.js';
import { hasLabel, type Pair } from './pair.js';
import { has } from './phrases.js';
import type { Filler, Statement, Topic } from './statement.js';
import type { Signal } from './weights.js';

/** Each is true or false, or a share from 0 to 1. */
type Signals = Partial<Record<Signal, number | boolean>>;

const ONLY = /^(?:only|all|sole|solely|exclusively|whole)$/;
const SPEAKER = /^(?:i|my|me|someone|somebody|ich|je)$/;
const BRANCH_CODE = /^(?:sort_code|routing_number)$/;

const says = ({ tokens }: Statement, words: RegExp): boolean => tokens.some(({ text }) => words.test(text));
const hasUnit = (filler: Filler): boolean => filler.kind === 'value' && filler.value.readings[0]?.unit !== undefined;
const isAmount = (filler: Filler): boolean => filler.kind === 'value' && filler.value.kind === 'amount';

/** Whether the claim says whose details they are as the fact does: by its first name, or else by all its words. */
function namesParty({ fact, onlyFact, onlyClaim }: Pair): boolean {
  const party = fact.topics.find(({ isLabel }) => isLabel);
  return party ? !onlyFact.includes(party) : onlyFact.length === 0 && !hasLabel(onlyClaim);
}

/** Whether the claim is built the other way round, with the fact's subject in its predicate. */
function isRecast({ fact, claim, onlyFact, onlyClaim }: Pair): boolean {
  const sharesSubject = ({ topics }: Statement, only: readonly Topic[]): boolean =>
    topics.some((topic) => topic.inSubject && !only.includes(topic));
  const isReworded = onlyFact.length > 0 && !hasLabel(onlyFact);
  return claim.verb > 0 && isReworded && sharesSubject(fact, onlyFact) && !sharesSubject(claim, onlyClaim);
}

/** Whether the two speak of one matter. */
function matterSignals(pair: Pair, ground: Ground): Signals {
  const { fact, claim, shared, onlyFact, onlyClaim, isChange } = pair;
  const isExtended = isChange
    ? onlyFact.length === 0 && extendsSubject(claim, onlyClaim, fact)
    : extendsSubject(fact, onlyFact, claim) || extendsSubject(claim, onlyClaim, fact);
  return {
    sharedWords: Math.min(shared, 4) / 4,
    sharedThree: shared > 2,
    factCovered: shared / (shared + onlyFact.length),
    claimCovered: 1 - onlyClaim.length / Math.max(1, claim.topics.length),
    sameWords: onlyFact.length + onlyClaim.length === 0,
    onlyCommonWords: sharesOnlyCommonWords(pair),
    substituted: substitutes(pair) && !(ground === 'bank' && namesParty(pair)),
    rivals: areRivals(pair),
    otherParty: pair.isOtherParty && ground !== 'loose',
    extendedSubject: ground !== 'bank' && isExtended,
    recast: ground === 'value' && isRecast(pair),
    aboutSpeaker: ground !== 'bank' && says(claim, SPEAKER) && !says(fact, SPEAKER),
    otherTime: ground !== 'bank' && ground !== 'denial' && isHistory(fact) !== isHistory(claim),
  };
}

/** Whether the claim presents itself as news. */
function changeSignals({ news, isChange }: Pair): Signals {
  return {
    change: isChange,
    plainChange: news.some((token) => token.role !== 'word' || !/^n[oe]w$/.test(token.key)),
    replacement: news.some((token) => has(token, 'replacing')),
  };
}

/** Whether there is room for both of two answers. */
function roomSignals(pair: Pair, ground: Ground): Signals {
  const { fact, claim, changed, added, isChange } = pair;
  const isLike = (one: Filler): boolean => added.some((other) => isAmount(other) && hasUnit(other) === hasUnit(one));
  return {
    onlyOne: (ground === 'phrase' || ground === 'loose') && (says(fact, ONLY) || says(claim, ONLY)),
    sameUnit: changed.some(hasUnit),
    oneMore: addsOne(pair),
    event: !isChange && (isEvent(fact) || isEvent(claim)),
    twoEvents: !isChange && isEvent(fact) && isEvent(claim),
    recurring: !isChange && recurs(pair),
    possible: !isChange && [fact, claim].every((statement) => says(statement, /^(?:can|may)$/)),
    otherScope: isOtherScope(pair),
    otherUnit: changed.some((filler) => isAmount(filler) && !isLike(filler)),
    moreValues: !isChange && changed.length > 0 && added.length > changed.length,
    deniedToo: ground !== 'withdrawn' && (fact.isDenied || (claim.isDenied && !isChange)),
    otherEnd: ground !== 'withdrawn' && areOpposed(pair) && !fact.isDenied && !claim.isDenied,
  };
}

function groundSignals(pair: Pair, ground: Ground): Signals {
  const { fact, claim, added, isChange } = pair;
  if (ground === 'denial') return { deniesJustThat: denies(pair), over: isOver(claim), deniesDetail: added.length > 0 };
  if (ground !== 'bank') return roomSignals(pair, ground);
  return {
    sameParty: namesParty(pair),
    otherBankField:
      !isChange &&
      says(fact, BRANCH_CODE) !== says(claim, BRANCH_CODE) &&
      fact.fillers.length + claim.fillers.length === 2,
  };
}

/** What speaks for and against a dispute. `weights.ts` gives an example of each. */
export const signalsOf = (pair: Pair, ground: Ground): Signals => ({
  ...matterSignals(pair, ground),
  ...changeSignals(pair),
  ...groundSignals(pair, ground),
});
