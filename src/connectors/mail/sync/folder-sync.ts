import type { SearchObject } from 'imapflow';
import { sql } from 'kysely';
import { Fault } from '../../../guard/fault.js';
import { DAY } from '../../../store/clock.js';
import type { Db } from '../../../store/schema.js';
import { openAt } from '../link/folder-work.js';
import { answered, isGmail } from '../link/imap.js';
import type { Office } from '../office.js';
import { tickOff } from '../triage/settling.js';
import type { Cursor, Folder } from './folders.js';
import { cursorOf, excludedLabels, foldersOf } from './folders.js';
import { readBatch } from './read-batch.js';
import type { Session } from './session.js';

/** The first sync reads at most so many of a folder's newest mails. */
const MAX_FIRST_SYNC = 100_000;
const BATCH = 100;
/** After so many mails in a row have failed, the trouble is the server's. */
const MAX_IN_A_ROW = 2 * BATCH;
const DROPPED_AT_ONCE = 500;

/** One folder, for as long as one connection lasts. */
export class FolderSync {
  /** What is still to be read, each in rising order: what came since the first look, and the rest. */
  fresh: number[] = [];
  old: number[] = [];
  #failedInARow = 0;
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
    if (thoroughly && this.folder.role === 'inbox') await this.#noteAnswered();
    this.#seen = { next, exists };
    await this.#noteProgress();
    return hasLost;
  }

  /** New mail is read in the order in which it came, and then old mail, newest first. */
  async readSome(): Promise<void> {
    const uids = this.fresh.length > 0 ? this.fresh.splice(0, BATCH) : this.old.splice(-BATCH);
    if (uids.length === 0) return;
    this.#failedInARow = (await this.read(uids)) ? 0 : this.#failedInARow + uids.length;
    await this.#noteProgress();
    if (this.#failedInARow >= MAX_IN_A_ROW)
      throw new Fault('The mail server hands over no mail just now. It may be limiting how much is read.');
  }

  /** Says whether any of them could be dealt with. */
  async read(uids: readonly number[]): Promise<boolean> {
    const { office, session, folder } = this;
    const { client } = session;
    if (!this.#cursor) return false;
    const { validity, firstNew } = this.#cursor;
    const isOpen = client.mailbox && client.mailbox.path === folder.path;
    if (!isOpen && !(await openAt(client, { folder: folder.path, validity }, true)))
      throw new Error('A folder has changed its UIDVALIDITY');
    return readBatch(office, { ...session, folder, firstNew }, uids);
  }

  /** For a folder that the server will not open. What has been read of it stays. */
  async giveUp(): Promise<void> {
    [this.fresh, this.old, this.#seen] = [[], [], undefined];
    await this.#row(this.office.core.store.db).set({ closed: 1 }).execute();
  }

  /** A mail program marks what has been answered, even where it files the answer in a folder that is not read. */
  async #noteAnswered(): Promise<void> {
    const { core } = this.office;
    const { client, box } = this.session;
    const owed = await core.store.db
      .selectFrom('mails')
      .innerJoin('mail_places', 'mail_places.mail', 'mails.id')
      .select(['id', 'mails.mailbox', 'draft', 'uid'])
      .where((where) => where.and({ 'mails.mailbox': box.id, folder: this.folder.path, triage: 'reply', done: 0 }))
      .execute();
    if (owed.length === 0) return;
    const answered = new Set((await client.search({ answered: true }, { uid: true })) || []);
    await core.store.transaction((tx) =>
      tickOff(
        core,
        tx,
        owed.filter(({ uid }) => answered.has(uid)),
      ),
    );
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
    const all = db.selectFrom('mail_places').select(sql<string | null>`string_agg(cast(uid as text), ',')`.as('uids'));
    const gone = new Set<number>(JSON.parse(`[${(await all.where(isHere).executeTakeFirst())?.uids ?? ''}]`));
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
      .set({ remaining: this.fresh.length + this.old.length, closed: 0 })
      .execute();
  }

  #row(db: Db) {
    return db
      .updateTable('mail_folders')
      .where('mailbox', '=', this.session.box.id)
      .where('path', '=', this.folder.path);
  }
}
