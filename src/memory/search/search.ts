import { type SelectQueryBuilder, sql } from 'kysely';
import type { Clock } from '../../store/clock.js';
import type { Schema } from '../../store/schema.js';
import { readableScopes, type Viewer } from '../../store/scopes.js';
import type { Store } from '../../store/store.js';
import { among, memoryHolds } from '../../store/text-index.js';
import type { Meaning } from '../meaning/meaning.js';
import { liveMemories, type Memory, memoryOf, TEAM } from '../memory.js';
import { quoteOf, quoteRows } from '../quotes/quote.js';
import type { Related } from '../related.js';
import { type Shelf, seedsFor, withNeighbours } from './candidates.js';
import { Coverage } from './coverage.js';
import { factsFirst, type Hit } from './facts-first.js';
import { putToSpeakers, type Question, questionOf } from './question.js';
import { type Ranked, rank, type Said } from './rank.js';
import { isRelevant } from './relevance.js';

export type MemoryQuery = SelectQueryBuilder<Schema, 'memories', object>;

/** Where to look: among these facts and claims, and among all quotes, none, or those of the sources with these scopes. */
export type Range = { readonly memories?: MemoryQuery; readonly quotes: boolean | readonly string[] };

const UNVERIFIED_WEIGHT = 0.5;
/** So many of the facts and claims that match are ranked in full. */
const STATED = 200;
/** So many of the best facts may be put before a claim or a quote on the same matter. */
const RIVALS = 30;
/** So many of the best claims and quotes are held against the facts. */
const CHECKED = 12;

type Scored = Ranked & { readonly isFact: boolean };

