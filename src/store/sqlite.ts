import { closeSync, openSync } from 'node:fs';
import Database from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  SqliteAdapter,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely';
import type { Release } from './peers/peers.js';

const MAX_CACHED_STATEMENTS = 500;

export function sqliteDialect(file: string): Dialect {
  // SQLite gives its journal the mode of this file, so the conversations in both are the owner's alone.
  closeSync(openSync(file, 'a', 0o600));
  const database = new Database(file, { timeout: 10_000 });
  database.pragma('synchronous = NORMAL');
  // What is forgotten must leave the file too.
  database.pragma('secure_delete = ON');

  const statements = new Map<string, SqliteStatement>();
  const prepare = (text: string): SqliteStatement => {
    if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
    // SQLite compiles a statement anew each time that a bare parameter is bound to its limit.
    const statement = statements.get(text) ?? database.prepare(text.replace(/\blimit \?/g, '$& + 0'));
    statements.set(text, statement);
    return statement;
  };
  const config = { database: { prepare, close: () => database.close() } };

  return new (class extends SqliteDialect {
    override createDriver(): SqliteDriver {
      return new WriteLockingDriver(config);
    }
    override createAdapter(): SqliteAdapter {
      return new TransactionalAdapter();
    }
  })(config);
}

/** A transaction that reads and then writes fails at once if another process wrote between, so take the lock first. */
class WriteLockingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

/** SQLite can roll a schema change back. Saying so makes a migration all or nothing, and one process at a time. */
class TransactionalAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/** Node has no lock on files, and SQLite has. The system lets go of it when the process ends, however that happens. */
export function lockFile(file: string): Release | undefined {
  const lock = new Database(file, { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('begin exclusive');
    return async () => void lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/** In one transaction, and in place: whoever has the file open goes on with what it holds now. */
export async function overwrite(file: string, source: string): Promise<void> {
  const database = new Database(source);
  await database.backup(file, { progress: ({ remainingPages }) => remainingPages }).finally(() => database.close());
}
