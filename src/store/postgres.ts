import { type Dialect, PostgresDialect } from 'kysely';
import pg from 'pg';
import type { Log } from './log.js';
import { GONE_AFTER } from './peers/locks.js';

export function postgresDialect(url: string, log: Log): Dialect {
  const types = new pg.TypeOverrides();
  // Times and counts are bigint, and all far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({ connectionString: url, types, connectionTimeoutMillis: 10_000, keepAlive: true });
  pool.on('connect', (client) => {
    // One that is in use fails its query instead, and emits the error as well.
    client.on('error', () => undefined);
    client.query(`set idle_in_transaction_session_timeout = '${GONE_AFTER}'`).catch(() => undefined);
  });
  // Without a listener, an idle connection that the server drops would end the process.
  pool.on('error', (error) => log.warn({ err: error }, 'Postgres dropped an idle connection'));
  return new PostgresDialect({ pool });
}
