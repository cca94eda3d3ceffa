import type { Db } from '../../store/schema.js';
import { storedSetting, storeSetting } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { type Embedder, packVector } from './vectors.js';

const SETTING = 'embeddings';
const BATCH = 64;
const TIMEOUT_MS = 120_000;
/** Small models take 256 or 512 tokens, and some servers refuse a longer text where others cut it. */
export const MAX_EMBEDDED = 1_000;
const SHORT = 200;
const TABLES = ['memories', 'quotes'] as const;

/** Each batch of vectors has the next number. Those before `first` came from another model. */
export type Batches = { readonly model: string; readonly first: number; readonly last: number };

export async function batchesIn(db: Db): Promise<Batches | undefined> {
  const value = await storedSetting(db, SETTING);
  return value === undefined ? undefined : JSON.parse(value);
}

/** Gives each memory its vector. */
export class Filling {
  constructor(
    private readonly store: Store,
    private readonly embedder: Embedder,
  ) {}

  /** How many memories have no vector from this model. */
  async waiting(): Promise<number> {
    const first = await this.#first();
    let total = 0;
    for (const table of TABLES)
      total += (
        await this.#waiting(table, first)
          .select(({ fn }) => fn.countAll<number>().as('count'))
          .executeTakeFirstOrThrow()
      ).count;
    return total;
  }

  /** Does one batch, facts first and then the newest. Says how many that were. */
  async step(signal: AbortSignal): Promise<number> {
    const first = await this.#first();
    for (const table of TABLES) {
      const waiting = this.#waiting(table, first).limit(BATCH).orderBy('embedded', 'desc').orderBy('seq', 'desc');
      const rows = await waiting.select(['seq', 'text']).execute();
      if (rows.length === 0) continue;
      const vectors = await this.#vectorsOf(
        rows.map(({ text }) => text),
        signal,
      );
      signal.throwIfAborted();
      await this.store.transaction(async (tx) => {
        const embedded = await this.#nextBatch(tx);
        for (const [index, { seq, text }] of rows.entries()) {
          // It may have been edited or forgotten meanwhile.
          const same = tx.updateTable(table).where('seq', '=', seq).where('text', '=', text).where('terms', '!=', '');
          await same.set({ vector: vectors[index] ?? null, embedded }).execute();
        }
      });
      return rows.length;
    }
    return 0;
  }

  /** One text that the server refuses must not hold up the rest. It is then found by its words alone. */
  async #vectorsOf(texts: readonly string[], signal: AbortSignal): Promise<(Buffer | null)[]> {
    const embed = async (some: readonly string[], length: number): Promise<Buffer[]> => {
      const cut = some.map((text) => text.slice(0, length).toWellFormed());
      return (await this.embedder.embed(cut, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]))).map(
        packVector,
      );
    };
    const unlessDown = async (): Promise<undefined> => embed(['hello'], SHORT).then(() => undefined);
    const whole = await embed(texts, MAX_EMBEDDED).catch(unlessDown);
    if (whole) return whole;
    const vectors: (Buffer | null)[] = [];
    for (const text of texts) {
      const one = await embed([text], MAX_EMBEDDED)
        .catch(() => embed([text], SHORT))
        .catch(unlessDown);
      vectors.push(one?.[0] ?? null);
    }
    return vectors;
  }

  async #nextBatch(tx: Db): Promise<number> {
    // The write comes first, so that on Postgres batches are committed in the order of their numbers.
    const empty = JSON.stringify({ model: '', first: 1, last: 0 });
    const locked = tx.insertInto('settings').values({ name: SETTING, value: empty });
    const row = await locked
      .onConflict((old) => old.column('name').doUpdateSet({ name: SETTING }))
      .returning('value')
      .executeTakeFirstOrThrow();
    const before: Batches = JSON.parse(row.value);
    const last = before.last + 1;
    const after: Batches = {
      model: this.embedder.name,
      first: before.model === this.embedder.name ? before.first : last,
      last,
    };
    await storeSetting(tx, SETTING, JSON.stringify(after));
    return last;
  }

  async #first(): Promise<number> {
    const batches = await batchesIn(this.store.db);
    return batches?.model === this.embedder.name ? batches.first : (batches?.last ?? 0) + 1;
  }

  #waiting(table: (typeof TABLES)[number], first: number) {
    return this.store.db.selectFrom(table).where('embedded', '<', first);
  }
}
