import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

/** With this set to a Postgres server's URL, every test runs there in place of SQLite. */
export const SERVER = process.env.SAYSO_TEST_POSTGRES;

export const QUIET = { info() {}, warn() {}, error() {} };

async function onServer(statement) {
  const client = new pg.Client(SERVER);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** A data folder and an empty database. */
export async function freshDatabase(server = SERVER) {
  const home = mkdtempSync(join(tmpdir(), 'sayso-'));
  const name = `sayso_${randomUUID().replaceAll('-', '')}`;
  if (server) await onServer(`create database ${name}`);
  const url = server && new URL(name, server).href;
  return {
    home,
    env: { SAYSO_HOME: home, ...(url && { DATABASE_URL: url }) },
    location: url ? { url } : { file: join(home, 'sayso.db') },
    async drop() {
      rmSync(home, { recursive: true, force: true });
      if (server) await onServer(`drop database ${name} with (force)`);
    },
  };
}
