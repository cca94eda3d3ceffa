import type { Person } from '../../../bot/people.js';
import { isMember } from '../../../bot/people.js';
import type { Db } from '../../../store/schema.js';
import type { Mailbox } from './mailbox.js';
import { mailboxOf } from './mailbox.js';

/** The connected mailboxes, and who reads each. */
export class Mailboxes {
  constructor(private readonly db: Db) {}

  async get(id: string): Promise<Mailbox | undefined> {
    const row = await this.#rows().where('id', '=', id).executeTakeFirst();
    return row && mailboxOf(row);
  }

  async all(): Promise<Mailbox[]> {
    return (await this.#rows().execute()).map(mailboxOf);
  }

  /** Those whose owner is still a member. */
  async live(): Promise<Mailbox[]> {
    const members = this.db.selectFrom('people').select('id').where('active', '=', 1).where('role', '!=', 'guest');
    return (await this.#rows().where('person_id', 'in', members).execute()).map(mailboxOf);
  }

  /** Those whose mail a person may read, their own first. */
  async readBy(person: Person): Promise<Mailbox[]> {
    if (!isMember(person)) return [];
    const theirs = this.db.selectFrom('mailbox_readers').select('mailbox').where('person_id', '=', person.id);
    const rows = await this.#rows().where('id', 'in', theirs).where('kind', '!=', 'assistant').execute();
    return rows.map(mailboxOf).sort((a, b) => Number(b.kind === 'personal') - Number(a.kind === 'personal'));
  }

  readersOf(id: string): Promise<{ id: string; name: string; address: string | null }[]> {
    return this.db
      .selectFrom('mailbox_readers')
      .innerJoin('people', 'people.id', 'mailbox_readers.person_id')
      .select(['id', 'name', 'address'])
      .where('mailbox', '=', id)
      .where('role', '!=', 'guest')
      .orderBy('name')
      .execute();
  }

  #rows() {
    return this.db.selectFrom('mailboxes').selectAll().orderBy('created_at');
  }
}

export async function setReaders(tx: Db, mailbox: string, personIds: readonly string[]): Promise<void> {
  await tx.deleteFrom('mailbox_readers').where('mailbox', '=', mailbox).execute();
  await tx
    .insertInto('mailbox_readers')
    .values([...new Set(personIds)].map((person_id) => ({ mailbox, person_id })))
    .execute();
}
