import type { Sign } from '../guard/signs.js';
import type { QuoteSource } from '../memory/quotes/sources.js';

/** What a connector can say of a record beyond its quote. `own` is the reader's own, and no news to them. */
export type Remark = { readonly sort?: 'owed' | 'bulk' | 'own' | 'plain'; readonly signs?: readonly Sign[] };

/** What a connector knows of its sources of quotes, for a report. */
export interface Feed {
  /** It has yet to learn which sources it has. */
  isStarting?(): boolean;
  /** Why a source of its own may lack something. `isPassing` says that it is being read right now. */
  gapIn(source: QuoteSource): Promise<{ readonly sentence: string; readonly isPassing: boolean } | undefined>;
  /** By each record's `copy`. */
  remarksOn?(source: QuoteSource, copies: readonly string[]): Promise<ReadonlyMap<string, Remark>>;
  /** How many replies are owed there in all. */
  owedIn?(source: QuoteSource): Promise<number>;
}
