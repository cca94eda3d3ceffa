import { text as readAll } from 'node:stream/consumers';
import { z } from 'zod';
import type { MailboxForm } from '../../bot/mail-setup.js';
import type { Person } from '../../bot/people.js';
import { isMember } from '../../bot/people.js';
import { plainAddress } from '../../connectors/mail/address.js';
import { formFor, readForm } from '../../connectors/mail/boxes/form.js';
import type { OAuth } from '../../connectors/mail/boxes/oauth.js';
import type { Provider } from '../../connectors/mail/boxes/providers.js';
import { PROVIDERS } from '../../connectors/mail/boxes/providers.js';
import { Fault } from '../../guard/fault.js';
import { isLoopback } from '../../guard/loopback.js';
import { besideServer } from '../beside-server.js';
import type { Settings } from '../settings.js';
import { askForMailbox } from './prompts.js';
import { outcomeOf, textOfFile } from './terminal.js';

export type AddOptions = Omit<MailboxForm, 'address' | 'password'> & {
  readonly owner?: string;
  readonly oauth?: boolean;
};

const GOOGLE_TOKEN_URL = 'https://oauth2.googleapis.com/token';

const Given = z.object({
  client_id: z.string().min(1),
  client_secret: z.string().optional(),
  refresh_token: z.string().min(1),
  token_uri: z.url().optional(),
});

/** The secret comes from a prompt or from standard input, since every user of a machine can see a command's arguments. */
export function addMailbox(settings: Settings, address: string | undefined, options: AddOptions): Promise<void> {
  return besideServer(settings, async ({ mail }, admin) => {
    const owner = options.owner ? await mail.office.core.directory.personAt(options.owner.trim().toLowerCase()) : admin;
    if (!owner) throw new Fault('No member has the address in --owner. An admin can invite them on the People page.');
    const known = (await mail.office.mailboxes.all()).find(
      (box) => box.ownerId === owner.id && box.address === plainAddress(address ?? ''),
    );
    const before = known && !options.imap && !options.provider ? formFor(known) : undefined;
    const given = {
      ...before,
      ...options,
      address,
      certificate: options.certificate ? textOfFile(options.certificate) : before?.certificate,
    };
    // Whoever runs commands here may use any server, for any member.
    const onBehalf: Person = isMember(owner) ? { ...owner, role: 'admin' } : owner;
    if (process.stdin.isTTY && !options.oauth) return void (await askForMailbox(mail, onBehalf, given));
    if (!address)
      throw new Fault(
        'Give the address, and the password on standard input: sayso mailbox add dana@example.com < password.txt',
      );
    const form = { ...given, address };
    const { provider } = readForm(form);
    const input = provider === PROVIDERS.microsoft && !options.oauth ? '' : await readAll(process.stdin);
    const connecting = options.oauth
      ? mail.connect(onBehalf, form, oauthIn(input, provider))
      : mail.connect(onBehalf, { ...form, password: input.replace(/[\r\n]+$/, '') });
    console.log(await outcomeOf(await connecting, console.log));
  });
}

function oauthIn(input: string, provider: Provider): OAuth {
  const problem = new Fault(
    'With --oauth, standard input must be JSON with client_id, refresh_token, an https token_uri (but for Gmail), and any client_secret.',
  );
  let given: z.infer<typeof Given>;
  try {
    given = Given.parse(JSON.parse(input));
  } catch {
    throw problem;
  }
  const tokenUrl = given.token_uri ?? (provider === PROVIDERS.gmail ? GOOGLE_TOKEN_URL : undefined);
  if (!tokenUrl || !(tokenUrl.startsWith('https:') || isLoopback(new URL(tokenUrl).hostname))) throw problem;
  return { tokenUrl, clientId: given.client_id, clientSecret: given.client_secret, refreshToken: given.refresh_token };
}
