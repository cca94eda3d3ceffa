import type { Location } from '../store.js';
import type { Peers, Release } from './peers.js';
import { ON_ITS_OWN } from './peers.js';

/** Undefined while the database is held by somebody who must have it alone. */
export async function joinPeers(location: Location): Promise<Peers | undefined> {
  if ('url' in location) return (await import('./postgres-peers.js')).joinOnPostgres(location.url);
  const leave = await holdAlone(location);
  return leave && { ...ON_ITS_OWN, leave };
}

/** Keeps every server off the database. Undefined while one is on it. */
export async function holdAlone(location: Location): Promise<Release | undefined> {
  if ('url' in location) return (await import('./postgres-peers.js')).holdPostgres(location.url);
  return (await import('../sqlite.js')).lockFile(`${location.file}.lock`);
}
