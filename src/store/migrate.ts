import { type Kysely, sql } from 'kysely';
import { type Migration, Migrator } from 'kysely/migration';
import { initial } from './migrations/initial.js';
import type { Dialect } from './schema.js';
import type { Store } from './store.js';

/** By name, in order. One that has been released never changes. */
export type Migrations = Readonly<Record<string, (db: Kysely<unknown>, dialect: Dialect) => Promise<void>>>;

export const MIGRATIONS: Migrations = { '001-initial': initial };

/** The names of the migrations that a database has had. It writes nothing. */
export async function appliedTo({ db, dialect }: Store): Promise<string[]> {
  const known =
    dialect === 'sqlite'
      ? sql`select 1 from sqlite_master where name = 'sayso_migration'`
      : sql`select 1 where to_regclass('sayso_migration') is not null`;
  if ((await known.execute(db)).rows.length === 0) return [];
  return (await sql<{ name: string }>`select name from sayso_migration order by name`.execute(db)).rows.map(
    ({ name }) => name,
  );
}

/** All of them or none. With `upTo`, none after that one. */
export async function migrate({ db, dialect }: Store, all: Migrations, upTo?: string): Promise<void> {
  const migrations = Object.entries(all).map(([name, up]): [string, Migration] => [
    name,
    { up: (target: Kysely<unknown>) => up(target, dialect) },
  ]);
  const migrator = new Migrator({
    db,
    migrationTableName: 'sayso_migration',
    migrationLockTableName: 'sayso_migration_lock',
    provider: { getMigrations: async () => Object.fromEntries(migrations) },
  });
  const { error } = await (upTo ? migrator.migrateTo(upTo) : migrator.migrateToLatest());
  if (error) throw error;
}
