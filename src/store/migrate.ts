import { type Kysely, type Migration, Migrator } from 'kysely';
import { Fault } from '../guard/fault.js';
import { initial } from './migrations/initial.js';
import type { Db, Dialect } from './schema.js';

const MIGRATIONS = { '001-initial': initial };

export async function migrate(db: Db, dialect: Dialect): Promise<void> {
  const migrations = Object.entries(MIGRATIONS).map(([name, up]): [string, Migration] => [
    name,
    { up: (target: Kysely<unknown>) => up(target, dialect) },
  ]);
  const provider = { getMigrations: async () => Object.fromEntries(migrations) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error instanceof Error && error.message.includes('corrupted migrations')) {
    throw new Fault('This database was written by a newer Sayso. Upgrade Sayso to open it.');
  }
  if (error) throw error;
}
