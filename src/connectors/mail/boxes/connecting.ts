import type { Connecting, MailboxForm } from '../../../bot/mail-setup.js';
import type { Person } from '../../../bot/people.js';
import { isMember } from '../../../bot/people.js';
import { Fault } from '../../../guard/fault.js';
import { isLoopback } from '../../../guard/loopback.js';
import type { Office } from '../office.js';
import { listFolders } from '../sync/list-folders.js';
import type { Access, Secret } from './credentials.js';
import type { Wanted } from './form.js';
import { readersIn, readForm } from './form.js';
import type { OAuth } from './oauth.js';
import { refresh, signInByCode } from './oauth.js';
import { proveAccess } from './prove.js';
import { PROVIDERS } from './providers.js';
import { saveMailbox } from './saving.js';
import type { Server } from './servers.js';
import { isUsualPort } from './servers.js';

const MAX_TRIES = 10;
const WINDOW_MS = 10 * 60_000;
const MAX_OWNED = 50;

const NO_MICROSOFT_APP =
  'Microsoft 365 needs an app that an admin registers once, and names in SAYSO_MICROSOFT_CLIENT_ID. The docs on mailboxes have the steps.';

/** Connects mailboxes, or connects one again with a new password. */
export class Connecter {
  readonly #tries = new Map<string, number[]>();

  constructor(private readonly office: Office) {}

  /** `oauth` stands in for a password. */
  async connect(person: Person, form: MailboxForm, oauth?: OAuth): Promise<Connecting> {
    const { core, settings, signal } = this.office;
    const wanted = readForm(form);
    await this.#checkRights(person, wanted);
    if (form.readers?.trim() && wanted.kind !== 'shared')
      throw new Fault('Only a shared mailbox has readers. Make it a shared one, or name none.');
    const readers = await readersIn(core, form.readers ?? '');
    const finish = (secret: Secret): Promise<string> => this.#finish(person, wanted, secret, readers);
    const secret = oauth ? { oauth } : wanted.secret;
    if (!secret && wanted.provider !== PROVIDERS.microsoft)
      throw new Fault(
        `Give the password. ${wanted.provider === PROVIDERS.other ? 'With two-step sign-in, use an app password.' : wanted.provider.advice}`,
      );
    this.#countTry(person);
    if (secret) return { kind: 'connected', sentence: await finish(secret) };
    if (!settings.microsoft) throw new Fault(NO_MICROSOFT_APP);
    const { url, code, granted } = await signInByCode(settings.microsoft, signal);
    return { kind: 'code', url, code, done: granted.then((given) => finish({ oauth: given })) };
  }

  async #finish(person: Person, wanted: Wanted, given: Secret, readers: readonly string[]): Promise<string> {
    const { servers, address } = wanted;
    const { login, secret } = await signIn(given);
    const { sendsForAnybody } = await proveAccess({ servers, login });
    if (sendsForAnybody && person.role !== 'admin' && address !== person.address)
      throw new Fault('That SMTP server checks no password, so you can use it only with your own address on record.');
    const { office } = this;
    const box = await saveMailbox(office, person, { ...wanted, secret, readers });
    // The owner can then exclude a folder before `sayso start` has read it.
    await office.links.use(box, (client) => listFolders(office.core, box, client)).catch(() => undefined);
    const { kind, preferences } = box;
    const what =
      kind === 'assistant'
        ? preferences.stampedBy
          ? 'Members can write to it.'
          : 'It answers nobody until you name, in its settings, the server whose Authentication-Results header I may believe.'
        : `While Sayso runs, it reads the last ${preferences.days} days of Inbox, Sent and Archive, and marks nothing as read.`;
    return `${address} is connected. ${what}${servers.smtp ? '' : ' Without an SMTP server, it sends nothing.'}`;
  }

  /** Sayso connects from inside the team's network, so a member may not point it at any port there. */
  async #checkRights(person: Person, { kind, address, servers: { imap, smtp } }: Wanted): Promise<void> {
    if (!isMember(person)) throw new Fault('Only a member can connect a mailbox.');
    const all = await this.office.mailboxes.all();
    if (all.filter((box) => box.ownerId === person.id && box.address !== address).length >= MAX_OWNED)
      throw new Fault(`One person can connect ${MAX_OWNED} mailboxes. Disconnect one first.`);
    if (
      all.some((box) => box.ownerId === person.id && box.address === address && this.office.credentials.isGiven(box.id))
    )
      throw new Fault('SAYSO_IMAP_URL names this mailbox. Change it there, and restart Sayso.');
    if (kind === 'assistant' && !smtp) throw new Fault("Sayso's own mailbox needs an SMTP server, to answer through.");
    if (person.role === 'admin') return;
    if (kind !== 'personal') throw new Fault("Only an admin can connect a shared mailbox, or Sayso's own.");
    const inUse = all.flatMap(({ servers }) => [servers.imap, servers.smtp ?? []].flat());
    const isOpen = (server: Server): boolean =>
      (isUsualPort(server) && !isLoopback(server.host)) ||
      inUse.some(({ host, port }) => host === server.host && port === server.port);
    if (!isOpen(imap) || (smtp && !isOpen(smtp)))
      throw new Fault(
        "A server on Sayso's own machine, or on an unusual port, must first be used by a mailbox that an admin connects.",
      );
  }

  /** Nobody may use Sayso to guess a password. */
  #countTry({ id }: Person): void {
    const now = this.office.core.clock();
    const recent = (this.#tries.get(id) ?? []).filter((time) => time > now - WINDOW_MS);
    if (recent.length >= MAX_TRIES) throw new Fault(`That makes ${MAX_TRIES} tries. Wait ten minutes, and try again.`);
    this.#tries.set(id, [...recent, now]);
  }
}

async function signIn(secret: Secret): Promise<{ login: Access['login']; secret: Secret }> {
  if ('password' in secret) return { login: secret, secret };
  const { access_token, refresh_token = secret.oauth.refreshToken } = await refresh(secret.oauth);
  return { login: { accessToken: access_token }, secret: { oauth: { ...secret.oauth, refreshToken: refresh_token } } };
}
