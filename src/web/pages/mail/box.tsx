import { Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { z } from 'zod';
import { spentToday } from '../../../bot/model/usage.js';
import type { Mailbox } from '../../../connectors/mail/boxes/mailbox.js';
import type { MailboxChange } from '../../../connectors/mail/boxes/managing.js';
import { changeMailbox, disconnect, plusAddress, tryAgain } from '../../../connectors/mail/boxes/managing.js';
import { checkOf, visibleTo } from '../../../connectors/mail/boxes/status.js';
import { failedMails } from '../../../connectors/mail/sync/failures.js';
import { foldersOf, isReadable, isWanted } from '../../../connectors/mail/sync/folders.js';
import { Fault } from '../../../guard/fault.js';
import { notFound } from '../../errors.js';
import { fieldsOf, formOf, idOf, Text } from '../../input.js';
import { goTo } from '../../session.js';
import type { Env, Visit } from '../../site.js';
import { capitalised, figure } from '../../ui/format.js';
import { page } from '../../ui/layout.js';
import { Hidden, Post, Row, Sentence, StatePill, Tick } from '../../ui/parts.js';
import { KINDS } from './connect.js';

const Count = z.string().transform((text) => (/^\d+$/.test(text.trim()) ? Number(text) : -1));
const Form = z.object({
  name: z.string().optional(),
  signature: Text.optional(),
  rules: Text.optional(),
  tokens: Count.optional(),
  days: Count.optional(),
  readers: z.string().optional(),
  assistant: z.string().optional(),
  stampedBy: z.string().optional(),
});

const RULES_EXAMPLE = 'Mail from example.com is bulk\nAnything about an invoice needs a reply';

async function boxOf(visit: Visit): Promise<Mailbox> {
  const box = (await visibleTo(visit.var.site.mail.office, visit.var.person)).find(({ id }) => id === idOf(visit));
  if (!box) throw notFound();
  return box;
}

async function settingsForm({ var: { core, site } }: Visit, box: Mailbox, typed: MailboxChange): Promise<Child> {
  const shown = { ...box.preferences, ...typed };
  const folders = (await foldersOf(core.store.db, box.id)).filter(isReadable);
  const others = (await site.mail.office.mailboxes.readersOf(box.id)).filter(({ id }) => id !== box.ownerId);
  const spent = await spentToday(core.store.db, core.clock(), box.id);
  const line = (name: keyof typeof shown, label: string, value: string | number, placeholder?: string): Child => (
    <label class="grow">
      {label}
      <input
        name={name}
        value={value}
        placeholder={placeholder}
        type={typeof value === 'number' ? 'number' : 'text'}
        autocomplete="off"
      />
    </label>
  );
  const part = (title: string, lead: string, ...fields: Child[]): Child => (
    <section class="card">
      <h2>{title}</h2>
      <p class="muted">{lead}</p>
      {fields}
    </section>
  );
  return (
    <form class="stack" method="post" action={`/mail/boxes/${box.id}`}>
      {box.kind === 'shared' &&
        part(
          'Readers',
          'They can read, file and send its mail through Sayso, as you can.',
          line(
            'readers',
            "Members' addresses",
            typed.readers ?? others.flatMap(({ address }) => address ?? []).join(', '),
          ),
        )}
      {box.kind !== 'assistant' && [
        part(
          'Triage',
          `Bulk mail and old mail cost no tokens. Spent today: ${figure(spent)}.`,
          <label>
            Your rules, in your own words, one on each line
            <textarea name="rules" rows={4} placeholder={RULES_EXAMPLE}>
              {shown.rules}
            </textarea>
          </label>,
          <Tick name="drafts" value="on" on={shown.drafts} label="Put a draft into Drafts when a mail needs a reply" />,
          <div class="filters">{line('tokens', 'Tokens a day', shown.tokens)}</div>,
        ),
        part(
          'Writing',
          'What Sayso sends or drafts from this mailbox carries these.',
          line('name', 'The name beside the address', shown.name),
          <label>
            Signature
            <textarea name="signature" rows={3}>
              {shown.signature}
            </textarea>
          </label>,
        ),
        part(
          'Folders',
          'Mail in a folder that is not ticked is not read, and what Sayso has of it is deleted.',
          <div class="buttons">
            {folders.map((folder) => (
              <>
                <Hidden fields={{ listed: folder.path }} />
                <Tick
                  name="folder"
                  value={folder.path}
                  label={folder.closed ? `${folder.path} (will not open)` : folder.path}
                  on={isWanted({ ...box, preferences: shown }, folder)}
                />
              </>
            ))}
          </div>,
          <div class="filters">{line('days', 'Days to read back, from when it was connected', shown.days)}</div>,
        ),
      ]}
      {part(
        "Sayso's address",
        'A member who writes or forwards there gets an answer, if your mail server confirms the sender.',
        <div class="filters">
          {box.kind !== 'assistant' &&
            line('assistant', 'A plus-address, or nothing for none', shown.assistant, plusAddress(box))}
          {line('stampedBy', 'The server named in Authentication-Results', shown.stampedBy, 'mx.example.com')}
        </div>,
      )}
      <div class="buttons">
        <button type="submit" class="primary">
          Save
        </button>
      </div>
    </form>
  );
}

async function show(visit: Visit, box: Mailbox, typed: MailboxChange = {}, problem?: string): Promise<Response> {
  const { core, person, site } = visit.var;
  const { office } = site.mail;
  const isOwner = box.ownerId === person.id;
  const { state, detail } = await checkOf(office, box);
  const failed = isOwner ? await failedMails(core.store.db, box.id) : [];
  const readers = (await office.mailboxes.readersOf(box.id)).map(({ name }) => name).join(', ');
  const here = `/mail/boxes/${box.id}`;
  return page(
    visit,
    {
      title: box.address,
      lead: `${KINDS[box.kind]}, on ${box.servers.imap.host}. ${box.kind === 'assistant' ? 'Held' : 'Read'} by ${readers}.`,
    },
    <>
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      <ul class="card rows">
        <Row title={<StatePill state={state} />} note={<Sentence text={detail} />}>
          {isOwner && state !== 'ok' && <Post to={`${here}/retry`}>Try again</Post>}
          {isOwner && (
            <a class="button" href={`/mail/connect?again=${box.id}`}>
              Connect again
            </a>
          )}
        </Row>
        {failed.map(({ folder, uid, problem: reason }) => (
          <Row title={<bdi>{`Skipped in ${folder}: UID ${uid}`}</bdi>} note={`${capitalised(reason ?? '')}.`} />
        ))}
      </ul>
      {isOwner && (await settingsForm(visit, box, typed))}
      {(isOwner || person.role === 'admin') && (
        <details class="card">
          <summary class="strong">Disconnect…</summary>
          <div class="split">
            <p class="muted">
              Its password, its settings and all that Sayso has read of it are deleted. The mail on the server stays.
            </p>
            <Post to={`${here}/disconnect`} look="danger">
              Disconnect
            </Post>
          </div>
        </details>
      )}
    </>,
  );
}

export const boxRoutes = new Hono<Env>()
  .get('/:id', async (visit) => show(visit, await boxOf(visit)))
  .post('/:id', async (visit) => {
    const box = await boxOf(visit);
    const fields = await fieldsOf(visit);
    // A folder that has appeared since the form was drawn keeps its default.
    const ticks = fields
      .getAll('listed')
      .map((path): [string, boolean] => [path, fields.getAll('folder').includes(path)]);
    const change = {
      ...(await formOf(visit, Form)),
      drafts: fields.has('drafts'),
      folders: [...new Map([...box.preferences.folders, ...ticks])],
    };
    try {
      await changeMailbox(visit.var.site.mail.office, visit.var.person, box, change);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      visit.status(422);
      return show(visit, box, change, error.message);
    }
    return goTo(visit, `/mail/boxes/${box.id}`, 'Saved.');
  })
  .post('/:id/retry', async (visit) => {
    const box = await boxOf(visit);
    await tryAgain(visit.var.site.mail.office, visit.var.person, box);
    return goTo(visit, `/mail/boxes/${box.id}`, 'I am trying again.');
  })
  .post('/:id/disconnect', async (visit) => {
    const box = await boxOf(visit);
    await disconnect(visit.var.site.mail.office, visit.var.person, box);
    return goTo(visit, '/mail', `${box.address} is disconnected.`);
  });
