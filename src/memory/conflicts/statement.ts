import { verbOf } from './clauses.js';
import { CHOICE_GROUPS, type Trait } from './meanings.js';
import type { Sentence, Token, Word } from './tokens.js';
import type { Value } from './values.js';

export type Filler = {
  /** Given as what no longer holds: "not X", "moved from X", "instead of X". */
  readonly isRetracted: boolean;
} & (
  | { readonly kind: 'value'; readonly value: Value; readonly at: number }
  | { readonly kind: 'owner' | 'place' | 'name' | 'choice'; readonly keys: readonly string[] }
);

/** A word that says what a statement is about. */
export type Topic = {
  readonly key: string;
  readonly at: number;
  readonly inSubject: boolean;
  /** A name or a number, which no other word can stand for. */
  readonly isLabel: boolean;
};

/** A clause as what it is about, and what it says of that. */
export type Statement = {
  readonly tokens: Sentence;
  readonly verb: number;
  readonly topics: readonly Topic[];
  readonly fillers: readonly Filler[];
  readonly isDenied: boolean;
};

export const has = (token: Token | undefined, trait: Trait): boolean =>
  token?.role === 'word' && token.traits.has(trait);
const isEmpty = (token: Token): boolean =>
  (['light', 'change', 'former', 'placing', 'adding', 'ending'] as const).some((trait) => has(token, trait));
const isOffice = (token: Token): boolean => token.role === 'word' && (token.key === 'own' || has(token, 'office'));
const isTopic = (token: Token | undefined): token is Word => token?.role === 'word' && !isEmpty(token);
const SKIPPED = new Set(['the', 'a', 'at', 'of', 'is']);

/** The place of the nearest token before this one that is not an article or a light word. */
function before(tokens: Sentence, at: number): number {
  return tokens.findLastIndex(
    (token, index) =>
      index < at && token.role !== 'the' && token.role !== 'a' && !has(token, 'light') && token.text !== 'now',
  );
}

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
  if (!token) return -1;
  const hasChanged = tokens.some((other) => has(other, 'change') || /_over$/.test(other.text));
  if (token.role === 'instead' || has(token, 'former')) return found;
  if (token.role === 'was') return found > verb || tokens.slice(at).some(({ text }) => text === 'now') ? found : -1;
  if (token.role === 'from') return hasChanged ? found : -1;
  return token.role === 'not' ? found : -1;
}

/** The run of words that starts here. */
function runAt(tokens: Sentence, start: number): number[] {
  const run: number[] = [];
  for (let at = start; isTopic(tokens[at]); at++) run.push(at);
  return run;
}

function phraseKind(tokens: Sentence, run: readonly number[], verb: number): 'owner' | 'place' | 'name' | undefined {
  const [start = 0, end = start] = [run[0], run.at(-1)];
  const words = run.flatMap((at) => tokens[at] ?? []);
  const isName = words.some((word) => word.role === 'word' && word.isName);
  const lead = tokens[before(tokens, start)];
  const office = tokens.findIndex(isOffice);
  if (verb < 0 || tokens[end + 1]?.role === 'owning' || words.some(isOffice)) return undefined;
  const isPassive = tokens.some(
    (token, at) => at > office && at <= office + 2 && (token.role === 'by' || token.role === 'to'),
  );
  if (start < verb) {
    const isHolder =
      office >= verb && !isPassive && tokens[office - 1]?.role !== 'a' && lead?.role !== 'of' && lead?.role !== 'at';
    return isHolder && !tokens.slice(verb, office).some(isTopic)
      ? 'owner'
      : isHolder && isName && tokens[verb]?.role === 'is'
        ? 'owner'
        : undefined;
  }
  if (start === verb || !lead) return undefined;
  const follows =
    ['is', 'was', 'not', 'instead'].includes(lead.role) ||
    lead.text === ':' ||
    has(lead, 'former') ||
    has(lead, 'change');
  if (office >= 0) {
    if (lead.role === 'by' || lead.role === 'to' || (isName && lead.role === 'from')) return 'owner';
    if (follows && (office < verb || isName) && start !== office + 1) return 'owner';
    if (office >= verb) return undefined;
  }
  const said = tokens.slice(verb, start).filter(isTopic);
  if (lead.text === 'to' && /^report/.test(tokens[start - 2]?.text ?? '')) return 'owner';
  const isMove = (lead.role === 'to' || lead.role === 'from') && tokens.some((token) => has(token, 'change'));
  if (lead.role === 'at' || isMove) {
    const isPlacing = tokens.some((token) => has(token, 'placing') || has(token, 'change'));
    if (said.length === 0 && (isName || isPlacing || lead.text !== 'on')) return 'place';
    return isName && isPlacing ? 'place' : undefined;
  }
  const isAttribute = tokens.slice(0, verb).some((token) => has(token, 'attribute'));
  if (follows && said.length === 0) return isName || isAttribute ? 'name' : undefined;
  if (lead.role === 'word' && lead.key === 'use') return isName ? 'name' : undefined;
  return isName && (lead.role === 'by' || (lead.role === 'link' && said.length === 0 && tokens[verb]?.role === 'is'))
    ? 'name'
    : undefined;
}

