import type { Selectable, Updateable } from 'kysely';
import { Fault } from '../../guard/fault.js';
import type { Scope } from '../../guard/label.js';
import type { Db, SourcesTable } from '../../store/schema.js';
import { packScopes, readableScopes, type Viewer } from '../../store/scopes.js';
import { storedSetting, storeSetting } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { MAX_SOURCES } from '../../store/text-index.js';
import { exportKey, type Forgotten } from './quote.js';

export type QuoteSource = Selectable<SourcesTable>;

/** `key` is its connector's own name for it, unique across connectors. */
export type SourceDraft = Pick<QuoteSource, 'key' | 'kind' | 'system' | 'name'> & { readonly scope: Scope };

const SETTING = 'forgotten';

/** Where quotes come from. */
export class Sources {
  constructor(private readonly store: Store) {}

  /** Adds it, or gives it and all its quotes a new name and new readers. */
  async open({ scope, ...draft }: SourceDraft): Promise<QuoteSource> {
    const known = await this.find(draft.key);
    const synced = draft.kind === 'import' ? await syncedTwinOf(this.store.db, draft.key) : undefined;
    // A channel may have been made private since it was exported.
    const isNarrowNow = scope === 'workspace' && synced && !synced.scopes.startsWith('workspace');
    const values = { name: draft.name, scopes: isNarrowNow ? synced.scopes : packScopes([scope]) };
    if (known) {
      if (known.name !== values.name || known.scopes !== values.scopes) await this.set(known.seq, values);
      return { ...known, ...values };
    }
    return this.store.transaction(async (tx) => {
      const source = await tx
        .insertInto('sources')
        .values({
          ...draft,
          ...values,
          excluded: 0,
          count: 0,
          forgotten: JSON.stringify(draft.kind === 'mailbox' ? {} : await forgottenForAll(tx)),
        })
        .onConflict((row) => row.column('key').doUpdateSet(values))
        .returningAll()
        .executeTakeFirstOrThrow();
      if (source.seq > MAX_SOURCES)
        throw new Fault(`Sayso holds at most ${MAX_SOURCES.toLocaleString('en')} channels and imported files.`);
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

  /** Keeps what these accounts have said up to then out of every source that is added later, but for people's mailboxes. */
  forgetInLaterOnes(accounts: readonly string[], until: number): Promise<void> {
    return this.store.transaction(async (tx) => {
      const value = JSON.stringify({
        ...(await forgottenForAll(tx)),
        ...Object.fromEntries(accounts.map((account) => [account, until])),
      });
      await storeSetting(tx, SETTING, value);
    });
  }

  /** Synced ones first, by name. One that holds nothing and is not being followed is dormant. */
  async readableBy(viewer: Viewer, withDormant = false): Promise<QuoteSource[]> {
    const all = await this.#all().orderBy('kind', 'desc').orderBy('name').execute();
    const live = all.filter(
      ({ count, excluded, cursor, synced_at }) => withDormant || count > 0 || excluded || cursor || synced_at !== null,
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

async function forgottenForAll(db: Db): Promise<Forgotten> {
  return JSON.parse((await storedSetting(db, SETTING)) ?? '{}');
}

/** The synced channel of which a source is the export, if there is one. */
export function syncedTwinOf(db: Db, key: string): Promise<QuoteSource | undefined> {
  return db
    .selectFrom('sources')
    .selectAll()
    .where('kind', '=', 'sync')
    .where('key', '=', key.slice(exportKey('').length))
    .executeTakeFirst();
}
