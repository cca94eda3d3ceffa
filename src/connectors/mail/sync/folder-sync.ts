import type { SearchObject } from 'imapflow';
import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import { DAY } from '../../../store/clock.js';
import type { Db } from '../../../store/schema.js';
import { openAt } from '../link/folder-work.js';
import { answered, isGmail } from '../link/imap.js';
import type { Office } from '../office.js';
import type { Cursor, Folder } from './folders.js';
import { cursorOf, excludedLabels, foldersOf } from './folders.js';
import { readBatch } from './read-batch.js';
import type { Session } from './session.js';

/** The first sync reads at most so many of a folder's newest mails. */
export const MAX_FIRST_SYNC = 100_000;
const BATCH = 100;
const DROPPED_AT_ONCE = 500;

/** One folder, for as long as one connection lasts. */
export class FolderSync {
  /** What is still to be read, each in rising order: what came since the first look, what failed, and the rest. */
  fresh: number[] = [];
  failing: number[] = [];
  old: number[] = [];
  #cursor: Cursor | undefined;
  #seen: { readonly next: number; readonly exists: number } | undefined;

  constructor(
    private readonly office: Office,
    private readonly session: Session,
    readonly folder: Folder,
  ) {
    this.#cursor = cursorOf(folder.cursor);
  }

  /** Learns what has come and gone. Says whether anything has gone. */
  async look(thoroughly: boolean): Promise<boolean> {
    const {
      uidValidity,
      uidNext: next,
      exists,
    } = await this.session.client.mailboxOpen(this.folder.path, { readOnly: true });
    const isReset = this.#cursor?.validity !== String(uidValidity);
    const cursor = isReset || !this.#cursor ? await this.#begin(String(uidValidity), next) : this.#cursor;
    const seen = this.#seen;
    let hasLost = isReset;
    // When the folder has grown by as many mails as it has given out UIDs, none has left it.
    if (seen && !isReset && !thoroughly && next - seen.next === exists - seen.exists) {
      if (next === seen.next) return false;
      this.fresh = [...this.fresh, ...(await this.#uids(seen.next, next))];
    } else {
      hasLost = (await this.#compare(cursor, next)) || hasLost;
    }
    this.#seen = { next, exists };
    await this.#noteProgress();
    return hasLost;
  }

  /** New mail is read in the order in which it came, old mail newest first, and what has failed on its own. */
  async read(which: 'fresh' | 'failing' | 'old'): Promise<void> {
    const { office, session, folder } = this;
    const { client } = session;
    const uids = which === 'old' ? this.old.splice(-BATCH) : this[which].splice(0, which === 'fresh' ? BATCH : 1);
    if (uids.length === 0 || !this.#cursor) return;
    if (!client.mailbox || client.mailbox.path !== folder.path) {
      const isSame = await openAt(client, { folder: folder.path, validity: this.#cursor.validity, uid: 0 }, true);
      if (!isSame) return void (await this.look(true));
    }
    this.failing.push(...(await readBatch(office, { ...session, folder, firstNew: this.#cursor.firstNew }, uids)));
    await this.#noteProgress();
  }

  /** After a change of UIDVALIDITY every UID is void. The mails are known again by what they say, and new ones by their date. */
  async #begin(validity: string, next: number | undefined): Promise<Cursor> {
    const {
      session: { box },
      folder,
    } = this;
    const uids = await this.#uids(1, next);
    const firstNew = this.#cursor ? 0 : (next ?? (uids.at(-1) ?? 0) + 1);
    const cursor = { validity, firstNew, floor: uids.at(-MAX_FIRST_SYNC) ?? 1 };
    await this.office.core.store.transaction(async (tx) => {
      await tx.deleteFrom('mail_places').where('mailbox', '=', box.id).where('folder', '=', folder.path).execute();
      await this.#row(tx)
        .set({ cursor: JSON.stringify(cursor), remaining: uids.length })
        .execute();
    });
    this.#cursor = cursor;
    return cursor;
  }

  async #compare({ floor, firstNew }: Cursor, next: number | undefined): Promise<boolean> {
    const { db } = this.office.core.store;
    const there = await this.#uids(floor, next);
    const isHere = sql<boolean>`mailbox = ${this.session.box.id} and folder = ${this.folder.path}`;
    // One text crosses from the database many times faster than as many rows.
    const listOf = async (also: RawBuilder<boolean>): Promise<number[]> => {
      const all = db
        .selectFrom('mail_places')
        .select(sql<string | null>`string_agg(cast(uid as text), ',')`.as('uids'));
      return JSON.parse(`[${(await all.where(isHere).where(also).executeTakeFirst())?.uids ?? ''}]`);
    };
    const gone = new Set(await listOf(sql`true`));
    const unread = there.filter((uid) => !gone.delete(uid));
    const lost = [...gone];
    for (let start = 0; start < lost.length; start += DROPPED_AT_ONCE)
      await db
        .deleteFrom('mail_places')
        .where(isHere)
        .where('uid', 'in', lost.slice(start, start + DROPPED_AT_ONCE))
        .execute();
    const firstFresh = this.#seen ? Math.min(this.#seen.next, this.fresh[0] ?? Infinity) : firstNew || Infinity;
    this.fresh = unread.filter((uid) => uid >= firstFresh);
    this.old = unread.filter((uid) => !(uid >= firstFresh));
    this.failing = await listOf(sql`problem is not null and tries > 0`);
    return lost.length > 0;
  }

  /** The UIDs of the wanted mails from `first` up to, and without, `next`. */
  async #uids(first: number, next = Infinity): Promise<number[]> {
    const { client, box } = this.session;
    const { days } = box.preferences;
    const excluded = isGmail(client) ? excludedLabels(box, await foldersOf(this.office.core.store.db, box.id)) : [];
    const query: SearchObject = {
      ...(first > 1 && { uid: `${first}:*` }),
      since: new Date(box.createdAt - (box.kind === 'assistant' ? 1 : days) * DAY),
      deleted: false,
      draft: false,
      ...(excluded.length > 0 && { labels: { not: excluded } }),
    };
    const found = answered(await client.search(query, { uid: true }), 'The mail server refused to list a folder.');
    // `n:*` always holds the last mail, even one below n.
    return found.filter((uid) => uid >= first && uid < next).sort((a, b) => a - b);
  }

  async #noteProgress(): Promise<void> {
    await this.#row(this.office.core.store.db)
      .set({ remaining: this.fresh.length + this.failing.length + this.old.length })
      .execute();
  }

  #row(db: Db) {
    return db
      .updateTable('mail_folders')
      .where('mailbox', '=', this.session.box.id)
      .where('path', '=', this.folder.path);
  }
}
