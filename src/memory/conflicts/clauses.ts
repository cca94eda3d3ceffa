import type { Sentence, Token } from './tokens.js';

/** Longer runs are cut, so that comparing two clauses takes bounded time. */
const LONGEST_CLAUSE = 48;

const isAuxiliary = ({ role }: Token): boolean => role === 'is' || role === 'was' || role === 'helper';
const VERB_KEYS = new Set('own price start end open use require allow include pay approve launch send seat'.split(' '));

function looksLikeVerb(token: Token, before: Token | undefined, after: Token | undefined): boolean {
  if (
    token.role !== 'word' ||
    (before?.role !== 'word' && before?.role !== 'value' && before?.role !== 'pronoun' && before?.role !== 'not')
  ) {
    return false;
  }
  if (token.isName || token.text === 'now') return false;
  if (before.role === 'pronoun') return !/^(?:all|any|every|each)$/.test(before.text);
  const isKnown = VERB_KEYS.has(token.key) || token.traits.has('placing') || token.traits.has('change');
  if (isKnown && after?.role !== 'of') return /[std]$|_/.test(token.text) || after?.role !== 'word';
  if (isKnown) return token.key === 'own' && /s$/.test(token.text);
  return (
    /(?:[^s]s|ed)$/.test(token.text) &&
    after !== undefined &&
    after.role !== 'of' &&
    after.role !== 'owning' &&
    !(after.role === 'word' && !after.isName && /s$/.test(after.text))
  );
}

/** Where the predicate starts, or -1. A guess from closed word classes and endings. */
export function verbOf(tokens: Sentence): number {
  const auxiliary = tokens.findIndex(isAuxiliary);
  const guessed = tokens.findIndex((token, at) => looksLikeVerb(token, tokens[at - 1], tokens[at + 1]));
  if (auxiliary < 0) return guessed >= 0 ? guessed : tokens.findIndex(({ text }) => text === ':' || text === '=');
  const isOtherClause = guessed >= 0 && tokens.slice(guessed, auxiliary).some(({ role }) => role === 'pronoun');
  return isOtherClause ? guessed : auxiliary;
}

const isJoint = ({ role, text }: Token): boolean =>
  role === 'and' || role === 'but' || (role === 'mark' && /[,:()]/.test(text));
const isContent = (token: Token): boolean =>
  token.role === 'value' || (token.role === 'word' && !token.traits.has('light') && !token.traits.has('change'));

/** Splits a sentence where both sides have a verb, and takes off a lead-in such as "Update from finance:". */
export function clausesOf(sentence: Sentence): Sentence[] {
  const pieces: Token[][] = [[]];
  for (const token of sentence) {
    if (isJoint(token) || pieces.at(-1)?.length === LONGEST_CLAUSE) pieces.push([]);
    pieces.at(-1)?.push(token);
  }
  const clauses: Token[][] = [];
  for (const piece of pieces) {
    const last = clauses.at(-1);
    const body = piece[0] && isJoint(piece[0]) ? piece.slice(1) : piece;
    const standsAlone = verbOf(body) > 0 || body[0]?.text === 'please';
    const isLeadIn = last && (!last.some(isContent) || (standsAlone && piece[0]?.text === ':'));
    const isSecond = last && verbOf(last) >= 0 && (standsAlone || (verbOf(body) === 0 && piece[0]?.role !== 'mark'));
    if (last && !isLeadIn && !isSecond && last.length + piece.length <= LONGEST_CLAUSE) last.push(...piece);
    else clauses.push(body);
  }
  return clauses.filter((clause) => clause.length > 0);
}
