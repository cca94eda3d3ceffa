import { Hono } from 'hono';
import type { Child, FC } from 'hono/jsx';
import { z } from 'zod';
import type { Mailbox } from '../../../connectors/mail/boxes/mailbox.js';
import { Mailboxes } from '../../../connectors/mail/boxes/mailboxes.js';
import { checkOf, visibleTo } from '../../../connectors/mail/boxes/status.js';
import type { KeptMail } from '../../../connectors/mail/kept/mails.js';
import { keptText, listMails, readableMail } from '../../../connectors/mail/kept/mails.js';
import { partyLine } from '../../../connectors/mail/read/header-lines.js';
import type { List } from '../../../connectors/mail/triage/lists.js';
import { countOf, LISTS, listOf, MAX_COUNTED, resort } from '../../../connectors/mail/triage/lists.js';
import { TRIAGE_DAYS } from '../../../connectors/mail/triage/verdict.js';
import { SIGN_WORDS } from '../../../guard/signs.js';
import { formOf, idOf, OwnPath, PageNumber, queryOf, withQuery } from '../../input.js';
import { goTo } from '../../session.js';
import type { Env, Section, Visit } from '../../site.js';
import { figure } from '../../ui/format.js';
import { page } from '../../ui/layout.js';
import { Empty, Pager, Pill, Post, Row, Sentence, StatePill, When } from '../../ui/parts.js';
import { boxRoutes } from './box.js';
import { connectRoutes, KINDS } from './connect.js';

const PAGE_SIZE = 25;
const ICON = 'M4 6h16v12H4zM4 7l8 6 8-6';

const TABS: Record<List, { readonly label: string; readonly none: string }> = {
  reply: { label: 'Needs reply', none: 'No mail waits for your reply' },
  waiting: { label: 'Waiting for', none: 'You are waiting for no answer' },
  information: { label: 'For information', none: 'Nothing for your information' },
  bulk: { label: 'Bulk', none: 'No bulk mail' },
};

const Change = z.object({
  change: z.enum(['reply', 'information', 'bulk', 'done', 'undone']),
  back: OwnPath.default('/mail'),
});

const Sorting: FC<{ mail: KeptMail; back: string; all?: boolean }> = ({
  mail: { id, triage, done, sent },
  back,
  all,
}) => {
  const button = (change: z.infer<typeof Change>['change'], label: string): Child => (
    <Post to={`/mail/${id}`} fields={{ change, back }}>
      {label}
    </Post>
  );
  const isOpen = triage === 'reply' || triage === 'waiting';
  return (
    <>
      {isOpen && (done ? button('undone', 'Not done yet') : button('done', 'Done'))}
      {!sent && triage !== 'reply' && button('reply', TABS.reply.label)}
      {all && !sent && triage !== 'information' && button('information', TABS.information.label)}
      {all && !sent && triage !== 'bulk' && button('bulk', TABS.bulk.label)}
    </>
  );
};

