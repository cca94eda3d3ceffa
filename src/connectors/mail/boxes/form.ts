import { X509Certificate } from 'node:crypto';
import { z } from 'zod';
import type { Core } from '../../../bot/core.js';
import type { MailboxForm } from '../../../bot/mail-setup.js';
import { isMember } from '../../../bot/people.js';
import { Fault } from '../../../guard/fault.js';
import { plainAddress, wireAddress } from '../address.js';
import type { Secret } from './credentials.js';
import type { Mailbox } from './mailbox.js';
import type { Provider } from './providers.js';
import { PROVIDERS, providerAt, providerNamed, providerOfAddress } from './providers.js';
import type { Server } from './servers.js';
import { parseServer } from './servers.js';

const MAX_READERS = 200;

/** A mailbox as its form describes it, before anything has been tried. */
export type Wanted = Pick<Mailbox, 'address' | 'kind' | 'servers'> & {
  readonly provider: Provider;
  /** Undefined where the provider takes none. */
  readonly secret?: Secret;
};

export function readForm(form: MailboxForm): Wanted {
  const address = plainAddress(form.address);
  if (!address) throw new Fault("Give the mailbox's address, such as dana@example.com.");
  const kind = z.enum(['personal', 'shared', 'assistant']).safeParse(form.kind || 'personal').data;
  if (!kind) throw new Fault('The kind must be personal, shared or assistant.');
  const named = form.provider
    ? providerNamed(form.provider)
    : form.imap?.trim()
      ? PROVIDERS.other
      : providerOfAddress(address);
  const preset: Provider = named;
  const [imapText, smtpText] = [form.imap?.trim() || preset.imap, form.smtp?.trim() || preset.smtp];
  if (!imapText) throw new Fault('Choose the provider, or give the IMAP server, such as imap.example.com.');
  const imap = parseServer(imapText, 'imap', 'The IMAP server');
  const smtp = smtpText ? parseServer(smtpText, 'smtp', 'The SMTP server') : undefined;
  const provider = named === PROVIDERS.other ? providerAt(imap.server) : named;
  const user = imap.server.user ?? (form.user?.trim() || wireAddress(address));
  const typed = form.password || imap.password;
  // Google shows an app password in groups of four, and a copied one often ends in a space.
  const password = provider === PROVIDERS.other ? typed : typed?.replace(/\s/g, '');
  return {
    address,
    kind,
    provider,
    servers: {
      imap: { ...imap.server, user },
      smtp: smtp && { ...smtp.server, user: smtp.server.user ?? user },
      certificate: certificateIn(form.certificate, provider),
    },
    secret: password && provider !== PROVIDERS.microsoft ? { password, smtpPassword: smtp?.password } : undefined,
  };
}

function certificateIn(text: string | undefined, provider: Provider): string | undefined {
  if (!text?.trim() && provider !== PROVIDERS.proton) return undefined;
  try {
    return new X509Certificate(text?.trim() ?? '').toString();
  } catch {
    const where = provider === PROVIDERS.proton ? ' Bridge exports it as cert.pem, under its advanced settings.' : '';
    throw new Fault(`Give the server's certificate whole, from its BEGIN CERTIFICATE line to its END line.${where}`);
  }
}

/** The ids of the members whose addresses stand in a text. */
export async function readersIn(core: Core, text: string): Promise<string[]> {
  const typed = text.split(/[\s,;]+/).filter(Boolean);
  if (typed.length > MAX_READERS) throw new Fault(`A mailbox has at most ${MAX_READERS} readers.`);
  const ids: string[] = [];
  for (const word of typed) {
    const address = plainAddress(word.replace(/^<|>$/g, ''));
    if (!address) throw new Fault('Give the readers as mail addresses, with commas between them.');
    const person = await core.directory.personAt(address);
    if (!person || !isMember(person))
      throw new Fault(`No member has the address ${address}. An admin can invite them on the People page.`);
    ids.push(person.id);
  }
  return ids;
}

/** The servers of a mailbox as its form would give them again. */
export function formFor({ address, kind, servers: { imap, smtp, certificate } }: Mailbox): MailboxForm {
  const provider = Object.entries(PROVIDERS).find(([, one]) => one === providerAt(imap))?.[0];
  const url = (protocol: string, { host, port, security }: Server): string =>
    `${protocol}${security === 'tls' ? 's' : ''}://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const servers = provider === 'other' && { imap: url('imap', imap), smtp: smtp && url('smtp', smtp) };
  return { address, kind, provider, certificate, user: imap.user === address ? undefined : imap.user, ...servers };
}
