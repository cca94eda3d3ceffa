import { Fault } from '../../guard/fault.js';
import { exportKey } from '../../memory/quotes/quote.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import { unpackScopes } from '../../store/scopes.js';
import type { Core } from '../core.js';
import type { Person } from '../people.js';

export const IS_MAILBOX = 'That is a mailbox. Its owner can choose its folders, or disconnect it, on the Mail page.';

/** For a source that the person may read. One that they alone may read is theirs. A mailbox is looked after on the Mail page. */
export function mayManage(person: Person, { scopes, kind }: QuoteSource): boolean {
  return kind !== 'mailbox' && (person.role === 'admin' || scopes.startsWith('person:'));
}

/** Takes its number, its name or a channel's id. One that the person may not read does not exist. */
export async function sourceNamed(core: Core, person: Person, typed: string): Promise<QuoteSource> {
  const wanted = typed.trim().toLowerCase();
  const id = /(?:^#?|\()([CG][A-Z\d]{2,})\)?$/.exec(typed.trim())?.[1];
  const all = await core.sources.readableBy(core.directory.viewer(person));
  const [source, other] = all.filter(
    ({ seq, name, key, kind }) =>
      String(seq) === wanted ||
      [wanted, `#${wanted}`].includes(name.toLowerCase()) ||
      (kind === 'sync' && key.endsWith(`:${id}`)),
  );
  if (other) throw new Fault('Several sources have that name. Give its number, which `sayso memory sources` lists.');
  if (!source)
    throw new Fault('You can read no source of that name. `sayso memory sources` and the Sources page list them.');
  return source;
}

/** An excluded channel's quotes are deleted, and it is not read again until it is included. Its facts stay. */
export async function setExcluded(core: Core, admin: Person, name: string, excluded: boolean): Promise<string> {
  if (admin.role !== 'admin') throw new Fault('Only an admin can exclude or include a channel.');
  const source = await sourceNamed(core, admin, name);
  if (source.kind === 'mailbox') throw new Fault(IS_MAILBOX);
  if (source.kind !== 'sync') throw new Fault('That is an import, and is not synced. Forget it instead.');
  if (Boolean(source.excluded) !== excluded) {
    await core.sources.set(source.seq, { excluded: excluded ? 1 : 0, ...(!excluded && { synced_at: 0 }) });
    const entry = {
      personId: admin.id,
      subject: 'memory',
      verdict: excluded ? 'excluded' : 'included',
      reason: 'An admin said so.',
    };
    await core.audit.record(core.store.db, {
      ...entry,
      detail: { source: source.name },
      scopes: unpackScopes(source.scopes),
    });
  }
  if (excluded) {
    await core.removal.empty(source.seq);
    await emptyExportOf(core, source);
  }
  await core.store.emptyJournal();
  return excluded
    ? `${source.name} is excluded, and its quotes are deleted.`
    : `${source.name} is included again. Its history follows shortly.`;
}

/** Says how many records went. */
export async function emptyExportOf(core: Core, synced: QuoteSource): Promise<number> {
  const exported = await core.sources.find(exportKey(synced.key));
  return exported ? core.removal.empty(exported.seq) : 0;
}

/** Where a source stands, in a few words. */
export function progressOf({ kind, excluded, cursor, synced_at, problem }: QuoteSource): {
  state: 'ok' | 'off' | 'warning' | 'failing';
  words: string;
} {
  if (excluded) return { state: 'off', words: 'Excluded' };
  if (problem) return { state: 'failing', words: problem };
  if (kind === 'import')
    return synced_at
      ? { state: 'ok', words: 'Imported' }
      : { state: 'warning', words: 'Partly imported. Import it again to go on' };
  if (synced_at) return { state: 'ok', words: 'Up to date' };
  if (kind === 'mailbox') return { state: 'warning', words: 'Being read' };
  const reached: unknown = JSON.parse(cursor ?? '{}').reached;
  return {
    state: 'warning',
    words:
      typeof reached === 'number'
        ? `Read back to ${new Date(reached / 1_000).toISOString().slice(0, 10)}`
        : 'Waiting to be read',
  };
}