async function overview(visit: Visit): Promise<Response> {
  const { core, person, site } = visit.var;
  const { office } = site.mail;
  const { show, page: number } = queryOf(visit, z.object({ show: z.enum(LISTS).default('reply'), page: PageNumber }));
  const [boxes, visible] = [await office.mailboxes.readBy(person), await visibleTo(office, person)];
  const counts = await Promise.all(LISTS.map((list) => countOf(core.store.db, listOf(core, boxes, list))));
  const mails = await listMails(
    listOf(core, boxes, show)
      .orderBy('at', 'desc')
      .limit(PAGE_SIZE)
      .offset((number - 1) * PAGE_SIZE),
  );
  const aside = (
    <a class={visible.length === 0 ? 'button primary' : 'button'} href="/mail/connect">
      Connect a mailbox
    </a>
  );
  const row = (mail: KeptMail): Child => (
    <Row
      title={
        <>
          <a href={`/mail/${mail.id}`} dir="auto">
            {mail.subject || 'No subject'}
          </a>{' '}
          {mail.signs.length > 0 && <Pill tone="bad">Flagged</Pill>} {mail.draft && <Pill tone="good">Drafted</Pill>}
        </>
      }
      note={
        <>
          <bdi>{mail.sent ? `To ${partyLine(mail.to.slice(0, 3))}` : partyLine([mail.from])}</bdi> ·{' '}
          <When time={mail.at} now={core.clock()} />
          {boxes.length > 1 && ` · in ${boxes.find(({ id }) => id === mail.mailbox)?.address}`}
          <br />
          <bdi>{mail.reason}</bdi>
        </>
      }
    >
      <Sorting mail={mail} back={withQuery(visit, {})} />
    </Row>
  );
  const boxRow = async (box: Mailbox): Promise<Child> => {
    const { state, detail } = await checkOf(office, box);
    return (
      <Row
        title={
          <>
            <bdi>{box.address}</bdi> {box.kind !== 'personal' && <Pill>{KINDS[box.kind]}</Pill>}{' '}
            <StatePill state={state} />
          </>
        }
        note={<Sentence text={detail} />}
      >
        <a class="button" href={`/mail/boxes/${box.id}`}>
          {box.ownerId === person.id ? 'Settings' : 'Details'}
        </a>
      </Row>
    );
  };
  return page(
    visit,
    {
      title: 'Mail',
      lead: `What you owe and what you wait for, from the last ${TRIAGE_DAYS} days. Sayso marks nothing as read, and sends nothing without your say-so.`,
      aside,
    },
    <>
      {visible.length === 0 && (
        <Empty icon={ICON} title="No mailbox yet">
          Connect one, and Sayso sorts new mail, drafts the replies that you owe, and answers questions about it. Only
          you can read it here.
        </Empty>
      )}
      {boxes.length > 0 && (
        <section>
          <nav class="tabs" aria-label="Lists">
            {LISTS.map((list, index) => (
              <a href={`/mail?show=${list}`} aria-current={list === show ? 'true' : undefined}>
                {TABS[list].label}{' '}
                <Pill>
                  {figure(counts[index] ?? 0)}
                  {counts[index] === MAX_COUNTED && '+'}
                </Pill>
              </a>
            ))}
          </nav>
          {mails.length === 0 ? (
            <Empty icon={ICON} title={TABS[show].none}>
              New mail is sorted as it comes.
            </Empty>
          ) : (
            <ul class="card rows">{mails.map(row)}</ul>
          )}
          <Pager visit={visit} page={number} size={PAGE_SIZE} total={counts[LISTS.indexOf(show)] ?? 0} />
        </section>
      )}
      {visible.length > 0 && (
        <section>
          <h2>Mailboxes</h2>
          <ul class="card rows">{await Promise.all(visible.map(boxRow))}</ul>
        </section>
      )}
    </>,
  );
}

/** As text, so that nothing in it is a link or loads a picture. */
async function oneMail(visit: Visit): Promise<Response> {
  const { core, person, site } = visit.var;
  const { mail, box } = await readableMail(site.mail.office, person, idOf(visit));
  const headers = { From: [mail.from], 'Reply-To': mail.replyTo, To: mail.to, Cc: mail.cc };
  return page(
    visit,
    {
      title: mail.subject || 'No subject',
      lead: (
        <>
          In {box.address}, <When time={mail.at} now={core.clock()} />. What it quotes from earlier mail is left out.
        </>
      ),
    },
    <>
      {mail.signs.length > 0 && (
        <p class="notice bad">Flagged: it {mail.signs.map((sign) => SIGN_WORDS[sign]).join('; it ')}.</p>
      )}
      <section class="card split">
        <div>
          <h2>
            {mail.triage ? TABS[mail.triage].label : 'Not sorted'} {mail.done === 1 && <Pill>Done</Pill>}{' '}
            {mail.draft && <Pill tone="good">Drafted</Pill>}
          </h2>
          <p class="muted">
            {mail.reason ?? (mail.sent ? 'It was sent from this mailbox.' : 'It is old, or was not in the Inbox.')}
          </p>
        </div>
        <div class="buttons">
          <Sorting mail={mail} back={visit.req.path} all />
        </div>
      </section>
      <article class="card stack">
        <div class="muted">
          {Object.entries(headers).map(
            ([name, parties]) =>
              parties.length > 0 && (
                <p>
                  {name}: <bdi>{partyLine(parties)}</bdi>
                </p>
              ),
          )}
        </div>
        <p class="prose" dir="auto">
          {await keptText(core.store.db, mail)}
        </p>
      </article>
    </>,
  );
}

const routes = new Hono<Env>()
  .get('/', overview)
  .route('/connect', connectRoutes)
  .route('/boxes', boxRoutes)
  .get('/:id', oneMail)
  .post('/:id', async (visit) => {
    const { change, back } = await formOf(visit, Change);
    await resort(visit.var.site.mail.office, visit.var.person, idOf(visit), change);
    return goTo(visit, back, change === 'done' ? 'Ticked off. The mail itself stays where it is.' : 'Saved.');
  });

export const mail: Section = {
  path: '/mail',
  label: 'Mail',
  icon: ICON,
  routes,
  waiting: async (core, person) =>
    countOf(core.store.db, listOf(core, await new Mailboxes(core.store.db).readBy(person), 'reply')),
};
