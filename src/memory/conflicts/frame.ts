import { verbOf } from './clauses.js';
import { stemOf } from './meanings.js';
import { isOffice } from './phrases.js';
import type { Sentence, Token } from './tokens.js';

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));
/** Words that leave a frame as it is. */
const ASIDES = setOf('the now currently anymore do does jetzt maintenant desormais ahora agora adesso nu ne n');
/** With one of these, the same words may be true of one case and false of another. */
const VAGUE = setOf(`some sometimes often many most few might could if when also too another several or it he she they
  this that next last today tomorrow ?`);
/** Verbs that take one value. */
const SINGLE_VERBS = setOf('price start end due');
/** A thing may have several of these, even when a sentence gives one as "the". */
const SEVERAL = setOf('contact mentor sponsor director');
/** Unlike these, an app may be "in French" and "in German" at once. */
const IN_ONE_PLACE = setOf(
  'office headquarters hq meeting offsite retreat conference summit party workshop event venue',
);
/** A change that has happened. One that "will" or "should" happen leaves the fact true for now. */
const MOVED =
  /^(?:(?:has|have|is|are|was|were|got) )?(?:been )?(?:moved|changed|rescheduled|postponed|delayed|pushed(?: back)?|brought_forward|relocated|raised|increased|reduced|lowered|cut|(?:gone|went)_(?:up|down))$/;

const isName = (token: Token): boolean => token.role === 'word' && token.isName && !token.isKnown;
const isSoleOffice = (token: Token): boolean => isOffice(token) && !SEVERAL.has(token.text);

/** Whether one is the other with "not". "Ships" agrees with "does not ship", and "shipped" does not. */
function isNegation(one: Sentence, other: Sentence): boolean {
  const denials = [...one, ...other].filter(({ role }) => role === 'not');
  const textOf = (tokens: Sentence): string =>
    tokens
      .filter(({ role }) => role !== 'not')
      .map((token) =>
        isName(token) || token.text.endsWith('ed') ? token.text : stemOf(token.text.replace(/^has$/, 'have')),
      )
      .join(' ');
  return denials.length === 1 && one[0]?.role !== 'a' && textOf(one) === textOf(other);
}

/** Whether the words around a value leave room for only one: "the launch is on", "Acme's IBAN is", "a seat costs". */
function takesOneValue(fact: Sentence, at: number): boolean {
  const verb = verbOf(fact);
  const [main, value] = [fact[verb], fact[at]];
  if (!main || verb < 1 || verb >= at || value?.role !== 'value') return false;
  const rest = fact.slice(at + 1);
  if (value.value.kind !== 'amount' && rest.some(({ role }) => role !== 'at' && role !== 'value')) return false;
  // Something on Monday at 9 may be on Tuesday at 9 too.
  if (rest.length > 0 && value.value.readings[0]?.weekday) return false;
  const isSingle = (token: Token): boolean =>
    token.role === 'word' && SINGLE_VERBS.has(token.key) && !/(?:ed|joins?)$/.test(token.text);
  const between = fact
    .slice(verb + 1, at)
    .filter(({ role, text }) => !['at', 'the', 'value'].includes(role) && !/^(?:scheduled|for|now)$/.test(text));
  if (main.role !== 'is') return isSingle(main) && between.length === 0;
  // A person "is in" on many days, and so are things in the plural.
  const isPerson = fact.slice(0, verb).every(isName) && fact[at - 1]?.role === 'at';
  const isRecurring = value.value.kind === 'date' && main.text === 'are';
  return between.every(isSingle) && !isPerson && !isRecurring;
}

/** Whether the name from `start` to before `end` is that of the one holder of a role, or of the one place of a thing. */
function takesOneName(fact: Sentence, start: number, end: number): boolean {
  const [lead, rest] = [fact.slice(0, start), fact.slice(end)];
  if (start === 0) {
    const [verb, article] = rest;
    if (verb?.role === 'is') return article?.text === 'the' && rest.some(isSoleOffice);
    // Several people may each lead workshops.
    return /^(?:owns|leads|heads)$/.test(verb?.text ?? '') && !/[^s]s$/.test(rest.at(-1)?.text ?? '');
  }
  const words = lead.filter(({ text }) => text !== 'now');
  if (rest.length > 0) return false;
  if (words.at(-1)?.role === 'is') return lead.some(isSoleOffice);
  return (
    words[0]?.role === 'the' &&
    IN_ONE_PLACE.has(words.at(-3)?.text ?? '') &&
    words.at(-2)?.text === 'is' &&
    words.at(-1)?.text === 'in'
  );
}

/** "The launch has moved to 19 May" as "the launch is on 19 May", in the fact's words. Other claims stay. */
function inFrameOf(fact: Sentence, claim: Sentence): Sentence {
  const verb = verbOf(fact);
  const answer = fact.findIndex((token, at) => at > verb && (token.role === 'value' || isName(token)));
  const to = claim.findIndex(({ role }) => role === 'to');
  if (verb < 1 || answer < 0 || to < 0) return claim;
  const wordsOf = (tokens: Sentence): string => tokens.flatMap(({ text }) => (ASIDES.has(text) ? [] : text)).join(' ');
  const [subject, lead] = [wordsOf(fact.slice(0, verb)), wordsOf(claim.slice(0, to))];
  const isMove = lead.startsWith(`${subject} `) && MOVED.test(lead.slice(subject.length + 1));
  return isMove ? [...fact.slice(0, answer), ...claim.slice(to + 1)] : claim;
}

/** Whether two texts that conflict are one sentence with one single-valued part changed, or denied. */
export function isSameFrame(first: readonly Sentence[], second: readonly Sentence[]): boolean {
  const [fact, written] = [first[0], second[0]];
  if (!fact || !written || first.length > 1 || second.length > 1) return false;
  if ([...fact, ...written].some(({ text }) => VAGUE.has(text))) return false;
  const claim = inFrameOf(fact, written);
  const [one = [], other = []] = [fact, claim].map((tokens) => tokens.filter(({ text }) => !ASIDES.has(text)));
  if (isNegation(one, other)) return true;
  if (fact.some(({ role }) => ['a', 'not', 'and', 'but', 'was'].includes(role))) return false;

  const shorter = Math.min(one.length, other.length);
  let start = 0;
  while (start < shorter && one[start]?.text === other[start]?.text) start++;
  let end = 0;
  while (start + end < shorter && one.at(-1 - end)?.text === other.at(-1 - end)?.text) end++;
  const [was, now] = [one.slice(start, one.length - end), other.slice(start, other.length - end)];
  const [old, next] = [was[0], now[0]];
  if (!old || !next) return false;
  const at = fact.indexOf(old);
  if (old.role === 'value') return next.role === 'value' && was.length + now.length === 2 && takesOneValue(fact, at);
  return [was, now].every((name) => name.length <= 2 && name.every(isName)) && takesOneName(fact, at, at + was.length);
}
