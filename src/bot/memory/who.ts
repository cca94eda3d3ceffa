import { Fault } from '../../guard/fault.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import type { Core } from '../core.js';
import type { Person } from '../people.js';

/** Somebody as the memory knows them. Most authors of quotes have never spoken to Sayso, and have no `personId`. */
export type Who = {
  readonly personId?: string;
  readonly accounts: readonly string[];
  readonly names: readonly string[];
  /** Another account goes by one of those names, and may be the same person. */
  readonly hasNamesake: boolean;
};

/** Takes "me", a mention, a Slack id, a mail address or a whole name. A name that two people have is refused. */
export async function whoIs(core: Core, asker: Person, typed: string, sources: readonly QuoteSource[]): Promise<Who> {
  const wanted = typed.trim().replace(/^@/, '').toLowerCase();
  const id = /(?:^@?|\()([UW][A-Z\d]{2,})\)?$/.exec(typed.trim())?.[1];
  const given = id ? `slack:${id}` : wanted.includes('@') ? `mail:${wanted}` : undefined;
  const authors = new Map<string, Set<string>>();
  for (const { seq } of sources)
    for await (const { account, author } of core.removal.scan(seq))
      authors.getOrInsertComputed(account, () => new Set()).add(author);
  const plain = (name: string): string => name.toLowerCase().replace(/ \(.*\)$/, '');
  const isNamed = (name: string): boolean => plain(name) === wanted;

  // Each match is a person's id or, for somebody whom Sayso does not know, their account.
  const ownerOf = async (account: string): Promise<string | undefined> =>
    account.startsWith('mail:')
      ? (await core.directory.personAt(account.slice('mail:'.length)))?.id
      : (await core.people.ownersOf([account])).get(account);
  const matches = new Set<string>();
  const add = async (account: string): Promise<void> => {
    const owner = await ownerOf(account);
    if (owner || authors.has(account)) matches.add(owner ?? account);
  };
  if (wanted === 'me') matches.add(asker.id);
  else if (given) await add(given);
  else {
    for (const [account, names] of authors) if ([...names].some(isNamed)) await add(account);
    for (const person of await core.people.all()) if (isNamed(person.name)) matches.add(person.id);
  }

  const [match, other] = matches;
  // This may be said in a channel, so it gives away no address.
  const ids = [...matches].flatMap((one) => /^slack:(\w+)$/.exec(one)?.[1] ?? []).slice(0, 5);
  if (other)
    throw new Fault(
      `Several accounts have that name. Give each by its Slack id${ids.length > 0 ? ` (${ids.join(', ')})` : ''} or its mail address.`,
    );
  if (!match) throw new Fault('I know nobody by that name. Give a whole name, a Slack id or a mail address.');
  const person = await core.people.get(match);
  const accounts = person
    ? [...(await core.people.accountsOf(person.id)), ...(person.address ? [`mail:${person.address}`] : [])]
    : [match];
  const names = [...(person ? [person.name] : []), ...accounts.flatMap((account) => [...(authors.get(account) ?? [])])];
  const plainNames = new Set(names.map(plain));
  const hasNamesake = [...authors].some(
    ([account, used]) => !accounts.includes(account) && [...used].some((name) => plainNames.has(plain(name))),
  );
  return { personId: person?.id, accounts, names, hasNamesake };
}
