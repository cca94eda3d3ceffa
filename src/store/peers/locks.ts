import { sql } from 'kysely';

/** The first keys of Sayso's advisory locks in Postgres. */
export const LOCKS = { serving: 41_411, member: 41_412, lead: 41_413, starting: 41_414 } as const;

/** The ids of the processes that serve this database now. */
export const LIVE_PEERS = sql<number>`(select objid::bigint from pg_locks where locktype = 'advisory' and classid = ${sql.lit(LOCKS.member)} and granted
  and database = (select oid from pg_database where datname = current_database()))`;

/** Postgres ends a connection that holds a lock and has been silent for this long, so that a frozen process keeps none. */
export const GONE_AFTER = '30s';
export const BEAT_MS = 2_000;
