import type { Sentence, Token } from './tokens.js';

/** Longer runs are cut, so that comparing two clauses takes bounded time. */
const LONGEST_CLAUSE = 48;

const isAuxiliary = ({ role }: Token): boolean => role === 'is' || role === 'was' || role === 'helper';
const PLAIN_VERB = /^(?:go|goes|went|comes?|came|gets?|got|takes?|took|gave|said|says|told|wrote|lasts|uses?|needs?)$/;
const VERB_KEYS = new Set('own price start end open use require allow include pay approve launch send seat'.split(' '));

/** From 0 to 2 for a word that is surely a verb here. One that only ends like a verb has 1. */
function likenessToVerb(token: Token, before: Token | undefined, after: Token | undefined): number {
  if (
    token.role !== 'word' ||
    token.isName ||
    /^(?:now|new|also|still|always|only|from_now|these_days|this_time|going_forward|\w+_week)$/.test(token.text)
  )
    return 0;
  if (before?.role === 'pronoun') return /^(?:all|any|every|each)$/.test(before.text) ? 0 : 2;
  if (before?.role !== 'word' && before?.role !== 'value' && before?.role !== 'not') return 0;
  if (PLAIN_VERB.test(token.text)) return 2;
  const isKnown = VERB_KEYS.has(token.key) || token.traits.has('placing') || token.traits.has('change');
  if (after?.role === 'of' || after?.role === 'owning')
    return Number(isKnown && /^(?:run|pay|last)s$/.test(token.text));
  if (isKnown && (/[std]$|_/.test(token.text) || after?.role !== 'word'))
    return /ments?$|ts$(?<!costs|starts|meets|sits)/.test(token.text) ? 1 : 2;
  const isBeforePlural = after?.role === 'word' && !after.isName && after.text.endsWith('s');
  const isAfterPlural = before.role === 'word' && /[^s]s$/.test(before.text) && !before.isName;
  if (!after) return 0;
  return /(?:[^s]s|ed)$/.test(token.text) && !isBeforePlural ? 1 : isAfterPlural ? 0.5 : 0;
}

/** Where the predicate starts, or -1. A guess from closed word classes and endings. */
export function verbOf(tokens: Sentence): number {
  const auxiliary = tokens.findIndex(isAuxiliary);
  const likeness = tokens.map((token, at) => likenessToVerb(token, tokens[at - 1], tokens[at + 1]));
  const guessed = likeness.indexOf(Math.max(0.5, ...likeness));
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
    const standsAlone =
      verbOf(body) > 0 ||
      body[0]?.text === 'please' ||
      (piece[0]?.role === 'and' && body[0]?.role === 'not' && body[1]?.role === 'word' && !body[1].isName);
    const isLeadIn = last && (!last.some(isContent) || (standsAlone && piece[0]?.text === ':'));
    const isSecond =
      last &&
      (verbOf(last) >= 0 || body[0]?.role === 'not') &&
      (standsAlone || (verbOf(body) === 0 && piece[0]?.role !== 'mark'));
    if (last && !isLeadIn && !isSecond && last.length + piece.length <= LONGEST_CLAUSE) last.push(...piece);
    else clauses.push(body);
  }
  return clauses.filter((clause) => clause.length > 0);
}
