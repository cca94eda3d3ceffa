import type { Selectable } from 'kysely';
import type { Clock } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Db, PeopleTable } from '../store/schema.js';
import type { Store } from '../store/store.js';

export type Role = PeopleTable['role'];

export type Person = {
  readonly id: string;
  readonly name: string;
  readonly role: Role;
  readonly active: boolean;
  /** An admin has let this guest in. */
  readonly letIn: boolean;
};

/** Somebody as a connected system knows them. The account is `system:id`. */
export type Identity = { readonly account: string; readonly name: string; readonly role: Role };

/** Whoever can run commands on this machine set Sayso up. */
const OPERATOR: Identity = { account: 'sayso:operator', name: 'Admin', role: 'admin' };

export function isServed(person: Person): boolean {
  return person.active && (person.role !== 'guest' || person.letIn);
}

export function isMember(person: Person): boolean {
  return person.active && person.role !== 'guest';
}

export class People {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** The person behind an account, made on first sight. Their name and role follow the system's. */
  async identify({ account, name, role }: Identity): Promise<Person> {
    const known = await this.#byAccount(this.store.db, account);
    if (known?.name === name && known.role === role) return known;
    return this.store.transaction(async (tx) => {
      const id = (await this.#byAccount(tx, account))?.id ?? newId('p');
      await tx
        .insertInto('identities')
        .values({ account, person_id: id })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      // Read again: on Postgres another process may have claimed the account first.
      const owner = await tx
        .selectFrom('identities')
        .select('person_id')
        .where('account', '=', account)
        .executeTakeFirstOrThrow();
      const row = await tx
        .insertInto('people')
        .values({ id: owner.person_id, name, role, active: 1, let_in: 0, created_at: this.clock() })
        .onConflict((conflict) => conflict.column('id').doUpdateSet({ name, role }))
        .returningAll()
        .executeTakeFirstOrThrow();
      return personOf(row);
    });
  }

  firstAdmin(): Promise<Person> {
    return this.identify(OPERATOR);
  }

  async get(id: string): Promise<Person | undefined> {
    const row = await this.store.db.selectFrom('people').selectAll().where('id', '=', id).executeTakeFirst();
    return row && personOf(row);
  }

  /** The id of the person behind each account that is known. */
  async ownersOf(accounts: readonly string[]): Promise<Map<string, string>> {
    if (accounts.length === 0) return new Map();
    const rows = await this.store.db.selectFrom('identities').selectAll().where('account', 'in', accounts).execute();
    return new Map(rows.map(({ account, person_id }) => [account, person_id]));
  }

  async setAccess(id: string, access: Pick<Person, 'active' | 'letIn'>): Promise<void> {
    const values = { active: access.active ? 1 : 0, let_in: access.letIn ? 1 : 0 } as const;
    await this.store.transaction(async (tx) => {
      await tx.updateTable('people').set(values).where('id', '=', id).execute();
      if (!access.active) await tx.deleteFrom('grants').where('person_id', '=', id).execute();
    });
  }

  async #byAccount(db: Db, account: string): Promise<Person | undefined> {
    const row = await db
      .selectFrom('identities')
      .innerJoin('people', 'people.id', 'identities.person_id')
      .selectAll('people')
      .where('account', '=', account)
      .executeTakeFirst();
    return row && personOf(row);
  }
}

function personOf({ id, name, role, active, let_in }: Selectable<PeopleTable>): Person {
  return { id, name, role, active: active === 1, letIn: let_in === 1 };
}
