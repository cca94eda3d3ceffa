import type { Core } from '../bot/core.js';
import type { Outlet } from '../bot/door.js';
import type { Person } from '../bot/people.js';
import { privateAddress } from '../bot/tell.js';
import { Fault } from '../guard/fault.js';
import { mayBeGranted } from '../guard/grant.js';
import type { Scope } from '../guard/label.js';
import { partScope } from '../guard/label.js';
import type { QuoteSource } from '../memory/quotes/sources.js';
import { readableScopes, unpackScopes } from '../store/scopes.js';
import type { JobSource } from './job.js';
import { EVERYTHING } from './job.js';

const ALL_MAIL = /^(?:all )?(?:my )?(?:e-?)?(?:mails?|mailbox|inbox)$/;
const ALL = /^(?:\*|all|everything)$/;

/** What a person's job can read. A mailbox counts before its first sync. */
export async function sourcesFor(core: Core, person: Person): Promise<QuoteSource[]> {
  const all = await core.sources.readableBy(core.directory.viewer(person), true);
  return all.filter(
    ({ excluded, kind, count, synced_at }) => !excluded && (kind === 'mailbox' || count > 0 || synced_at !== null),
  );
}

/** The sources that a person means by these words, among those that they may read. */
export async function readSources(core: Core, person: Person, typed: readonly string[]): Promise<JobSource[]> {
  const all = await sourcesFor(core, person);
  const chosen = new Map<string, JobSource>();
  for (const [index, text] of typed
    .map((one) => one.trim())
    .filter(Boolean)
    .entries()) {
    if (ALL.test(text.toLowerCase())) return [{ key: EVERYTHING, name: 'every mailbox and channel that you may read' }];
    const found = await sourcesMeant(core, person, all, text);
    if (found.length === 0) {
      throw new Fault(
        ALL_MAIL.test(text.toLowerCase())
          ? 'No mailbox of yours is connected. Connect one on the Mail page first.'
          : `Source ${index + 1} of ${typed.length} is not known. Give "mail", a mailbox's address, "everything", or a #channel that both you and I are in.`,
      );
    }
    for (const { key, name } of found) chosen.set(key, { key, name });
  }
  return [...chosen.values()];
}

async function sourcesMeant(
  core: Core,
  person: Person,
  live: readonly QuoteSource[],
  typed: string,
): Promise<QuoteSource[]> {
  const text = typed.toLowerCase();
  const firstOf = (...lists: QuoteSource[][]): QuoteSource[] => lists.find((list) => list.length > 0) ?? [];
  if (text === 'slack') return live.filter(({ system, kind }) => system === 'slack' && kind === 'sync');
  if (ALL_MAIL.test(text)) {
    const boxes = live.filter(({ kind }) => kind === 'mailbox');
    const own = core.store.db
      .selectFrom('mailboxes')
      .select('id')
      .where('person_id', '=', person.id)
      .where('kind', '=', 'personal');
    const keys = (await own.execute()).map(({ id }) => `mail:${id}`);
    return firstOf(
      boxes.filter(({ key }) => keys.includes(key)),
      boxes,
      live.filter(({ system }) => system === 'mail'),
    );
  }
  const id = /(?:^#?|\()([CG][A-Z\d]{2,})\)?$/.exec(typed)?.[1];
  const named = (name: string): QuoteSource[] =>
    live.filter((source) => [name, `#${name}`].includes(source.name.toLowerCase()));
  return firstOf(
    live.filter(({ key }) => key === typed || key === `slack:${id}`),
    named(text),
    named(`${text} (export)`),
  );
}

/** A job's sources as they are now, and the names of those that its owner can no longer read. */
export async function sourcesNow(
  core: Core,
  owner: Person,
  chosen: readonly JobSource[],
): Promise<{ sources: QuoteSource[]; lost: string[] }> {
  const isEverything = chosen.some(({ key }) => key === EVERYTHING);
  if (isEverything) {
    return { sources: (await sourcesFor(core, owner)).filter(({ kind }) => kind !== 'import'), lost: [] };
  }
  const found = (await Promise.all(chosen.map(({ key }) => core.sources.find(key)))).flatMap((source) => source ?? []);
  const readable = new Set(await readableScopes(found, core.directory.viewer(owner)));
  const sources = found.filter(({ scopes }) => readable.has(scopes));
  return {
    sources,
    lost: chosen.filter(({ key }) => !sources.some((source) => source.key === key)).map(({ name }) => name),
  };
}

export const TO_OWNER = 'me';

export async function readOutlet(core: Core, person: Person, text: string): Promise<Outlet> {
  const typed = text.trim();
  if (/^(?:|me|myself|here|(?:slack )?dm|slack)$/i.test(typed)) {
    const address = await privateAddress(core, person.id);
    if (!address) throw new Fault('I have no way to reach you.');
    return {
      typed: TO_OWNER,
      name: address.door === 'slack' ? 'your direct messages in Slack' : 'a chat on the page',
      address,
    };
  }
  for (const door of core.doors.values()) {
    const outlet = await door.outlet?.(typed, person);
    if (outlet) return outlet;
  }
  throw new Fault(
    'That is no place to report to. Give "me", "mail", "page", a mail address or, with Slack connected, a #channel.',
  );
}

/** The label of what a job reads in a source. A private import has one of its own, so that a grant for it opens nothing else. */
export function scopesOf({ seq, scopes }: QuoteSource): Scope[] {
  return unpackScopes(scopes).map((scope) =>
    mayBeGranted(scope) ? scope : partScope(scope.slice('person:'.length), String(seq)),
  );
}
