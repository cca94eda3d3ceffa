import type { RawBuilder } from 'kysely';
import { sql } from 'kysely';
import { z } from 'zod';
import type { Core } from '../../../bot/core.js';
import { ours, type Run } from '../../../bot/run/run.js';
import { excerpt } from '../../../bot/say.js';
import type { Tool } from '../../../bot/tool.js';
import { ONLY_READS } from '../../../bot/tool.js';
import { Fault } from '../../../guard/fault.js';
import type { Hit } from '../../../memory/search/facts-first.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { aboutMailboxes, mailContent, warnIfStale } from '../kept/content.js';
import type { KeptMail, MailQuery } from '../kept/mails.js';
import { keptText, listMails, mailsIn, readableMail } from '../kept/mails.js';
import { fetchMail } from '../kept/on-server.js';
import type { Office } from '../office.js';
import { withoutHeading } from '../record.js';
import { boxScope, parseScope } from '../scopes.js';
import type { List } from '../triage/lists.js';
import { IN_INBOX, listOf } from '../triage/lists.js';
import { languageAdvice } from '../write/language.js';

const MAX_RESULTS = 8;
const MAX_LISTED = 15;
const SNIPPET = 400;
/** A mail that matches much worse than the best adds a scope to the run, and nothing to the answer. */
const OF_THE_BEST = 0.4;

const FILTER = /(?<!\S)(from|to|subject|is|in|has|after|since|before):("[^"]*"|\S+)/gi;
const ANY_MAIL = /^(?:(?:all|any|my|the|new|newest|latest|last|recent|inbox|e?mails?|messages?)\b|[\s*])*$/i;
const LIST_NAMES: Record<string, List> = {
  owed: 'reply',
  waiting: 'waiting',
  information: 'information',
  bulk: 'bulk',
};
const FILTERS = 'from:, to:, subject:, after:2026-05-12, before:, has:attachment, is:owed, is:waiting, is:sent';

const NO_SUCH_FILTER = `That filter, or that form of it, is not known. There are ${FILTERS}. There is no OR, no minus and no "unread".`;

export function mailSearch(office: Office): Tool<{ query: string }> {
  const { core, mailboxes } = office;
  return {
    name: 'mail_search',
    title: 'Search mail',
    description: `Search the asker's mailboxes by words, or with ${FILTERS}. An empty query gives the latest.`,
    input: z.object({ query: z.string().max(1_000) }),
    plan: ONLY_READS,
    async execute({ query }, { run }) {
      const boxes = await mailboxes.readBy(run.person);
      const filters = [...query.matchAll(FILTER)].map(
        ([, name = '', value = '']) => [name.toLowerCase(), value.replaceAll('"', '').toLowerCase()] as const,
      );
      const words = query.replace(FILTER, ' ').trim();
      if (
        /(?:^|\s)-\w+:|^(?:unread|unseen)(?: (?:e?mails?|messages))?$/i.test(words) ||
        (filters.length > 0 && /\bOR\b/.test(words))
      )
        throw new Fault(NO_SUCH_FILTER);
      const list = filters
        .map(([name, value]) => name === 'is' && Object.hasOwn(LIST_NAMES, value) && LIST_NAMES[value])
        .find(Boolean);
      const wanted = filters.reduce(narrowed, list ? listOf(core, boxes, list) : mailsIn(core.store.db, boxes));
      const found = ANY_MAIL.test(words)
        ? await latest(core, wanted)
        : await matching(core, run, boxes, wanted, words, filters.length > 0);
      if (found.length === 0) return [await aboutMailboxes(office, run, boxes, 'No mail matches.')];
      await warnIfStale(office, run, boxes);
      const contents = found.map(({ mail, text }) => mailContent(core, mail, excerpt(text, SNIPPET)));
      const more = found.length === MAX_LISTED ? ' There may be more: narrow the query.' : '';
      return [
        ...contents,
        ours(
          `These are excerpts, and mail_read gives a whole mail. A reply must be in the language of the mail that it answers.${more}`,
        ),
      ];
    },
  };
}

