import type { Selectable, Updateable } from 'kysely';
import { Fault } from '../../guard/fault.js';
import type { Scope } from '../../guard/label.js';
import type { SourcesTable } from '../../store/schema.js';
import { packScopes, readableScopes, type Viewer } from '../../store/scopes.js';
import type { Store } from '../../store/store.js';
import { MAX_SOURCES } from '../../store/text-index.js';

export type QuoteSource = Selectable<SourcesTable>;

/** `key` is its connector's own name for it, unique across connectors. */
export type SourceDraft = Pick<QuoteSource, 'key' | 'kind' | 'system' | 'name'> & { readonly scope: Scope };

/** Where quotes come from. */
export class Sources {
  constructor(private readonly store: Store) {}

  /** Adds it, or gives it and all its quotes a new name and new readers. */
  async open({ scope, ...draft }: SourceDraft): Promise<QuoteSource> {
    const known = await this.find(draft.key);
    const values = { name: draft.name, scopes: packScopes([scope]) };
    if (known) {
      if (known.name !== values.name || known.scopes !== values.scopes) await this.set(known.seq, values);
      return { ...known, ...values };
    }
    return this.store.transaction(async (tx) => {
      const source = await tx
        .insertInto('sources')
        .values({ ...draft, ...values, excluded: 0, count: 0, forgotten: '{}' })
        .onConflict((row) => row.column('key').doUpdateSet(values))
        .returningAll()
        .executeTakeFirstOrThrow();
      if (source.seq > MAX_SOURCES) throw new Fault('Sayso holds at most a million channels and imported files.');
      return source;
    });
  }

  find(key: string): Promise<QuoteSource | undefined> {
    return this.#all().where('key', '=', key).executeTakeFirst();
  }

  get(seq: number): Promise<QuoteSource | undefined> {
    return this.#all().where('seq', '=', seq).executeTakeFirst();
  }

  syncedFrom(system: string): Promise<QuoteSource[]> {
    return this.#all().where('kind', '=', 'sync').where('system', '=', system).execute();
  }

  /** Synced ones first, by name. One that holds nothing and is not being followed is left out. */
  async readableBy(viewer: Viewer): Promise<QuoteSource[]> {
    const all = await this.#all().orderBy('kind', 'desc').orderBy('name').execute();
    const live = all.filter(
      ({ count, excluded, cursor, synced_at }) => count > 0 || excluded || cursor || synced_at !== null,
    );
    const readable = new Set(await readableScopes(live, viewer));
    return live.filter(({ scopes }) => readable.has(scopes));
  }

  async set(seq: number, values: Updateable<SourcesTable>): Promise<void> {
    await this.store.db.updateTable('sources').set(values).where('seq', '=', seq).execute();
  }

  /** Notes how far a pass has come, unless the source has been emptied under it. */
  async advance({ seq, cursor, synced_at }: QuoteSource, values: Updateable<SourcesTable>): Promise<void> {
    await this.store.db
      .updateTable('sources')
      .set(values)
      .where('seq', '=', seq)
      .where('excluded', '=', 0)
      .where('cursor', cursor === null ? 'is' : '=', cursor)
      .where('synced_at', synced_at === null ? 'is' : '=', synced_at)
      .execute();
  }

  #all() {
    return this.store.db.selectFrom('sources').selectAll();
  }
}
