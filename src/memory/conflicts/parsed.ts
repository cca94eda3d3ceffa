import { LRUCache } from 'lru-cache';
import { clausesOf } from './clauses.js';
import { senseOf } from './restatement.js';
import { type Statement, statementOf } from './statement.js';
import { type Sentence, sentencesOf } from './tokens.js';

/** All that the rules need to know of one text by itself. */
export type Parsed = {
  readonly sentences: readonly Sentence[];
  readonly statements: readonly Statement[];
  /** The same for two texts that restate each other. */
  readonly sense: string;
};

const KEPT_CHARACTERS = 200_000;
const KEPT_MS = 60_000;

/** One answer makes hundreds of comparisons among a few dozen texts, and parsing is most of each. */
const kept = new LRUCache<string, Parsed>({
  maxSize: KEPT_CHARACTERS,
  // A text that is forgotten must not linger here.
  ttl: KEPT_MS,
  ttlAutopurge: true,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod(text) {
    const sentences = sentencesOf(text);
    return { sentences, statements: sentences.flatMap(clausesOf).map(statementOf), sense: senseOf(sentences) };
  },
});

export function parsed(text: string): Parsed {
  return kept.memo(text);
}
