import pLimit from 'p-limit';
import type { Core } from '../../../bot/core.js';
import { Fault } from '../../../guard/fault.js';
import { KEY_FILE, type Vault } from '../../../store/vault.js';
import type { Mailbox } from './mailbox.js';
import { NeedsOwner } from './mailbox.js';
import type { OAuth } from './oauth.js';
import { refresh } from './oauth.js';
import type { Servers } from './servers.js';

/** A token is renewed this long before it ends. */
const MARGIN_MS = 5 * 60_000;

export type Passwords = { readonly password: string; readonly smtpPassword?: string };

export type Secret = Passwords | { readonly oauth: OAuth };

/** All that it takes to reach a mailbox now. */
export type Access = {
  readonly servers: Servers;
  readonly login: Passwords | { readonly accessToken: string };
};

/**
 * Keeps mailboxes' secrets sealed, and turns them into a way in. The scrubber is not given them: a member could then have
 * any word taken out of everybody's text, or find a password by watching what disappears.
 */
export class Credentials {
  /** Passwords from the settings, by mailbox. They are written nowhere. */
  readonly #given = new Map<string, { readonly servers: string; readonly secret: Secret }>();
  readonly #tokens = new Map<string, { readonly accessToken: string; readonly until: number }>();
  /** A refresh token may be good for one use, so two renewals must not cross. */
  readonly #inTurn = pLimit(1);

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
  ) {}

  give(id: string, servers: Servers, secret: Secret): void {
    this.#given.set(id, { servers: JSON.stringify(servers), secret });
  }

  isGiven(id: string): boolean {
    return this.#given.has(id);
  }

  seal(id: string, secret: Secret): string {
    return this.vault.seal(JSON.stringify(secret), id);
  }

  /** The server has refused this token, so the next try gets another. Says whether there was one. */
  dropToken({ id, revision }: Mailbox): boolean {
    return this.#tokens.delete(`${id} ${revision}`);
  }

  async accessTo(box: Mailbox): Promise<Access> {
    const { secret } = await this.#secretOf(box);
    return { servers: box.servers, login: 'password' in secret ? secret : await this.#inTurn(() => this.#token(box)) };
  }

  async #token(box: Mailbox): Promise<Access['login']> {
    const key = `${box.id} ${box.revision}`;
    const known = this.#tokens.get(key);
    if (known && known.until > this.core.clock()) return known;
    const { secret, sealed } = await this.#secretOf(box);
    if ('password' in secret) return secret;
    const { access_token: accessToken, refresh_token: refreshToken, expires_in } = await refresh(secret.oauth);
    if (refreshToken && refreshToken !== secret.oauth.refreshToken) {
      const unchanged = this.core.store.db
        .updateTable('mailboxes')
        .where('id', '=', box.id)
        .where('secret', '=', sealed);
      await unchanged.set({ secret: this.seal(box.id, { oauth: { ...secret.oauth, refreshToken } }) }).execute();
    }
    this.#tokens.set(key, { accessToken, until: this.core.clock() + expires_in * 1_000 - MARGIN_MS });
    return { accessToken };
  }

  async #secretOf({ id, revision }: Mailbox): Promise<{ secret: Secret; sealed: string }> {
    // A secret belongs to the servers that it was saved with, and must not travel to those of an earlier revision.
    const rows = this.core.store.db.selectFrom('mailboxes').select(['secret', 'servers']).where('id', '=', id);
    const row = await rows.where('revision', '=', revision).executeTakeFirst();
    if (!row) throw new Fault('The mailbox has just been changed or disconnected. Try again.');
    const given = this.#given.get(id);
    const secret = given?.servers === row.servers ? given.secret : row.secret && this.#open(id, row.secret);
    if (secret) return { secret, sealed: row.secret ?? '' };
    throw new NeedsOwner(
      row.secret
        ? `Its password cannot be unsealed, since ${KEY_FILE} or SAYSO_VAULT_KEY is missing or has changed.`
        : 'Its password came from SAYSO_IMAP_URL, which no longer names it.',
    );
  }

  #open(id: string, sealed: string): Secret | undefined {
    const text = this.vault.open(sealed, id);
    return text === undefined ? undefined : JSON.parse(text);
  }
}
