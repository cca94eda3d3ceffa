import { stemOf } from './meanings.js';
import type { Sentence, Token } from './tokens.js';

const ARTICLES = new Set('the der die das den dem le la les l el los las o os il lo gli de het'.split(' '));
const isWhen = (token: Token | undefined): boolean =>
  token?.role === 'value' && (token.value.kind === 'date' || token.value.kind === 'time');
const isArticle = ({ role, text }: Token): boolean => role === 'the' && ARTICLES.has(text);

/** "owner of billing" as "billing owner". */
function withoutOf(tokens: Sentence): string {
  const parts: string[][] = [[]];
  for (const token of tokens) {
    if (token.role === 'of' && tokens[0]?.role === 'word') parts.push([]);
    else if (token.role !== 'owning') parts.at(-1)?.push(token.text);
  }
  return parts.reverse().flat().join(' ');
}

/**
 * One form for the ways of ordering a sentence that keep its sense. A bag of words would not do: "Dana reports to Sam"
 * is not "Sam reports to Dana".
 */
function formOf(sentence: Sentence): string {
  const tokens = sentence.filter((token) => !isArticle(token) && token.text !== ',');
  const isMovable = (at: number): boolean =>
    isWhen(tokens[at]) &&
    (at === 0 ||
      ['at', 'is'].includes(tokens[at - 1]?.role ?? '') ||
      (at === tokens.length - 1 && tokens[at - 1]?.role === 'word'));
  const isSimple = !tokens.some(({ role }) => role === 'and' || role === 'but' || role === 'not' || role === 'instead');
  const moves = (at: number): boolean => isSimple && isMovable(at);
  const when = tokens.filter((_, at) => moves(at)).map(({ text }) => text);
  const rest = tokens.filter(({ role }, at) => !moves(at) && !(role === 'at' && isWhen(tokens[at + 1])));
  const copula = rest.findIndex(({ role, text }) => (role === 'is' && !/^(?:be|rem|stay)/.test(text)) || text === ':');
  const [left, right] = [rest.slice(0, copula), rest.slice(copula + 1)];
  const [participle, by] = right;
  let body: string;
  if (copula < 0) body = active(rest);
  else if (participle && by?.role === 'by' && right[2]?.role === 'word')
    body = active([...right.slice(2), participle, ...left]);
  else body = [withoutOf(left), withoutOf(right)].sort().join(' = ');
  return `${body} @ ${when.sort().join(' ')}`;
}

/** Only "owns" and "owned" before "by" meet here: "owned" alone keeps its tense. */
function active(tokens: Sentence): string {
  return tokens
    .map((token) => (token.role === 'word' && !token.isName && /s$/.test(token.text) ? stemOf(token.text) : token.text))
    .join(' ');
}

/** Whether two texts say the same things, but for word order, articles and the format of values. */
export function isRestatement(first: readonly Sentence[], second: readonly Sentence[]): boolean {
  const forms = (sentences: readonly Sentence[]): string => sentences.map(formOf).join('\n');
  return first.length > 0 && forms(first) === forms(second);
}
