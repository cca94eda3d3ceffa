import { createHash, randomBytes } from 'node:crypto';
import type { Selectable } from 'kysely';
import { Fault } from '../guard/fault.js';
import { DAY } from '../store/clock.js';
import { newId } from '../store/ids.js';
import type { Db, SignInsTable } from '../store/schema.js';
import type { Core } from './core.js';
import { isMember, type Person } from './people.js';

export const LINK_MINUTES = 15;
export const INVITATION_DAYS = 7;
export const SESSION_DAYS = 30;

export type Method = SignInsTable['method'];
export type Session = Selectable<SignInsTable>;

/** A link that signs a person in, once. It is a credential: give it to that person alone, and store it nowhere. */
export async function signInLink(core: Core, person: Person, method: Method): Promise<string> {
  if (!isMember(person)) throw new Fault('Only an active member can sign in to the page.');
  const lifetime = method === 'invitation' ? INVITATION_DAYS * DAY : LINK_MINUTES * 60_000;
  const token = await issue(core, core.store.db, { kind: 'link', person_id: person.id, method }, lifetime);
  return `${core.pageUrl}/sign-in?token=${token}`;
}

/** Whose link or session a token is. Looking spends nothing, so a mail scanner that opens a link does no harm. */
export async function signInFor(
  core: Core,
  kind: Session['kind'],
  token: string,
): Promise<{ session: Session; person: Person } | undefined> {
  const session = await core.store.db
    .selectFrom('sign_ins')
    .selectAll()
    .where('hash', '=', hashOf(token))
    .where('kind', '=', kind)
    .where('expires_at', '>', core.clock())
    .executeTakeFirst();
  const person = session && (await core.directory.current(session.person_id));
  return session && person && isMember(person) ? { session, person } : undefined;
}

/** Spends a link, and gives the token of its session. */
export async function spendLink(core: Core, token: string, browser: string): Promise<string | undefined> {
  const link = await signInFor(core, 'link', token);
  if (!link) return undefined;
  const { numDeletedRows } = await core.store.db
    .deleteFrom('sign_ins')
    .where('id', '=', link.session.id)
    .executeTakeFirst();
  return numDeletedRows > 0n ? openSession(core, link.person, link.session.method, browser) : undefined;
}

export function openSession(core: Core, person: Person, method: Method, browser: string): Promise<string> {
  return core.store.transaction(async (tx) => {
    // The admin who invited this person saw their link. Once they prove who they are, whoever used it is signed out.
    if (method !== 'invitation')
      await tx.deleteFrom('sign_ins').where('person_id', '=', person.id).where('method', '=', 'invitation').execute();
    await tx.updateTable('people').set({ signed_in_at: core.clock() }).where('id', '=', person.id).execute();
    await core.audit.record(tx, {
      personId: person.id,
      subject: 'sign-in',
      verdict: 'signed in',
      reason: `By ${METHOD_WORDS[method]}.`,
    });
    return issue(core, tx, { kind: 'session', person_id: person.id, method, name: browser }, SESSION_DAYS * DAY);
  });
}

export const METHOD_WORDS: Record<Method, string> = {
  terminal: 'a link from the terminal',
  slack: 'a link from Slack',
  invitation: 'an invitation',
  oidc: 'single sign-on',
};

export function sessionsOf({ store, clock }: Core, person: Person): Promise<Session[]> {
  const own = store.db
    .selectFrom('sign_ins')
    .selectAll()
    .where('person_id', '=', person.id)
    .where('kind', '=', 'session');
  return own.where('expires_at', '>', clock()).orderBy('created_at', 'desc').execute();
}

/** Ends one of a person's sign-ins or, without an id, all of them, their unused links and their tokens. */
export async function endSignIns({ store }: Core, personId: string, id?: string): Promise<void> {
  const own = store.db.deleteFrom('sign_ins').where('person_id', '=', personId);
  await (id === undefined ? own : own.where('id', '=', id)).execute();
}

export async function sweepSignIns({ store, clock }: Core): Promise<void> {
  await store.db.deleteFrom('sign_ins').where('expires_at', '<=', clock()).execute();
}

/** Gives the secret, which is kept nowhere. */
export async function issue(
  { clock }: Core,
  db: Db,
  row: Pick<Session, 'kind' | 'person_id' | 'method'> & Partial<Pick<Session, 'name' | 'reach'>>,
  lifetime: number,
): Promise<string> {
  // The prefix lets the scrubber, and other people's scanners, know a token.
  const token = (row.kind === 'token' ? 'sayso_' : '') + randomBytes(32).toString('hex');
  const now = clock();
  await db
    .insertInto('sign_ins')
    .values({ ...row, id: newId('s'), hash: hashOf(token), created_at: now, expires_at: now + lifetime })
    .execute();
  return token;
}

function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}