/** Whether a value says which thing is meant, as in "invoice 1041" or "the March report". */
function isLabel(tokens: Sentence, at: number, verb: number, { kind, readings }: Value): boolean {
  const [previous, next] = [tokens[at - 1], tokens[at + 1]];
  const isBare = (kind === 'amount' && readings[0]?.unit === undefined) || kind === 'code';
  if (isBare && has(previous, 'numbered') && at - 1 !== verb) return true;
  if (kind === 'bank' || kind === 'email' || kind === 'phone') return false;
  const isPeriod = kind === 'date' || (isBare && /^20\d\d$/.test(`${readings[0]?.number}`));
  const hasOther = tokens.some((token, index) => token.role === 'value' && index !== at && index > verb);
  if (at < verb) return hasOther || previous !== undefined || kind === 'code' || (isPeriod && isTopic(next));
  if (!isPeriod) return false;
  const isScope = previous?.text === 'for' || previous?.text === 'in';
  return (
    (previous?.role === 'the' && isTopic(next)) ||
    (isScope && tokens.some((token, index) => index !== at && token.role === 'value' && token.value.kind === 'amount'))
  );
}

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
  let phraseEnd = -1;
  for (const [at, token] of tokens.entries()) {
    const inSubject = at < verb;
    if (token.role === 'value') {
      if (isLabel(tokens, at, verb, token.value)) topics.push({ key: token.text, at, inSubject, isLabel: true });
      else fillers.push({ kind: 'value', value: token.value, at, isRetracted: retracts(at) });
    }
    if (!isTopic(token) || at <= phraseEnd) continue;
    if (!inSubject && CHOICE_GROUPS.has(token.key) && !token.isName) {
      fillers.push({ kind: 'choice', keys: [token.key], isRetracted: retracts(at) });
      continue;
    }
    const startsRun = !isTopic(tokens[at - 1]) || at - 1 === verb;
    const run = startsRun ? runAt(tokens, at).filter((index) => !inSubject || index < verb) : [];
    const kind = run.length > 0 ? phraseKind(tokens, run, verb) : undefined;
    if (kind) {
      const keys = run.map((index) => tokens[index]).flatMap((word) => (word?.role === 'word' ? word.key : []));
      fillers.push({ kind, keys, isRetracted: retracts(at) });
      phraseEnd = run.at(-1) ?? at;
    } else topics.push({ key: token.key, at, inSubject, isLabel: token.isName && !token.isKnown });
  }
  const denials = tokens.filter(
    (token, at) =>
      (token.role === 'not' && !spent.has(at)) || has(token, 'ending') || (token.role === 'word' && token.isOpposite),
  );
  return { tokens, verb, topics, fillers, isDenied: denials.length % 2 === 1 };
}
