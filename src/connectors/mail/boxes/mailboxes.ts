import type { Updateable } from 'kysely';
import type { Core } from '../../../bot/core.js';
import type { Person } from '../../../bot/people.js';
import { isMember } from '../../../bot/people.js';
import { notice } from '../../../bot/say.js';
import { tell } from '../../../bot/tell.js';
import { isWithin } from '../../../guard/label.js';
import type { QuoteSource } from '../../../memory/quotes/sources.js';
import type { MailboxesTable } from '../../../store/mail-schema.js';
import type { Db } from '../../../store/schema.js';
import { boxScope } from '../scopes.js';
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
    return rows
      .filter(({ id }) => !person.reach || isWithin(boxScope(id), person.reach))
      .map(mailboxOf)
      .sort((a, b) => Number(b.kind === 'personal') - Number(a.kind === 'personal'));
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

/** Gives those who are new. */
export async function setReaders(tx: Db, mailbox: string, personIds: readonly string[]): Promise<string[]> {
  const before = await tx.deleteFrom('mailbox_readers').where('mailbox', '=', mailbox).returning('person_id').execute();
  await tx
    .insertInto('mailbox_readers')
    .values([...new Set(personIds)].map((person_id) => ({ mailbox, person_id })))
    .execute();
  return [...new Set(personIds)].filter((id) => !before.some(({ person_id }) => person_id === id));
}

/** Its mail will turn up in their answers from now on, so they should know why. */
export async function tellReaders(
  core: Core,
  owner: Person,
  address: string,
  personIds: readonly string[],
): Promise<void> {
  const message = notice(
    core.scrubber,
    `${owner.name} has made you a reader of ${address}. You can ask me about its mail, and answer it through me.`,
  );
  for (const id of personIds) if (id !== owner.id) await tell(core, id, message);
}

/** Changes a mailbox, and so has its connections made anew. */
export async function revise(tx: Db, { id }: Mailbox, values: Updateable<MailboxesTable>): Promise<void> {
  await tx
    .updateTable('mailboxes')
    .set((set) => ({ ...values, revision: set('revision', '+', 1) }))
    .where('id', '=', id)
    .execute();
}

export async function sourceOfBox({ sources }: Core, { id, address }: Mailbox): Promise<QuoteSource> {
  const key = boxScope(id);
  return (await sources.find(key)) ?? sources.open({ key, kind: 'mailbox', system: 'mail', name: address, scope: key });
}
