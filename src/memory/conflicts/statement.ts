import { verbOf } from './clauses.js';
import { CHOICE_GROUPS } from './meanings.js';
import { has, isName, isTopic, type PhraseKind, phraseKind, saysChange } from './phrases.js';
import type { Value } from './reader.js';
import type { Sentence, Token } from './tokens.js';

/** What a statement says of its topics. */
export type Filler = {
  /** Given as what no longer holds: "not X", "moved from X", "instead of X". */
  readonly isRetracted: boolean;
} & (
  | { readonly kind: 'value'; readonly value: Value; readonly isCount: boolean }
  | { readonly kind: PhraseKind | 'choice'; readonly keys: readonly string[] }
);

/** A word that says what a statement is about. */
export type Topic = {
  readonly key: string;
  readonly at: number;
  readonly inSubject: boolean;
  /** A name or a number, which no other word can stand for. */
  readonly isLabel: boolean;
};

export type Statement = {
  readonly tokens: Sentence;
  readonly verb: number;
  readonly topics: readonly Topic[];
  readonly fillers: readonly Filler[];
  /** By "not" or a word such as "cancelled". An opposite counts only beside its partner, so it is left out here. */
  readonly isDenied: boolean;
};

const SKIPPED = new Set(['the', 'a', 'at', 'of', 'is']);
/** Before these, "not" sets a limit and denies nothing: "not until May". */
const LIMITS = /^(?:until|till|before|than|over|under)$/;
/** With no date after them, these say only that something is over. */
const HAS_ENDED = /^(?:ended|expired|lapsed)$/;

/** The place of the word that takes back what stands here, or -1. */
function retractor(tokens: Sentence, at: number, verb: number): number {
  const found = tokens.findLastIndex(
    (token, index) =>
      index < at &&
      !SKIPPED.has(token.role) &&
      !has(token, 'light') &&
      !has(token, 'placing') &&
      !(index === at - 1 && has(token, 'attribute')),
  );
  const token = tokens[found];
  if (token?.role === 'instead' || token?.role === 'not' || has(token, 'former')) return found;
  if (token?.role === 'was') return found > verb || tokens.slice(at).some(({ text }) => text === 'now') ? found : -1;
  // "Is now paid from X" gives what holds, unlike "moved from X" and "is now 9, up from X".
  const isMove =
    tokens.slice(0, at).some((word) => (saysChange(word) && word.text !== 'now') || word.role === 'value') ||
    tokens.slice(at).some(({ role }) => role === 'to');
  return (token?.role === 'from' || token?.text === 'out_of') && isMove && tokens.some(saysChange) ? found : -1;
}

/** Whether a value says which thing is meant, as in "invoice 1041" or "the March report". */
function isLabel(tokens: Sentence, at: number, verb: number, { kind, readings: [fields] }: Value): boolean {
  const [previous, next] = [tokens[at - 1], tokens[at + 1]];
  const isBare = (kind === 'amount' && fields?.unit === undefined) || kind === 'code';
  if (isBare && has(previous, 'numbered') && at - 1 !== verb) return true;
  if (previous?.role === 'word' && previous.key === 'bank') return false;
  if (['bank', 'email', 'phone', 'address', 'link'].includes(kind)) return false;
  const isPeriod = kind === 'date' || (isBare && /^20\d\d$/.test(`${fields?.number}`));
  const others = tokens.flatMap((token, index) =>
    token.role === 'value' && index !== at ? { ...token.value, index } : [],
  );
  if (at < verb) {
    // "Monday is the day of …" gives its answer first.
    if (kind === 'date' && verb === 1 && next?.role === 'is') return false;
    if (others.some(({ index }) => index > verb) || kind === 'code' || next?.role === 'owning') return true;
    return isPeriod ? next?.role === 'word' || previous?.role === 'of' : isTopic(previous);
  }
  const isScope = previous?.text === 'for' || previous?.text === 'in';
  return (
    isPeriod &&
    ((previous?.role === 'the' && isTopic(next)) || (isScope && others.some((other) => other.kind === 'amount')))
  );
}

/** Where the run of words that starts here ends. */
function endOfRun(tokens: Sentence, start: number, verb: number): number {
  let end = start + 1;
  const goesOn = (token: Token | undefined): boolean => isTopic(token) || token?.text === '&';
  while (goesOn(tokens[end]) && end !== verb && !/_(?:week|least|most|to)$/.test(tokens[end]?.text ?? '')) end++;
  return end;
}

/** A clause as what it is about, and what it says of that. */
export function statementOf(tokens: Sentence): Statement {
  const verb = verbOf(tokens);
  const topics: Topic[] = [];
  const fillers: Filler[] = [];
  const spent = new Set<number>();
  const retracts = (at: number): boolean => {
    const found = retractor(tokens, at, verb);
    spent.add(found);
    return found >= 0;
  };
  let phraseEnd = 0;
  for (const [at, token] of tokens.entries()) {
    const inSubject = at < verb;
    if (token.role === 'value') {
      if (isLabel(tokens, at, verb, token.value)) topics.push({ key: token.text, at, inSubject, isLabel: true });
      else {
        const isCount = token.value.kind === 'amount' && !token.value.readings[0]?.unit && isTopic(tokens[at + 1]);
        fillers.push({ kind: 'value', value: token.value, isCount, isRetracted: retracts(at) });
      }
    }
    if (!isTopic(token) || at < phraseEnd) continue;
    const startsRun = !isTopic(tokens[at - 1]) || at - 1 === verb || (token.isName && !isName(tokens[at - 1]));
    const end = endOfRun(tokens, at, verb);
    const isFormer = token.isName && !inSubject && retractor(tokens, at, verb) >= 0;
    const kind = startsRun
      ? (phraseKind({ tokens, verb, start: at, end }) ?? (isFormer ? 'name' : undefined))
      : undefined;
    if (!inSubject && CHOICE_GROUPS.has(token.key) && !token.isName) {
      fillers.push({ kind: 'choice', keys: [token.key], isRetracted: retracts(at) });
    } else if (kind) {
      const keys = tokens
        .slice(at, end)
        .flatMap((word) => (word.role === 'word' ? `${word.isOpposite ? 'not ' : ''}${word.key}` : []));
      fillers.push({ kind, keys, isRetracted: retracts(at) });
      phraseEnd = end;
    } else topics.push({ key: token.key, at, inSubject, isLabel: token.isName && !token.isKnown });
  }
  const isLimit = tokens.some(({ text }, at) => LIMITS.test(text) && tokens[at + 1]?.role === 'value');
  // "Not cancelled" is no denial, but "cancelled, so do not come" is one. "With no fee" denies only the fee.
  const ending = tokens.findIndex(
    (token) => has(token, 'ending') || (token === tokens.at(-1) && HAS_ENDED.test(token.text)),
  );
  const denials = tokens.filter(({ role }, at) => {
    const isAside = tokens[at - 1]?.text === 'with' || (tokens[at - 1]?.text === ',' && at > verb);
    return at === ending || (role === 'not' && !spent.has(at) && !isLimit && !isAside && (ending < 0 || at < ending));
  });
  if (topics.length === 0) {
    // Where there is nothing else, words that are otherwise empty are the subject: "the move is on …".
    for (const [at, token] of tokens.slice(0, Math.max(verb, 0)).entries()) {
      if (token.role === 'word' && !token.isName && (has(token, 'light') || has(token, 'change')))
        topics.push({ key: token.key, at, inSubject: true, isLabel: false });
    }
  }
  return { tokens, verb, topics, fillers, isDenied: denials.length % 2 === 1 };
}
