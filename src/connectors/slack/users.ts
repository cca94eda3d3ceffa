import { z } from 'zod';
import type { Identity, People, Person } from '../../bot/people.js';
import type { Clock } from '../../store/clock.js';
import { type SlackApi, SlackRefusal } from './api.js';
import { Cache } from './cache.js';
import type { Self } from './self.js';

export type User = {
  readonly id: string;
  readonly name: string;
  readonly handles: readonly string[];
  /** An outsider comes through Slack Connect. */
  readonly standing: 'admin' | 'member' | 'guest' | 'outsider' | 'bot' | 'deactivated';
  /** In an Enterprise Grid organisation, a member of ours can have another workspace as their own. */
  readonly inOurGrid?: boolean;
  readonly title?: string;
  readonly email?: string;
  readonly timeZone?: string;
};

const text = z.string().nullish();
const flag = z.boolean().nullish();
export const RawUser = z.object({
  id: z.string(),
  team_id: text,
  name: text,
  real_name: text,
  tz: text,
  deleted: flag,
  is_bot: flag,
  is_admin: flag,
  is_owner: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
  is_stranger: flag,
  is_email_confirmed: flag,
  enterprise_user: z.object({ teams: z.array(z.string()).nullish() }).nullish(),
  profile: z.object({ display_name: text, real_name: text, title: text, email: text }).nullish(),
});

/** Slack tells us of a change as it happens. This bounds the harm of a notice that was missed. */
const LIFETIME = 5 * 60_000;
/** Past this many unknown users, the whole list costs fewer calls. */
const MAX_SINGLE_LOOKUPS = 20;

export function accountOf(userId: string): string {
  return `slack:${userId}`;
}

export function isFullMember({ standing }: User): boolean {
  return standing === 'member' || standing === 'admin';
}

const STANDING = {
  admin: '',
  member: '',
  guest: ' (guest)',
  outsider: ' (external)',
  bot: ' (app)',
  deactivated: ' (deactivated)',
};

/** People choose their own names, so the name of one who is no member says so. */
export function bylineOf({ name, standing }: User): string {
  return name.slice(0, 80) + STANDING[standing];
}

export function identityOf({ id, name, standing, email }: User): Identity | undefined {
  const isPerson = standing === 'admin' || standing === 'member' || standing === 'guest';
  return isPerson ? { account: accountOf(id), name, role: standing, address: email } : undefined;
}

export class Users {
  readonly #one: Cache<User>;
  readonly #all: Cache<User[]>;

  constructor(
    private readonly api: SlackApi,
    private readonly self: Self,
    private readonly people: People,
    clock: Clock,
  ) {
    this.#one = new Cache(clock, LIFETIME);
    this.#all = new Cache(clock, LIFETIME);
  }

  get(id: string): Promise<User> {
    return this.#one.get(id, async () => {
      try {
        return userOf((await this.api.call('users.info', { user: id }, z.object({ user: RawUser }))).user, this.self);
      } catch (error) {
        if (!(error instanceof SlackRefusal && error.code.startsWith('user_not_'))) throw error;
        return { id, name: id, handles: [], standing: 'outsider' };
      }
    });
  }

  async several(ids: readonly string[]): Promise<User[]> {
    if (ids.filter((id) => !this.#one.has(id)).length > MAX_SINGLE_LOOKUPS) await this.all();
    return Promise.all(ids.map((id) => this.get(id)));
  }

  all(): Promise<User[]> {
    return this.#all.get('', async () => {
      const users = await listUsers(this.api, this.self);
      for (const user of users) this.#one.set(user.id, user);
      return users;
    });
  }

  /** The person behind a Slack user. Bots and people from other organisations are nobody to Sayso. */
  async person(id: string): Promise<Person | undefined> {
    const identity = identityOf(await this.get(id));
    return identity && this.people.identify(identity);
  }

  async memberAt(address: string): Promise<User | undefined> {
    return (await this.all()).find((user) => user.email === address && isFullMember(user));
  }

  /** Links a person who is known by their address to their Slack profile, before they have said anything there. */
  async link({ id, address }: Person): Promise<void> {
    if (!address || (await this.people.accountsOf(id)).some((account) => account.startsWith(accountOf('')))) return;
    const profile = await this.memberAt(address);
    if (profile) await this.person(profile.id);
  }

  /** Without an id, everybody. */
  changed(id?: string): void {
    this.#one.forget(id);
    this.#all.forget();
  }
}

type Us = Pick<Self, 'teamId' | 'userId'>;

export async function listUsers(api: SlackApi, self: Us): Promise<User[]> {
  return (await api.all('users.list', {}, 'members', RawUser)).map((raw) => userOf(raw, self));
}

export function userOf(raw: z.infer<typeof RawUser>, self: Us): User {
  const handles = [raw.profile?.real_name, raw.real_name, raw.profile?.display_name, raw.name].flatMap(
    (name) => name || [],
  );
  return {
    id: raw.id,
    name: handles[0] ?? raw.id,
    handles,
    standing: standingOf(raw, self),
    inOurGrid: raw.enterprise_user?.teams?.includes(self.teamId),
    title: raw.profile?.title || undefined,
    email: (raw.is_email_confirmed !== false && raw.profile?.email?.toLowerCase()) || undefined,
    timeZone: raw.tz ?? undefined,
  };
}

function standingOf(raw: z.infer<typeof RawUser>, self: Us): User['standing'] {
  if (raw.id === 'USLACKBOT' || raw.id === self.userId) return 'bot';
  // `is_stranger` is set for only some outsiders, so the team decides.
  const ours = raw.team_id === self.teamId || raw.enterprise_user?.teams?.includes(self.teamId);
  if (!ours || raw.is_stranger) return 'outsider';
  if (raw.deleted) return 'deactivated';
  if (raw.is_bot) return 'bot';
  if (raw.is_restricted || raw.is_ultra_restricted) return 'guest';
  return raw.is_admin || raw.is_owner ? 'admin' : 'member';
}
