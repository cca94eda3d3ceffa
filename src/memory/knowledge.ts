import type { Scrubber } from '../guard/secrets.js';
import type { Clock } from '../store/clock.js';
import type { Log } from '../store/log.js';
import type { Store } from '../store/store.js';
import { Listings } from './listings.js';
import { Meaning } from './meaning/meaning.js';
import type { Embedder } from './meaning/vectors.js';
import { Memories } from './memories.js';
import { Quotes } from './quotes/quotes.js';
import { QuoteRemoval } from './quotes/removal.js';
import { Sources } from './quotes/sources.js';
import { Related } from './related.js';
import { Revisions } from './revisions.js';
import { MemorySearch } from './search/search.js';

/** The parts of the memory. */
export type Knowledge = {
  readonly memories: Memories;
  readonly revisions: Revisions;
  readonly related: Related;
  readonly sources: Sources;
  readonly quotes: Quotes;
  readonly removal: QuoteRemoval;
  readonly search: MemorySearch;
  readonly listings: Listings;
  readonly meaning?: Meaning;
};

type Base = { readonly store: Store; readonly clock: Clock; readonly scrubber: Scrubber; readonly log: Log };

export function openKnowledge({ store, clock, scrubber, log }: Base, embedder?: Embedder): Knowledge {
  const memories = new Memories(store, clock);
  const related = new Related(store, clock);
  const meaning = embedder && new Meaning(store, embedder, scrubber, log);
  const search = new MemorySearch(store, clock, related, meaning);
  return {
    memories,
    revisions: new Revisions(store, memories, clock),
    related,
    sources: new Sources(store),
    quotes: new Quotes(store, scrubber),
    removal: new QuoteRemoval(store, clock),
    search,
    listings: new Listings(store, clock, search),
    meaning,
  };
}
