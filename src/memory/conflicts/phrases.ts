import type { Trait } from './meanings.js';
import type { Sentence, Token, Word } from './tokens.js';

export type PhraseKind = 'owner' | 'place' | 'name';
/** A run of words from `start` to before `end`, in a clause whose predicate starts at `verb`. */
type Phrase = { readonly tokens: Sentence; readonly verb: number; readonly start: number; readonly end: number };

const EMPTY: readonly Trait[] = ['light', 'change', 'former', 'replacing', 'placing', 'adding', 'ending'];

export const has = (token: Token | undefined, trait: Trait): boolean =>
  token?.role === 'word' && token.traits.has(trait);
export const isTopic = (token: Token | undefined): token is Word =>
  token?.role === 'word' && !EMPTY.some((trait) => token.traits.has(trait));
export const isName = (token: Token | undefined): boolean => token?.role === 'word' && token.isName;
export const isOffice = (token: Token): boolean =>
  token.role === 'word' && (token.key === 'own' || has(token, 'office'));
export const saysChange = (token: Token): boolean =>
  has(token, 'change') || has(token, 'replacing') || token.role === 'instead';

/** "Dana" in "Dana leads billing" and in "Dana is the billing lead", but not in "Dana is a manager". */
function holdsAsSubject({ tokens, verb, start, end }: Phrase, office: number): boolean {
  const isAlone = end - start === 1 || tokens.slice(start, end).every(isName);
  if (office < verb || !isAlone || tokens[start - 1]?.role === 'of' || tokens[start - 1]?.role === 'at') return false;
  const isPassive = tokens.slice(office + 1, office + 3).some(({ role }) => role === 'by' || role === 'to');
  const between = tokens.slice(verb, office);
  if (isPassive || between.some(({ role }) => role === 'a') || tokens[office + 1]?.role === 'a') return false;
  if (between.some(isTopic)) return isName(tokens[start]) && tokens[verb]?.role === 'is';
  return isName(tokens[start]) || tokens.slice(office + 1, office + 3).some(isTopic);
}

function kindInPredicate({ tokens, verb, start, end }: Phrase, office: number): PhraseKind | undefined {
  const named = tokens.slice(start, end).some(isName);
  const lead = tokens.slice(0, start).findLast((token) => !['the', 'a'].includes(token.role) && !has(token, 'light'));
  if (!lead) return undefined;
  // After "will not" comes a verb, and after "switched" or "a new" an object.
  const isComplement =
    ['is', 'was'].includes(lead.role) ||
    lead.text === ':' ||
    (lead.role === 'not' && (named || tokens[verb]?.role !== 'helper')) ||
    has(lead, 'former') ||
    (saysChange(lead) && (lead.text === 'now' || isName(tokens[start])));
  if (lead.text === 'to' && /^report/.test(tokens[start - 2]?.text ?? '')) return 'owner';
  if (office >= 0) {
    if (lead.role === 'by' || lead.role === 'to' || (named && lead.role === 'from')) return 'owner';
    if (isComplement && (office < verb || named) && start !== office + 1) return 'owner';
    if (office >= verb) return undefined;
  }
  const predicate = tokens.slice(verb, start);
  const said = predicate.filter(isTopic);
  const isPlacing = tokens.some((token) => has(token, 'placing') || saysChange(token));
  const isMove = (lead.role === 'to' || lead.role === 'from') && isPlacing;
  if (lead.role === 'at' || isMove) {
    if (said.length === 0 && (named || isPlacing || lead.text !== 'on')) return 'place';
    if (named && isPlacing && (isMove || !predicate.some(({ role }) => role === 'a'))) return 'place';
  }
  if (isComplement && said.length === 0) {
    const isAttribute = tokens.slice(0, verb).some((token) => has(token, 'attribute'));
    return named || (isAttribute && tokens[end]?.role !== 'value') ? 'name' : undefined;
  }
  if (!named || predicate.some(({ role }) => role === 'a')) return undefined;
  if (lead.role === 'to' && /^go(?:es)?$/.test(tokens[verb]?.text ?? '') && said.length === 0) return 'name';
  if (lead.role === 'word') return lead.key === 'use' || /^(?:called|named)$/.test(lead.text) ? 'name' : undefined;
  // "We track bugs in X" names the one means. "Dana speaks at X" and "we sell in X" leave room for others.
  const hasObject =
    said.length > 1 ||
    (tokens[verb]?.role === 'is'
      ? !/(?:ble|ar|al)$/.test(said[0]?.text ?? '')
      : !isName(tokens[0]) && tokens[0]?.role !== 'pronoun');
  const isMeans =
    lead.role === 'by' ||
    /^(?:run|host)/.test(tokens[start - 2]?.text ?? '') ||
    (['at', 'link'].includes(lead.role) && !/^(?:on|at|as|about)$/.test(lead.text));
  return isMeans && hasObject ? 'name' : undefined;
}

/** Whether a run of words is an answer of which there is only one, and to which question. */
export function phraseKind(phrase: Phrase): PhraseKind | undefined {
  const { tokens, verb, start, end } = phrase;
  if (verb < 0 || start === verb || tokens[end]?.role === 'owning' || tokens.slice(start, end).some(isOffice))
    return undefined;
  // "Runs on" and "runs from" are not about who runs something.
  const office = tokens.findIndex(
    (token, at) =>
      isOffice(token) &&
      !(at < verb && /^(?:leads|auditors|runs?)$/.test(token.text)) &&
      !(/^run/.test(token.text) && ['at', 'from', 'value', 'pronoun'].includes(tokens[at + 1]?.role ?? '')),
  );
  if (start > verb) return kindInPredicate(phrase, office);
  return tokens[end]?.role !== 'of' && holdsAsSubject(phrase, office) ? 'owner' : undefined;
}
