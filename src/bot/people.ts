import { type RawBuilder, type Selectable, sql, type Updateable } from 'kysely';
import type { Reach } from '../guard/label.js';
import { personScope } from '../guard/label.js';
import type { Clock } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Db, PeopleTable } from '../store/schema.js';
import type { Store } from '../store/store.js';

type Role = PeopleTable['role'];

export type Person = {
  readonly id: string;
  readonly name: string;
  /** Their mail address, in lower case. */
  readonly address?: string;
  readonly role: Role;
  readonly active: boolean;
  /** An admin has let this guest in. */
  readonly letIn: boolean;
  /** Their own system makes them an admin, so Sayso cannot take that away. */
  readonly isAdminThere: boolean;
  readonly signedInAt?: number;
  /** Set while they act through a token. They can then read nothing beyond these scopes. */
  readonly reach?: readonly Reach[];
};

/** Somebody as a connected system knows them. The account is `system:id`, and the system vouches for the address. */
export type Identity = Pick<Person, 'name' | 'role' | 'address'> & { readonly account: string };

type Row = Selectable<PeopleTable>;

/** Whoever can run commands on this machine set Sayso up. */
const OPERATOR = 'sayso:operator';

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

  /** The person behind an account, made on first sight. Their name, role and address follow the system's. */
  async identify({ account, name, role, address }: Identity): Promise<Person> {
    const known = await byAccount(this.store.db, account);
    if (known?.name === name && known.role === role && (!address || known.address === address)) return personOf(known);
    return this.store.transaction(async (tx) => {
      const holder = address ? await byAddress(tx, address) : undefined;
      // An address can pass to a new colleague. They must not become the person who had it before.
      const system = account.slice(0, account.indexOf(':') + 1);
      const isSame =
        holder && role !== 'guest' && !(await accountsOf(tx, holder.id)).some((other) => other.startsWith(system));
      const { id } =
        (await byAccount(tx, account)) ?? (await link(tx, account, isSame ? holder : await this.#add(tx, name)));
      // The admin who invited them saw their link, and must not be carried into what they can read in this system.
      if (isSame && holder.id === id && !(await accountsOf(tx, id)).includes(OPERATOR)) await endPowers(tx, id);
      if (holder && holder.id !== id) await update(tx, holder.id, { address: null });
      return personOf(await update(tx, id, { name, role, address }));
    });
  }

  /** The person at the terminal. `address` says who they are elsewhere. */
  async firstAdmin(address?: string): Promise<Person> {
    const known = await byAccount(this.store.db, OPERATOR);
    if (known && (!address || known.address === address)) return personOf(known);
    return this.store.transaction(async (tx) => {
      const before = await byAccount(tx, OPERATOR);
      const isNameless = before && (await accountsOf(tx, before.id)).length === 1;
      const holder = address ? await byAddress(tx, address) : before;
      const admin = holder ?? (isNameless ? before : await this.#add(tx, 'Admin'));
      if (isNameless && before.id !== admin.id) await merge(tx, before.id, admin.id);
      if (before && !isNameless && before.id !== admin.id) await update(tx, before.id, { appointed: 0 });
      await link(tx, OPERATOR, admin);
      return personOf(await update(tx, admin.id, { appointed: 1, active: 1, address }));
    });
  }

  async get(id: string): Promise<Person | undefined> {
    const row = await this.store.db.selectFrom('people').selectAll().where('id', '=', id).executeTakeFirst();
    return row && personOf(row);
  }

  accountsOf(id: string): Promise<string[]> {
    return accountsOf(this.store.db, id);
  }

  /** The id of the person behind each account that is known. */
  async ownersOf(accounts: readonly string[]): Promise<Map<string, string>> {
    if (accounts.length === 0) return new Map();
    const rows = await this.store.db.selectFrom('identities').selectAll().where('account', 'in', accounts).execute();
    return new Map(rows.map(({ account, person_id }) => [account, person_id]));
  }

  async withAddress(address: string): Promise<Person | undefined> {
    const row = await byAddress(this.store.db, address);
    return row && personOf(row);
  }

  async all(): Promise<Person[]> {
    return (await this.store.db.selectFrom('people').selectAll().orderBy('name').execute()).map(personOf);
  }

  invite(name: string, address: string): Promise<Person> {
    return this.store.transaction(async (tx) =>
      personOf(await update(tx, (await this.#add(tx, name)).id, { address })),
    );
  }

  async set(id: string, field: 'appointed' | 'let_in' | 'active', value: boolean): Promise<void> {
    await update(this.store.db, id, { [field]: value ? 1 : 0 });
  }

  deactivate(id: string): Promise<void> {
    return this.store.transaction(async (tx) => {
      await update(tx, id, { active: 0 });
      await endPowers(tx, id);
    });
  }

  #add(tx: Db, name: string): Promise<Row> {
    const row = {
      id: newId('p'),
      name,
      role: 'member',
      appointed: 0,
      active: 1,
      let_in: 0,
      created_at: this.clock(),
    } as const;
    return tx.insertInto('people').values(row).returningAll().executeTakeFirstOrThrow();
  }
}

function byAccount(db: Db, account: string): Promise<Row | undefined> {
  const people = db
    .selectFrom('identities')
    .innerJoin('people', 'people.id', 'identities.person_id')
    .selectAll('people');
  return people.where('account', '=', account).executeTakeFirst();
}

function byAddress(db: Db, address: string): Promise<Row | undefined> {
  return db.selectFrom('people').selectAll().where('address', '=', address).executeTakeFirst();
}

async function accountsOf(db: Db, id: string): Promise<string[]> {
  return (await db.selectFrom('identities').select('account').where('person_id', '=', id).execute()).map(
    ({ account }) => account,
  );
}

function update(tx: Db, id: string, values: Updateable<PeopleTable>): Promise<Row> {
  return tx.updateTable('people').set(values).where('id', '=', id).returningAll().executeTakeFirstOrThrow();
}

async function link(tx: Db, account: string, person: Row): Promise<Row> {
  // On Postgres, two first sights of one account can race. The primary key fails the second, which is tried again.
  if (account === OPERATOR) await tx.deleteFrom('identities').where('account', '=', account).execute();
  await tx.insertInto('identities').values({ account, person_id: person.id }).execute();
  return person;
}

/** Ends all that lets somebody act in this person's name. */
async function endPowers(tx: Db, id: string): Promise<void> {
  await tx.deleteFrom('sign_ins').where('person_id', '=', id).execute();
  await tx.deleteFrom('grants').where('person_id', '=', id).execute();
  await tx
    .updateTable('jobs')
    .set({ paused: "Its owner's access has changed.", asked: null })
    .where('person_id', '=', id)
    .execute();
  const waiting = tx.updateTable('calls').where('person_id', '=', id).where('state', '=', 'held');
  await waiting.set({ state: 'lapsed', outcome: "Not done: its asker's access has changed." }).execute();
}

/** Two records turn out to be one person. The old scope becomes an account of theirs, so no label has to be rewritten. */
async function merge(tx: Db, from: string, into: string): Promise<void> {
  await tx
    .insertInto('identities')
    .values({ account: personScope(from), person_id: into })
    .execute();
  for (const table of [
    'runs',
    'calls',
    'grants',
    'flags',
    'audit',
    'memories',
    'memory_history',
    'sign_ins',
    'chat',
    'mailboxes',
    'mailbox_readers',
    'jobs',
  ] as const) {
    await tx.updateTable(table).set({ person_id: into }).where('person_id', '=', from).execute();
  }
  await tx.updateTable('memories').set({ order_for: into }).where('order_for', '=', from).execute();
  // A chat's thread and address hold its person's id.
  const renamed = (column: string): RawBuilder<string> => sql`replace(${sql.ref(column)}, ${from}, ${into})`;
  await tx
    .updateTable('chat')
    .set({ thread: renamed('thread') })
    .where('person_id', '=', into)
    .execute();
  await tx
    .updateTable('runs')
    .set({ thread: renamed('thread'), seat: renamed('seat') })
    .where('person_id', '=', into)
    .execute();
  await tx.deleteFrom('people').where('id', '=', from).execute();
}

function personOf({ id, name, address, role, appointed, active, let_in, signed_in_at }: Row): Person {
  const isAppointed = appointed === 1 && role !== 'guest';
  return {
    id,
    name,
    address: address ?? undefined,
    role: isAppointed ? 'admin' : role,
    active: active === 1,
    letIn: let_in === 1,
    isAdminThere: role === 'admin',
    signedInAt: signed_in_at ?? undefined,
  };
}
