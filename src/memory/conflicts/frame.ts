import { verbOf } from './clauses.js';
import { stemOf } from './meanings.js';
import { has } from './phrases.js';
import type { Sentence, Token } from './tokens.js';

const SINGLE_VERBS = new Set(['price', 'start', 'end', 'due']);
const ASIDES = new Set(
  'now currently anymore do does jetzt maintenant desormais ahora agora adesso nu ne n'.split(' '),
);
const VAGUE =
  /^(?:some|sometimes|often|many|most|few|may|might|can|could|if|when|also|too|another|several|or|it|he|she|they|i|you|my|your|this|that|next|last|today|tomorrow|\?)$/;

const textOf = (token: Token): string =>
  token.role === 'word' && !token.isName && token.text.endsWith('s')
    ? stemOf(token.text)
    : token.role === 'word' && !token.text.endsWith('ed') && !token.isName
      ? stemOf(token.text)
      : token.text;
const frameOf = (tokens: Sentence): Sentence => tokens.filter(({ text }) => !ASIDES.has(text) && text !== 'the');
const isName = (token: Token): boolean => token.role === 'word' && token.isName && !token.isKnown;
const isOffice = (token: Token): boolean =>
  token.role === 'word' && ((token.key === 'own' && token.text !== 'contact') || has(token, 'office'));

/** Whether the words before a value leave room for only one: "the launch is on", "Acme's IBAN is", "it costs". */
function takesOneValue(lead: Sentence, whole: Sentence): boolean {
  const verb = verbOf(whole);
  const main = whole[verb];
  if (!main || verb < 1 || verb >= lead.length) return false;
  const isSingle = (token: Token): boolean =>
    token.role === 'word' && SINGLE_VERBS.has(token.key) && !/ed$/.test(token.text);
  const subject = whole.slice(0, verb);
  const isLinking = (token: Token): boolean =>
    ['at', 'the'].includes(token.role) || /^(?:scheduled|for|now)$/.test(token.text);
  const between = lead.slice(verb + 1).filter((token) => !isLinking(token));
  // A person "is in" on many days, and "is at" many places.
  const isPerson = subject.every((token) => token.role === 'word' && token.isName && !token.isKnown);
  if (main.role === 'is') return between.every(isSingle) && !isPerson;
  return isSingle(main) && between.length === 0;
}

/** Whether two texts that conflict are one sentence with one single-valued part changed, or denied. */
export function isSameFrame(first: readonly Sentence[], second: readonly Sentence[]): boolean {
  const [fact, claim] = [first[0], second[0]];
  if (!fact || !claim || first.length > 1 || second.length > 1) return false;
  if ([...fact, ...claim].some(({ text }) => VAGUE.test(text))) return false;
  const [one, other] = [frameOf(fact), frameOf(claim)];
  const agree = (a: Token | undefined, b: Token | undefined): boolean => !!a && !!b && textOf(a) === textOf(b);
  const shorter = Math.min(one.length, other.length);
  let start = 0;
  while (start < shorter && agree(one[start], other[start])) start++;
  let end = 0;
  while (start + end < shorter && agree(one.at(-1 - end), other.at(-1 - end))) end++;
  const [was, now] = [one.slice(start, one.length - end), other.slice(start, other.length - end)];
  const changed = [...was, ...now];
  if (changed.length === 1) return changed[0]?.role === 'not' && fact[0]?.role !== 'a';
  const [old] = was;
  if (
    !old ||
    now.length === 0 ||
    fact.some(({ role }) => role === 'a' || role === 'not' || role === 'and' || role === 'was')
  )
    return false;
  const lead = fact.slice(0, fact.indexOf(old));
  const rest = one.slice(one.length - end);
  if (changed.length === 2 && changed.every(({ role }) => role === 'value')) {
    const isTail = (token: Token): boolean =>
      token.role === 'at' || (token.role === 'value' && token.value.kind !== 'date');
    const isUnit = old.role === 'value' && old.value.kind === 'amount';
    return (isUnit || rest.every(isTail)) && takesOneValue(lead, fact);
  }
  if (!changed.every(isName) || was.length > 2 || now.length > 2) return false;
  if (start === 0) {
    const [verb, article] = fact.slice(was.length);
    return /^(?:owns|leads|heads)$/.test(verb?.text ?? '')
      ? !rest.at(-1)?.text.endsWith('s')
      : verb?.role === 'is' && article?.text === 'the' && rest.some(isOffice);
  }
  return end === 0 && lead.at(-1)?.role === 'is'
    ? lead.some(isOffice)
    : end === 0 && lead[0]?.role === 'the' && lead.at(-1)?.text === 'in' && lead.at(-2)?.text === 'is';
}
