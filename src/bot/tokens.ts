import { Fault } from '../guard/fault.js';
import { stripInvisible } from '../guard/invisible.js';
import type { Reach, Scope } from '../guard/label.js';
import { partScope } from '../guard/label.js';
import { DAY } from '../store/clock.js';
import { unpackScopes } from '../store/scopes.js';
import type { Core } from './core.js';
import type { Person } from './people.js';
import { isMember } from './people.js';
import { excerpt } from './say.js';
import type { Method, Session } from './sign-ins.js';
import { endSignIns, issue, signInFor } from './sign-ins.js';

export const TOKEN_DAYS = 90;
export const MAX_TOKEN_DAYS = 365;
const MAX_TOKENS = 50;
const MAX_NAME = 80;
/** A token's last use is written down no more often than this. */
const USE_NOTED_MS = 60_000;

export type Token = {
  readonly id: string;
  readonly name: string;
  readonly reach: readonly Reach[];
  readonly usedAt?: number;
  readonly expiresAt: number;
};

/** A program that has shown a token. `person` is narrowed to the token's scopes. */
export type Caller = {
  readonly token: Token;
  readonly person: Person;
  /** Of what the program itself says. Its person and this one token may read that. */
  readonly scope: Scope;
};

export type TokenForm = { readonly name: string; readonly scopes: readonly string[]; readonly days: number };

/** What a person can put on a token's list, each with its words. */
export async function reachOpenTo(core: Core, person: Person): Promise<Map<Reach, string>> {
  const sources = await core.sources.readableBy(core.directory.viewer(person), true);
  const narrow = sources.flatMap(({ scopes, name }) =>
    unpackScopes(scopes).flatMap((scope): [Reach, string][] =>
      /^(?:channel|mail):/.test(scope) ? [[scope, name]] : [],
    ),
  );
  return new Map<Reach, string>([
    ['workspace', 'the workspace'],
    ['private', 'your private memories and jobs'],
    ...narrow,
    ['everything', 'everything that you may read'],
  ]);
}

export function describeReach(open: ReadonlyMap<Reach, string>, { reach }: Token): string {
  return reach.map((entry) => open.get(entry) ?? 'a source that you can no longer read').join(', ');
}

/** Gives the token itself, which is shown once. `method` is how its person signed in. */
export async function makeToken(core: Core, person: Person, form: TokenForm, method: Method): Promise<string> {
  const name = stripInvisible(form.name).replace(/\s+/g, ' ').trim();
  if (!isMember(person)) throw new Fault('Only an active member can have a token.');
  if (name === '' || name.length > MAX_NAME) throw new Fault(`Name the token, in at most ${MAX_NAME} characters.`);
  if (!(Number.isInteger(form.days) && form.days >= 1 && form.days <= MAX_TOKEN_DAYS))
    throw new Fault(`A token lasts from 1 to ${MAX_TOKEN_DAYS} days.`);
  if (form.scopes.length === 0) throw new Fault('Choose at least one scope for the token.');
  if ((await tokensOf(core, person)).length >= MAX_TOKENS)
    throw new Fault(`One person has at most ${MAX_TOKENS} tokens. Revoke one first.`);
  const open = [...(await reachOpenTo(core, person))];
  const reach = form.scopes.map((text) => {
    const typed = text.trim().toLowerCase();
    const [found, other] = open.filter(([entry, words]) =>
      [entry, words, words.replace(/^#/, '')].some((one) => one.toLowerCase() === typed),
    );
    if (found && !other) return found[0];
    const names = open.map(([entry, words]) => (entry.includes(':') ? `${words} (${entry})` : entry));
    throw new Fault(
      `${excerpt(text)} is no scope that you can give, or fits several. Choose from: ${names.join(', ')}.`,
    );
  });
  return core.store.transaction(async (tx) => {
    const entry = { personId: person.id, subject: 'token', verdict: 'made', reason: 'Its holder said so.' };
    await core.audit.record(tx, { ...entry, detail: { name, scopes: reach } });
    const row = {
      kind: 'token',
      person_id: person.id,
      method,
      name,
      reach: JSON.stringify([...new Set(reach)]),
    } as const;
    return issue(core, tx, row, form.days * DAY);
  });
}

export async function tokensOf(core: Core, person: Person): Promise<Token[]> {
  return (await liveTokens(core).where('person_id', '=', person.id).orderBy('created_at').execute()).map(tokenOf);
}

/** Takes its id or its name. */
export async function revokeToken(core: Core, person: Person, typed: string): Promise<Token> {
  const [token, other] = (await tokensOf(core, person)).filter(({ id, name }) => id === typed || name === typed);
  if (!token) throw new Fault('You have no such token. It may have ended already.');
  if (other) throw new Fault('Several of your tokens have that name. Give its id.');
  await endSignIns(core, person.id, token.id);
  const entry = { personId: person.id, subject: 'token', verdict: 'revoked', reason: 'Its holder said so.' };
  await core.audit.record(core.store.db, { ...entry, detail: { name: token.name } });
  return token;
}

export const NO_SUCH_TOKEN =
  'That token is unknown, revoked or expired. Make a new one on your account page, or with `sayso token add`.';

export async function callerWith(core: Core, secret: string): Promise<Caller | undefined> {
  const found = await signInFor(core, 'token', secret);
  if (!found) return undefined;
  const { session, person } = found;
  const now = core.clock();
  if (now - (session.used_at ?? 0) > USE_NOTED_MS)
    await core.store.db.updateTable('sign_ins').set({ used_at: now }).where('id', '=', session.id).execute();
  return callerOf(session, person);
}

/** For a request that has waited: its token may have ended since. */
export async function callerById(core: Core, tokenId: string): Promise<Caller | undefined> {
  const row = await liveTokens(core).where('id', '=', tokenId).executeTakeFirst();
  const person = row && (await core.people.get(row.person_id));
  return row && person && isMember(person) ? callerOf(row, person) : undefined;
}

function liveTokens({ store, clock }: Core) {
  return store.db.selectFrom('sign_ins').selectAll().where('kind', '=', 'token').where('expires_at', '>', clock());
}

function callerOf(row: Session, person: Person): Caller {
  const token = tokenOf(row);
  const scope = partScope(person.id, token.id);
  return { token, scope, person: { ...person, reach: [...token.reach, scope] } };
}

function tokenOf({ id, name, reach, used_at, expires_at }: Session): Token {
  return {
    id,
    name: name ?? '',
    reach: JSON.parse(reach ?? '[]'),
    usedAt: used_at ?? undefined,
    expiresAt: expires_at,
  };
}
