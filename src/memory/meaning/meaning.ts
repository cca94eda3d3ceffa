import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { Fault } from '../../guard/fault.js';
import { stripInvisible } from '../../guard/invisible.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Log } from '../../store/log.js';
import type { Store } from '../../store/store.js';
import { among } from '../../store/text-index.js';
import { takingTurns } from '../../store/turns.js';
import type { Said } from '../search/rank.js';
import { type Batches, batchesIn, Filling, MAX_EMBEDDED } from './filling.js';
import { Sketches } from './sketches.js';
import { cosine, type Embedder, packVector, signed } from './vectors.js';

const QUESTION_TIMEOUT_MS = 5_000;
const IDLE_MS = 1_000;
const RETRY_MS = 30_000;
const BATCHES_AT_ONCE = 8;
const SKETCHED = 200;
const CLOSEST = 25;

/** Models differ in how alike they find unrelated texts. These, which have nothing in common, show it for any question. */
const UNRELATED = [
  'The glacier has retreated since the survey.',
  'Whisk the eggs before adding flour.',
  'A referee stopped the match at half time.',
  'Copper conducts heat better than steel.',
  'She tuned the cello and began.',
  'Parliament rises for the summer recess.',
  'Owls hunt mostly after dusk.',
  'That door hinge squeaks again.',
];

/** A question's meaning. */
export type Sense = {
  /** From 0, for a text that has nothing to do with it, to 1. */
  closeness(said: Pick<Said, 'vector' | 'embedded'>): number;
  closestQuotes(sources: readonly number[]): Promise<number[]>;
};

type Index = { readonly first: number; readonly unrelated: Int8Array[]; readonly sketches: Sketches; loaded: number };

/** Recall by meaning. While its model is down, or has not reached a memory, words alone find it. */
export class Meaning {
  readonly filling: Filling;
  /** What went wrong at the last call. */
  problem: string | undefined;
  #index: Index | undefined;
  #loading: Promise<unknown> = Promise.resolve();
  #downUntil = 0;

  constructor(
    private readonly store: Store,
    readonly embedder: Embedder,
    private readonly scrubber: Scrubber,
    private readonly log: Log,
  ) {
    this.filling = new Filling(store, embedder);
  }

  /** Fills in the background, until the signal. */
  async keepFilling(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let wait = 0;
      try {
        if ((await this.filling.step(signal)) === 0) wait = IDLE_MS;
        else this.problem = undefined;
        const batches = await batchesIn(this.store.db);
        if (batches?.model === this.embedder.name) await this.#upToDate(batches);
      } catch (error) {
        if (!signal.aborted) this.#fail(error);
        wait = RETRY_MS;
      }
      await sleep(wait, undefined, { signal }).catch(() => undefined);
    }
  }

  async senseOf(question: string): Promise<Sense | undefined> {
    const batches = await batchesIn(this.store.db);
    if (batches?.model !== this.embedder.name || performance.now() < this.#downUntil) return undefined;
    // A search from a page or the terminal comes as it was typed.
    const sent = this.scrubber.scrub(stripInvisible(question)).slice(0, MAX_EMBEDDED).toWellFormed();
    try {
      const [vector = new Int8Array()] = await this.#embed([sent]);
      const { unrelated, sketches, first } = await this.#upToDate(batches);
      this.problem = undefined;
      const floor = unrelated.reduce((sum, other) => sum + cosine(vector, other), 0) / unrelated.length;
      const closeness: Sense['closeness'] = (said) =>
        said.vector && said.embedded >= first
          ? Math.max(0, (cosine(vector, signed(said.vector)) - floor) / (1 - floor || 1))
          : 0;
      return {
        closeness,
        closestQuotes: async (sources) =>
          this.#closest(await sketches.nearest(vector, new Set(sources), SKETCHED), closeness),
      };
    } catch (error) {
      this.#fail(error);
      // Otherwise every answer would wait for the timeout.
      this.#downUntil = performance.now() + RETRY_MS;
      return undefined;
    }
  }

  async #closest(seqs: readonly number[], closeness: Sense['closeness']): Promise<number[]> {
    const { db, dialect } = this.store;
    const rows = await db
      .selectFrom('quotes')
      .select(['seq', 'vector', 'embedded'])
      .where(among(sql`seq`, seqs, dialect))
      .execute();
    const scored = rows.map((row) => ({ seq: row.seq, close: closeness(row) }));
    return scored
      .sort((a, b) => b.close - a.close)
      .slice(0, CLOSEST)
      .map(({ seq }) => seq);
  }

  /** One at a time, so that no batch is loaded twice. */
  #upToDate(batches: Batches): Promise<Index> {
    const index = this.#loading.then(() => this.#load(batches));
    this.#loading = index.catch(() => undefined);
    return index;
  }

  async #load({ first, last }: Batches): Promise<Index> {
    if (this.#index?.first !== first) {
      const unrelated = await this.#embed(UNRELATED);
      const units = unrelated.map((vector) => Array.from(vector, (value) => value / Math.hypot(...vector)));
      const centre = (units[0] ?? []).map(
        (_, at) => units.reduce((sum, unit) => sum + (unit[at] ?? 0), 0) / units.length,
      );
      this.#index = { first, unrelated, sketches: new Sketches(centre), loaded: first - 1 };
    }
    const index = this.#index;
    for (const pause = takingTurns(); index.loaded < last; await pause()) {
      const upTo = Math.min(last, index.loaded + BATCHES_AT_ONCE);
      const rows = this.store.db.selectFrom('quotes').select(['seq', 'source', 'vector']);
      for (const { seq, source, vector } of await rows
        .where('embedded', '>', index.loaded)
        .where('embedded', '<=', upTo)
        .execute())
        if (vector) index.sketches.add(seq, source, signed(vector));
      index.loaded = upTo;
    }
    return index;
  }

  async #embed(texts: readonly string[]): Promise<Int8Array[]> {
    return (await this.embedder.embed(texts, AbortSignal.timeout(QUESTION_TIMEOUT_MS))).map((vector) =>
      signed(packVector(vector)),
    );
  }

  #fail(error: unknown): void {
    this.problem = error instanceof Fault ? error.message : 'Something went wrong. The log has the cause.';
    this.log.warn({ err: error }, 'The embedding model failed, so memories are found by their words alone');
  }
}
