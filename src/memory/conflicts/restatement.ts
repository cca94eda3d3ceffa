import { verbOf } from './clauses.js';
import { stemOf } from './meanings.js';
import type { Sentence, Token } from './tokens.js';

/** Possessives such as "our" say something, so they are not among these. */
const ARTICLES = new Set('the der die das den dem le la les l el los las o os il lo gli de het'.split(' '));
const PRESENT = /^(?:is|are|ist|sind|est|sont|es|son|eh|sao|sono|zijn|:)$/;

const isWhen = (token: Token | undefined): boolean =>
  token?.role === 'value' && (token.value.kind === 'date' || token.value.kind === 'time');
const textOf = (tokens: Sentence): string => tokens.map(({ text }) => text).join(' ');

/** "Owner of billing" and "billing's owner" as "billing owner". */
function phraseOf(tokens: Sentence): string {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.role === 'of' && tokens[0]?.role === 'word') parts.push([]);
    else if (token.role !== 'owning') parts.at(-1)?.push(token);
  }
  return textOf(parts.reverse().flat());
}

const doing = (subject: Sentence, verb: Token, object: Sentence): string =>
  `${phraseOf(subject)} > ${stemOf(verb.text === 'led' ? 'lead' : verb.text)} > ${phraseOf(object)}`;

/** `canSwap` is for "X is Y" that names one thing twice. "Contractors are staff" is not "staff are contractors". */
function bodyOf(tokens: Sentence, canSwap: boolean): string {
  const copula = tokens.findIndex(({ text }) => PRESENT.test(text));
  if (copula < 0) {
    const at = verbOf(tokens);
    const verb = tokens[at];
    const isPresent = verb?.role === 'word' && !/(?:ed|ing)$/.test(verb.text);
    return isPresent ? doing(tokens.slice(0, at), verb, tokens.slice(at + 1)) : textOf(tokens);
  }
  const [left, right] = [tokens.slice(0, copula), tokens.slice(copula + 1)];
  const [participle, by, ...agent] = right;
  if (participle && by?.role === 'by' && agent[0]?.role === 'word') return doing(agent, participle, left);
  const sides = [phraseOf(left), phraseOf(right)];
  return (canSwap ? sides.sort() : sides).join(' = ');
}

/**
 * One form for the ways of ordering a sentence that keep its sense. A bag of words would not do: "Dana reports to Sam"
 * is not "Sam reports to Dana".
 */
function formOf(sentence: Sentence): string {
  const tokens = sentence.filter(({ role, text }) => !(role === 'the' && ARTICLES.has(text)) && text !== ',');
  const whens = tokens.filter(isWhen);
  // With two dates, or two clauses, the place of a date says what it is the date of.
  const isSimple =
    new Set(whens.map((token) => token.role === 'value' && token.value.kind)).size === whens.length &&
    !tokens.some(({ role }) => role === 'and' || role === 'but' || role === 'not' || role === 'instead');
  const moves = (at: number): boolean => {
    const before = tokens[at - 1]?.role;
    const isLoose = before === 'at' || before === 'is' || (at === tokens.length - 1 && before === 'word');
    return isSimple && isWhen(tokens[at]) && (isLoose || (at === 0 && tokens[1]?.role === 'is'));
  };
  const when = tokens.filter((_, at) => moves(at)).map(({ text }) => text);
  const rest = tokens.filter(({ role }, at) => !moves(at) && !(role === 'at' && moves(at + 1)));
  const canSwap = when.length > 0 || !sentence.some(({ text }) => /^(?:are|sind|sont|son|sao|sono|zijn)$/.test(text));
  return `${bodyOf(rest, canSwap)} @ ${when.sort().join(' ')}`;
}

/** The same for two texts that say the same things, but for word order, articles and the format of values. */
export function senseOf(sentences: readonly Sentence[]): string {
  return sentences.map(formOf).join('\n');
}