function narrowed(query: MailQuery, [name, value]: readonly [string, string]): MailQuery {
  const holds = (column: RawBuilder<unknown>): RawBuilder<boolean> =>
    sql`${column} like ${`%${value.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
  if (name === 'from') return value === 'me' ? query.where('sent', '=', 1) : query.where(holds(sql`from_line`));
  if (name === 'to') return value === 'me' ? query.where('sent', '=', 0) : query.where(holds(sql`to_line`));
  if (name === 'subject') return query.where(holds(sql`subject_line`));
  if (name === 'has' && value.startsWith('attachment')) return query.where('details', 'not like', '%"attachments":[]%');
  if (name === 'is' && Object.hasOwn(LIST_NAMES, value)) return query;
  if ((name === 'is' || name === 'in') && (value === 'sent' || value === 'inbox'))
    return value === 'sent' ? query.where('sent', '=', 1) : query.where(IN_INBOX);
  const day = Date.parse(
    /^\d{4}[-/]\d\d?[-/]\d\d?$/.test(value) ? value.replaceAll('/', '-').replace(/\b\d\b/g, '0$&') : '',
  );
  if (!Number.isNaN(day) && ['after', 'since', 'before'].includes(name))
    return query.where('at', name === 'before' ? '<' : '>=', day);
  throw new Fault(NO_SUCH_FILTER);
}

type Found = { readonly mail: KeptMail; readonly text: string };

async function latest({ store }: Core, wanted: MailQuery): Promise<Found[]> {
  const mails = await listMails(wanted.orderBy('at', 'desc').orderBy('depth', 'desc').limit(MAX_LISTED));
  return Promise.all(mails.map(async (mail) => ({ mail, text: await keptText(store.db, mail, 1) })));
}

async function matching(
  core: Core,
  run: Run,
  boxes: readonly Mailbox[],
  wanted: MailQuery,
  words: string,
  isNarrowed: boolean,
): Promise<Found[]> {
  const range = { quotes: boxes.map(({ id }) => boxScope(id)) };
  const hits = await core.search.within(
    range,
    words,
    core.directory.viewer(run.person),
    isNarrowed ? 200 : MAX_RESULTS * 2,
  );
  const idOfHit = ({ memory }: Hit): string => memory.scopes.map(parseScope)[0]?.mail ?? '';
  const mails = new Map(
    (await listMails(wanted.where('id', 'in', ['', ...hits.map(idOfHit)]))).map((mail) => [mail.id, mail]),
  );
  const kept = hits.flatMap((hit) => {
    const mail = mails.get(idOfHit(hit));
    mails.delete(idOfHit(hit));
    return mail ? [{ mail, score: hit.score, text: withoutHeading(hit.memory.text) }] : [];
  });
  return kept.filter(({ score }) => score >= (kept[0]?.score ?? 0) * OF_THE_BEST).slice(0, MAX_RESULTS);
}

export function mailRead(office: Office): Tool<{ id: string }> {
  const { core } = office;
  return {
    name: 'mail_read',
    title: 'Read a mail',
    description: 'Read one mail whole, with its attachments.',
    input: z.object({ id: z.string().min(1).max(100) }),
    plan: ONLY_READS,
    async execute({ id }, { run }) {
      const { mail, box } = await readableMail(office, run.person, id);
      const kept = await keptText(core.store.db, mail);
      const text = await fetchMail(office, box, mail).then(
        (whole) => whole.text,
        (error: unknown) => {
          core.log.warn({ err: error, mail: mail.id }, 'A mail could not be fetched');
          run.notes.add('The mail server did not answer, so I read my own copy of a mail, which lacks what it quotes.');
          return kept;
        },
      );
      const files = mail.attachments.map(({ name }, index) => ({
        name,
        at: { door: 'mail', mail: mail.id, index: String(index) },
      }));
      return [{ ...mailContent(core, mail, text), files }, ours(await languageAdvice(kept))];
    },
  };
}
