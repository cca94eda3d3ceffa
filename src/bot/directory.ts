import type { Destination } from '../guard/destination.js';
import { isWithin, isWorkspace, joinScopes, personScope, type Scope, wholePersonScope } from '../guard/label.js';
import { type Audience, allMayRead } from '../guard/readers.js';
import type { Log } from '../store/log.js';
import type { Viewer } from '../store/scopes.js';
import { type Identity, isMember, type People, type Person } from './people.js';

/** A connector's knowledge of who is where, as of now. It answers undefined for what is not its own. */
export interface Roster {
  audienceAt(to: Destination): Promise<Audience | undefined>;
  /** The accounts that may read a channel or a mail. With `lastKnown`, an earlier answer will do. */
  holdersOf(scope: Scope, lastKnown: boolean): Promise<readonly string[] | undefined>;
  nameOf(scope: Scope): Promise<string | undefined>;
  zoneOf?(account: string): Promise<string | undefined>;
  /** Who is behind an account or a mail address now. `gone` is an account of this system that is no longer served. */
  identityOf?(who: { account: string } | { address: string }): Promise<Identity | 'gone' | undefined>;
}

/** A person as a destination. `scope` is that of the place where they have just spoken. */
export function toPerson(
  { id, name, reach }: Pick<Person, 'id' | 'name' | 'reach'>,
  scope?: Scope,
): Destination & { readonly scope: Scope } {
  return { kind: 'person', system: 'sayso', id, name, scope: scope ?? personScope(id), reach };
}

/** Who may read what, across every connected system. Unknown means unreadable. */
export class Directory {
  readonly rosters: Roster[] = [];

  constructor(
    private readonly people: People,
    private readonly log: Log,
  ) {}

  /** Those of the scopes that somebody at the destination may not read. */
  async unreadableAt(to: Destination, read: readonly Scope[], lastKnown = false): Promise<Scope[]> {
    const { reach } = to;
    if (!reach) return this.#closedTo(to, read, lastKnown);
    const within = read.filter((scope) => isWithin(scope, reach));
    const beyond = read.filter((scope) => !isWithin(scope, reach));
    return joinScopes(beyond, await this.#closedTo(to, within, lastKnown));
  }

  async #closedTo(to: Destination, read: readonly Scope[], lastKnown: boolean): Promise<Scope[]> {
    // What was said in a place may be repeated there.
    const scopes = joinScopes(read).filter((scope) => scope !== to.scope);
    if (scopes.length === 0) return [];
    const audience = await this.#audienceAt(to);
    const narrow = scopes.filter((scope) => !isWorkspace(scope));
    if (!audience || audience.open || narrow.length === 0)
      return scopes.filter((scope) => !allMayRead(audience, scope));

    // One person can have several accounts, so both sides are compared as people wherever the person is known.
    const lists = await Promise.all(
      narrow.map((scope) =>
        scope.startsWith('person:')
          ? [wholePersonScope(scope)]
          : this.#ask((roster) => roster.holdersOf(scope, lastKnown)),
      ),
    );
    const accounts = [...audience.readers.map(({ account }) => account), ...lists.flatMap((list) => list ?? [])];
    const owners = await this.people.ownersOf([...new Set(accounts)]);
    const asPerson = (account: string): string => {
      const owner = owners.get(account);
      return owner ? personScope(owner) : account;
    };
    const readers = audience.readers.map((reader) => ({ ...reader, account: asPerson(reader.account) }));
    const holders = new Map(narrow.map((scope, index) => [scope, new Set(lists[index]?.map(asPerson))]));
    return scopes.filter((scope) => !allMayRead({ ...audience, readers }, scope, holders.get(scope)));
  }

  /** Looks memories up for a person, over what everybody at `place` may read. By default that is the person alone. */
  viewer(person: Person, place: Destination = toPerson(person)): Viewer {
    return { personId: person.id, unreadable: (scopes, lastKnown) => this.unreadableAt(place, scopes, lastKnown) };
  }

  /** A person as their systems have them now. Somebody who has been deactivated there is deactivated here. */
  async current(personId: string): Promise<Person | undefined> {
    for (const account of await this.people.accountsOf(personId)) {
      const identity = await this.#ask(async (roster) => roster.identityOf?.({ account }));
      if (identity === 'gone') await this.people.deactivate(personId);
      else if (identity) await this.people.identify(identity);
    }
    return this.people.get(personId);
  }

  /** A person's time zone, where a connected system knows it. */
  async zoneOf(personId: string): Promise<string | undefined> {
    for (const account of await this.people.accountsOf(personId)) {
      const zone = await this.#ask(async (roster) => roster.zoneOf?.(account));
      if (zone) return zone;
    }
    return undefined;
  }

  /** The person whose address this is, here or in a connected system. */
  async personAt(address: string): Promise<Person | undefined> {
    const identity = await this.#ask(async (roster) => roster.identityOf?.({ address }));
    if (identity && identity !== 'gone') return this.people.identify(identity);
    const known = await this.people.withAddress(address);
    const person = known && (await this.current(known.id));
    return person?.address === address ? person : undefined;
  }

  /** Each scope as a source of content, for somebody who may read it. */
  async describe(scopes: readonly Scope[]): Promise<string[]> {
    const describe = async (scope: Scope): Promise<string> => {
      if (isWorkspace(scope)) return 'what only members of the workspace may see';
      if (scope.startsWith('person:')) return 'what only you may see';
      return (await this.#ask((roster) => roster.nameOf(scope))) ?? 'a private source';
    };
    return [...new Set(await Promise.all(joinScopes(scopes).map(describe)))];
  }

  /** Who may read something with these scopes, for somebody who may. */
  async describeReaders(scopes: readonly Scope[]): Promise<string> {
    const narrow = joinScopes(scopes).filter((scope) => !isWorkspace(scope));
    if (narrow.some((scope) => scope.startsWith('person:'))) return 'only you';
    if (narrow.length > 0) return `only those who can read ${(await this.describe(narrow)).join(' and ')}`;
    return scopes.some(isWorkspace) ? 'every member of the workspace' : 'anyone';
  }

  async #audienceAt(to: Destination): Promise<Audience | undefined> {
    if (to.system !== 'sayso') return this.#ask((roster) => roster.audienceAt(to));
    const person = await this.people.get(to.id);
    return person?.active
      ? { open: false, readers: [{ account: personScope(to.id), member: isMember(person) }] }
      : undefined;
  }

  async #ask<Answer>(question: (roster: Roster) => Promise<Answer | undefined>): Promise<Answer | undefined> {
    for (const roster of this.rosters) {
      try {
        const answer = await question(roster);
        if (answer !== undefined) return answer;
      } catch (error) {
        this.log.warn({ err: error }, 'Could not learn who may read something, so it counts as unreadable');
      }
    }
    return undefined;
  }
}
