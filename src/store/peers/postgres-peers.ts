import { randomInt } from 'node:crypto';
import pg from 'pg';
import { BEAT_MS, GONE_AFTER, LOCKS } from './locks.js';
import type { News, Peers, Release } from './peers.js';

const CHANNEL = 'sayso';
/** A process that hears nothing from Postgres for this long stops. It must do so before the others count it as gone. */
const GIVE_UP_MS = 15_000;

/** Each lock belongs to one connection, so Postgres itself knows who is alive. */
export async function joinOnPostgres(url: string): Promise<Peers | undefined> {
  const client = await connect(url);
  const id = randomInt(1, 2 ** 31);
  try {
    if (!(await tryLock(client, 'pg_try_advisory_lock_shared', LOCKS.serving))) return void (await client.end());
    if (!(await tryLock(client, 'pg_try_advisory_lock', LOCKS.member, id)))
      throw new Error('Two processes drew one id');
    // This is what frees the work of a machine that has frozen, or lost its network.
    await client.query(`set idle_session_timeout = '${GONE_AFTER}'; listen ${CHANNEL}`);
  } catch (error) {
    await client.end();
    throw error;
  }

  let beat: NodeJS.Timeout | undefined;
  let hasLeft = false;
  const lost = new Promise<void>((resolve) => {
    const lose = (): void => (hasLeft ? undefined : resolve());
    client.on('error', lose).on('end', lose);
    beat = setInterval(() => client.query('select 1').catch(lose), BEAT_MS);
  });
  return {
    id,
    lost,
    tryToLead: () => tryLock(client, 'pg_try_advisory_lock', LOCKS.lead),
    tell: (news) =>
      void client
        .query('select pg_notify($1, $2)', [CHANNEL, JSON.stringify({ ...news, from: id })])
        .catch(() => undefined),
    onNews(listener) {
      client.on('notification', ({ payload }) => {
        const news: News & { from: number } = JSON.parse(payload ?? '{}');
        if (news.from !== id) listener(news);
      });
    },
    async leave() {
      hasLeft = true;
      clearInterval(beat);
      await client.end();
    },
  };
}

export async function holdPostgres(url: string): Promise<Release | undefined> {
  const client = await connect(url);
  const release = (): Promise<void> => client.end();
  return (await tryLock(client, 'pg_try_advisory_lock', LOCKS.serving)) ? release : release().then(() => undefined);
}

async function connect(connectionString: string): Promise<pg.Client> {
  const client = new pg.Client({
    connectionString,
    connectionTimeoutMillis: 10_000,
    query_timeout: GIVE_UP_MS,
    keepAlive: true,
  });
  await client.on('error', () => undefined).connect();
  return client;
}

async function tryLock(client: pg.Client, how: string, key: number, id = 0): Promise<boolean> {
  return (
    (await client.query<{ got: boolean }>(`select ${how}($1::int, $2::int) as got`, [key, id])).rows[0]?.got === true
  );
}