/** Finds memories by words and by meaning. What the viewer may not read is left out first, so it cannot sway a score. */
export class MemorySearch {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
    private readonly related: Related,
    private readonly meaning?: Meaning,
  ) {}

  /** What a run may recall, best first. Any text is a safe query. */
  find(text: string, viewer: Viewer, limit: number, quotes = true): Promise<Hit[]> {
    const memories = liveMemories(this.store.db, this.clock())
      .where('standing', '!=', 'held')
      .where((where) => where.or([where('order_for', 'is', null), where('order_for', 'in', [viewer.personId, TEAM])]));
    return this.within({ memories, quotes }, text, viewer, limit);
  }

  async within(range: Range, text: string, viewer: Viewer, limit: number): Promise<Hit[]> {
    const question = questionOf(text, this.clock());
    if (question.wanted.length === 0) return [];

    const attempt = async (lastKnown: boolean): Promise<Hit[]> =>
      this.#hits(question, await this.#scored(question, range, viewer, limit, lastKnown), viewer, limit);
    const hits = await attempt(true);
    const closed = await viewer.unreadable(hits.flatMap(({ memory }) => memory.scopes));
    return closed.length === 0 ? hits : attempt(false);
  }

  /** Standing is applied last, so an unverified memory scores exactly half of what it would as a fact. */
  async #scored(
    question: Question,
    { memories, quotes }: Range,
    viewer: Viewer,
    limit: number,
    lastKnown: boolean,
  ): Promise<Scored[]> {
    const { store } = this;
    const terms = question.wanted.flatMap(({ term, speaker }) => (speaker ? [term, speaker] : term));
    // Facts and claims are few, so by meaning all of them are candidates.
    const matching = this.meaning ? memories : memories?.where(memoryHolds(terms, store.dialect));
    const rows =
      (await matching
        ?.select(['seq', 'scopes', 'kind', 'created_at', 'terms', 'traits', 'vector', 'embedded'])
        .execute()) ?? [];
    const shelves = quotes
      ? (await shelvesOf(store)).filter(({ scopes }) => quotes === true || quotes.includes(scopes))
      : [];
    const readable = new Set(await readableScopes([...rows, ...shelves], viewer, lastKnown));
    const own = rows.filter(({ scopes }) => readable.has(scopes));
    const shelf = joinShelves(shelves.filter(({ scopes }) => readable.has(scopes)));

    const seeds = await seedsFor(store, question, shelf, limit);
    const holders = (needle: string): number => own.reduce((sum, row) => sum + Number(row.terms.includes(needle)), 0);
    const counts = question.wanted.map(({ term, speaker }, index) => ({
      inText: (seeds.counts[index]?.inText ?? 0) + holders(` ${term} `),
      asSpeaker: (seeds.counts[index]?.asSpeaker ?? 0) + (speaker ? holders(` ${speaker} `) : 0),
    }));
    const coverage = new Coverage(question, counts, shelf.size + own.length);
    const sense = await this.meaning?.senseOf(putToSpeakers(question, coverage.names));
    const promise = (row: (typeof own)[number]): number =>
      coverage.ofKnown(coverage.find('word', row.terms) | coverage.find('speaker', row.terms, coverage.names)) +
      (sense?.closeness(row) ?? 0);
    const stated = own
      .map((row) => ({ row, promise: promise(row) }))
      .sort((a, b) => b.promise - a.promise || b.row.seq - a.row.seq)
      .slice(0, STATED + limit)
      .map(({ row }) => row);
    const close = (await sense?.closestQuotes(shelf.sources)) ?? [];
    const said: Said[] = [
      ...stated.map((row) => ({ ...row, source: 0, thread: '', at: row.created_at * 1_000 })),
      ...(await withNeighbours(store, [...seeds.seqs, ...close], sense !== undefined)),
    ];
    const facts = new Set(stated.flatMap(({ kind, seq }) => (kind === 'fact' ? seq : [])));
    return rank(question, coverage, said, sense?.closeness)
      .map((ranked) => {
        const isFact = ranked.said.source === 0 && facts.has(ranked.said.seq);
        return { ...ranked, isFact, score: ranked.score * (isFact ? 1 : UNVERIFIED_WEIGHT) };
      })
      .sort((a, b) => b.score - a.score || b.said.at - a.said.at);
  }

  async #hits(question: Question, scored: readonly Scored[], viewer: Viewer, limit: number): Promise<Hit[]> {
    const rivals = scored.filter(({ isFact }) => isFact).slice(0, RIVALS);
    // Some of the best may be parts or copies of one record.
    const best = scored.slice(0, limit * 3 + 10);
    const memories = await this.#load([...best, ...rivals].map(({ said }) => said));
    const hitsOf = (list: readonly Scored[]): Hit[] =>
      list.flatMap((one) => {
        const memory = memories.get(keyOf(one.said));
        return memory ? { memory, score: one.score, relevant: isRelevant(question, one, one.isFact) } : [];
      });
    const hits = withoutCopies(hitsOf(best)).slice(0, limit);
    const checked = hits.length > 0 && (await this.related.any('fact')) ? hits.slice(0, CHECKED) : [];
    for (const [index, hit] of checked.entries()) {
      if (hit.memory.standing === 'trusted') continue;
      const disputes = (await this.related.conflictsOf(hit.memory, viewer)).map(({ memory }) => memory);
      hits[index] = {
        ...hit,
        disputes: disputes.filter(({ orderFor }) => [null, TEAM, viewer.personId].includes(orderFor)),
      };
    }
    return factsFirst(hits, hitsOf(rivals)).slice(0, limit);
  }

  async #load(said: readonly Said[]): Promise<Map<number, Memory>> {
    const { db, dialect } = this.store;
    const seqsOf = (areQuotes: boolean): number[] =>
      said.flatMap(({ source, seq }) => (source > 0 === areQuotes ? seq : []));
    const [own, quoted] = [seqsOf(false), seqsOf(true)];
    const rows =
      own.length > 0
        ? await db
            .selectFrom('memories')
            .selectAll()
            .where(among(sql`seq`, own, dialect))
            .execute()
        : [];
    const live = quoteRows(db).where('forgotten_at', 'is', null);
    const quotes = quoted.length > 0 ? await live.where(among(sql`quotes.seq`, quoted, dialect)).execute() : [];
    return new Map([
      ...rows.map((row) => [-row.seq, memoryOf(row)] as const),
      ...quotes.map((row) => [row.seq, quoteOf(row)] as const),
    ]);
  }
}

function keyOf({ source, seq }: Said): number {
  return source === 0 ? -seq : seq;
}

/** A record is listed once: by its best part, and not beside a fact that repeats it. */
function withoutCopies(hits: readonly Hit[]): Hit[] {
  const seen = new Set<string>();
  return hits.filter(({ memory: { kind, source, text, author, createdAt } }) => {
    const keys = [
      `${source.ref} ${text}`,
      ...(kind === 'quote' ? [`${source.ref} ${author} ${Math.floor(createdAt / 1_000)}`] : []),
    ];
    const isCopy = kind === 'quote' && keys.some((key) => seen.has(key));
    for (const key of keys) seen.add(key);
    return !isCopy;
  });
}

type Shelves = { readonly scopes: string; readonly sources: string; readonly size: number }[];

/** The sources that hold anything, by who may read them. */
export function shelvesOf({ db }: Store): Promise<Shelves> {
  return db
    .selectFrom('sources')
    .select([
      'scopes',
      sql<string>`string_agg(cast(seq as text), ',')`.as('sources'),
      sql<number>`cast(sum(count) as bigint)`.as('size'),
    ])
    .where('excluded', '=', 0)
    .where('count', '>', 0)
    .groupBy('scopes')
    .execute();
}

export function joinShelves(shelves: Shelves): Shelf {
  return {
    sources: shelves.flatMap(({ sources }) => sources.split(',').map(Number)),
    size: shelves.reduce((sum, { size }) => sum + size, 0),
  };
}
