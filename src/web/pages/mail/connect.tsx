import { Hono } from 'hono';
import { z } from 'zod';
import type { MailboxForm } from '../../../bot/mail-setup.js';
import { tellOutcome } from '../../../bot/tell.js';
import { formFor } from '../../../connectors/mail/boxes/form.js';
import type { Mailbox } from '../../../connectors/mail/boxes/mailbox.js';
import { PROVIDER_NAMES, PROVIDERS } from '../../../connectors/mail/boxes/providers.js';
import { Fault } from '../../../guard/fault.js';
import { formOf, Id, queryOf } from '../../input.js';
import { goTo } from '../../session.js';
import type { Env, Visit } from '../../site.js';
import { page } from '../../ui/layout.js';
import { Choice } from '../../ui/parts.js';

export const KINDS: Record<Mailbox['kind'], string> = {
  personal: 'Personal',
  shared: 'Shared',
  assistant: "Sayso's own",
};

const Field = z.string().max(10_000).optional();
const Form = z.object({
  address: z.string().max(320),
  provider: Field,
  password: Field,
  user: Field,
  imap: Field,
  smtp: Field,
  certificate: Field,
  kind: Field,
  readers: Field,
});

function show(visit: Visit, typed: Partial<MailboxForm>, problem?: string): Promise<Response> {
  // A URL may hold a password, which is never sent back.
  const server = (text?: string): string | undefined => (text?.includes('@') ? undefined : text);
  return page(
    visit,
    {
      title: 'Connect a mailbox',
      lead: 'Sayso signs in once to check it, and stores the password encrypted. To change a password, connect the mailbox again.',
    },
    <form class="card stack fields" method="post" action="/mail/connect">
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <label>
        Its address
        <input type="email" name="address" value={typed.address} required autocomplete="off" />
      </label>
      <Choice
        label="Where it is"
        name="provider"
        chosen={typed.provider}
        options={{ '': 'Work it out from the address', ...PROVIDER_NAMES }}
      />
      {Object.entries(PROVIDERS).map(
        ([id, { advice }]) =>
          id !== 'other' && (
            <p class="muted" data-for={id}>
              {advice}
            </p>
          ),
      )}
      <label data-not-for="microsoft">
        Password or app password
        <input type="password" name="password" autocomplete="new-password" />
      </label>
      <div class="filters" data-for="other">
        <label class="grow">
          IMAP server
          <input name="imap" value={server(typed.imap)} placeholder="imap.example.com" autocomplete="off" />
        </label>
        <label class="grow">
          SMTP server, if it may send
          <input name="smtp" value={server(typed.smtp)} placeholder="smtp.example.com" autocomplete="off" />
        </label>
      </div>
      <details open={Boolean(typed.user || typed.certificate || typed.provider === 'proton')}>
        <summary>User name and certificate</summary>
        <div class="stack">
          <label>
            User name, if it is not the address
            <input name="user" value={typed.user} autocomplete="off" />
          </label>
          <label>
            Certificate, for Proton Bridge or a server that has signed its own
            <textarea name="certificate" rows={3} placeholder="-----BEGIN CERTIFICATE-----">
              {typed.certificate}
            </textarea>
          </label>
        </div>
      </details>
      {visit.var.person.role === 'admin' && (
        <div class="filters">
          <Choice label="Kind" name="kind" chosen={typed.kind ?? 'personal'} options={KINDS} />
          <label class="grow" data-for="shared">
            Readers besides you
            <input
              name="readers"
              value={typed.readers}
              placeholder="dana@example.com, lee@example.com"
              autocomplete="off"
            />
          </label>
        </div>
      )}
      <div class="buttons">
        <button type="submit" class="primary">
          Connect
        </button>
      </div>
    </form>,
  );
}

export const connectRoutes = new Hono<Env>()
  .get('/', async (visit) => {
    const { person, site } = visit.var;
    const { again } = queryOf(visit, z.object({ again: Id.optional() }));
    const box = again ? await site.mail.office.mailboxes.get(again) : undefined;
    return show(visit, box?.ownerId === person.id ? formFor(box) : {});
  })
  .post('/', async (visit) => {
    const { core, person, site } = visit.var;
    const typed = await formOf(visit, Form);
    // A field that the page has hidden may still hold what was typed before.
    const isPreset = typed.provider && typed.provider !== 'other';
    const form = { ...typed, ...(isPreset && { imap: '', smtp: '' }), ...(typed.kind !== 'shared' && { readers: '' }) };
    try {
      const connecting = await site.mail.connect(person, form);
      if (connecting.kind === 'connected') return await goTo(visit, '/mail', connecting.sentence);
      void tellOutcome(core, person, connecting.done);
      return await page(
        visit,
        { title: 'Sign in at Microsoft', lead: 'Sayso never sees your password.' },
        <section class="card stack">
          <p>
            Open{' '}
            <a href={connecting.url} target="_blank" rel="noreferrer">
              {connecting.url}
            </a>
            , type this code, and sign in as <bdi>{form.address}</bdi>.
          </p>
          <p class="figure">{connecting.code}</p>
          <p>
            A few seconds later the mailbox is on <a href="/mail">the Mail page</a>. If it fails, Sayso tells you why in
            Slack or in the chat.
          </p>
        </section>,
      );
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      visit.status(422);
      return show(visit, typed, error.message);
    }
  });
