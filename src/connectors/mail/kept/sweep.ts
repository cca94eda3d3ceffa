import { sql } from 'kysely';
import type { Core } from '../../../bot/core.js';
import { storedSetting, storeSetting } from '../../../store/settings.js';
import { takingTurns } from '../../../store/turns.js';
import { boxScope } from '../scopes.js';
import { withdrawDrafts } from '../triage/settling.js';
import { mailUrl } from './mails.js';

const OF_A_MAILBOX = ['mail_places', 'mail_folders', 'mails', 'correspondents'] as const;
const AT_ONCE = 25;

/** Erases what belongs to a disconnected mailbox, and the subjects and names of mail that has been forgotten. */
export async function sweepMail({ store: { db }, removal }: Core): Promise<void> {
  const keys = db.selectFrom('mailboxes').select(sql<string>`${boxScope('')} || id`.as('key'));
  const gone = db.updateTable('sources').where('kind', '=', 'mailbox').where('key', 'not in', keys);
  // No quote gets into an excluded source, and the sweep empties it.
  await gone.set({ excluded: 1, name: '' }).execute();
  await removal.sweep();
  for (const table of OF_A_MAILBOX)
    await db.deleteFrom(table).where('mailbox', 'not in', db.selectFrom('mailboxes').select('id')).execute();
  const forgotten = db
    .selectFrom('mails')
    .select('id')
    .where(
      sql<boolean>`not exists (select 1 from quotes
      where quotes.ref = mails.ref and quotes.copy = mails.id and quotes.part = 0 and quotes.digest <> '')`,
    );
  // Its place stays, so that no sync reads it again.
  await db.deleteFrom('mails').where('id', 'in', forgotten).execute();
}

/** Removes the mails that no folder holds any more, with their quotes. */
export async function dropHomeless(core: Core, mailbox: string): Promise<void> {
  const { store, removal } = core;
  const pause = takingTurns();
  const homeless = await store.db
    .selectFrom('mails')
    .select(['id', 'ref', 'mailbox', 'draft'])
    .where('mailbox', '=', mailbox)
    .where(sql<boolean>`not exists (select 1 from mail_places where mail_places.mail = mails.id)`)
    .execute();
  for (let start = 0; start < homeless.length; start += AT_ONCE, await pause()) {
    await store.transaction(async (tx) => {
      const some = homeless.slice(start, start + AT_ONCE);
      await withdrawDrafts(core, tx, some);
      for (const { id, ref } of some) {
        await removal.withdraw(tx, { ref, copy: id });
        await tx.deleteFrom('mails').where('id', '=', id).execute();
      }
    });
  }
}

/** A quote links to its mail on the page, and the page's address can change. */
export async function relinkQuotes(core: Core): Promise<void> {
  const { db } = core.store;
  if ((await storedSetting(db, 'page_url')) === core.pageUrl) return;
  const sources = db.selectFrom('sources').select('seq').where('kind', '=', 'mailbox');
  await db
    .updateTable('quotes')
    .set({ url: sql`${mailUrl(core, '')} || copy` })
    .where('source', 'in', sources)
    .where('url', 'is not', null)
    .execute();
  await storeSetting(db, 'page_url', core.pageUrl);
}
