import type { Bot } from '../../bot/bot.js';
import type { Run } from '../../bot/run/run.js';
import { literal } from '../../bot/say.js';
import { Fault } from '../../guard/fault.js';
import { statedUrls } from '../../guard/find-links.js';
import { joinScopes, OURS } from '../../guard/label.js';
import { indexTermsOf, termsOf } from '../../memory/terms.js';
import { unpackScopes } from '../../store/scopes.js';
import type { Job } from '../job.js';
import type { News } from '../news/gather.js';
import { gatherNews, MAX_ITEMS } from '../news/gather.js';
import type { Item } from '../news/item.js';
import { countItems } from '../news/item.js';
import { packParts, readParts, saysNothing } from '../news/reading.js';
import { flaggedSection, groupedLists, pressing, pressingSection, tallyOf, withCitations } from './sections.js';

/** What a run has to say, before it is known who may be told. */
export type Findings = {
  /** Markdown, with the model's text as a piece of its own, so that it cannot swallow what code writes after it. */
  readonly pieces: readonly string[];
  /** Lines for the foot of the report. */
  readonly remarks: readonly string[];
  readonly links: readonly string[];
  /** What counts as reported once it is delivered. */
  readonly covered: readonly Item[];
  readonly cursor?: Job['cursor'];
  readonly isSilent?: boolean;
};

export type Occasion = {
  readonly bot: Bot;
  readonly job: Job;
  readonly run: Run;
  readonly isForOwner: boolean;
  /** False after a try that was cut off when it had acted already. */
  readonly mayAct: boolean;
  readonly signal: AbortSignal;
};

const UNVERIFIED = 'All of this is what others wrote. It is unverified, and none of it is a fact in my memory.';
const WATCH_WORDS = new Set(
  termsOf(
    'tell me let know notify alert watch when whenever anybody somebody comes back arrives mentions writes mail message',
  ),
);

export async function findingsOf(occasion: Occasion): Promise<Findings> {
  const { bot, job, run, mayAct, signal } = occasion;
  const nothing = { remarks: [], links: [], covered: [] };
  if (job.kind === 'reminder')
    return {
      ...nothing,
      pieces: [job.instructions.split('\n').map(literal).join('  \n')],
      links: statedUrls(job.instructions),
    };
  if (job.kind === 'task') return { ...nothing, pieces: [await readParts(bot, run, job, [], mayAct, signal)] };
  const news = await gatherNews(bot, job, run.person, signal);
  const findings = await (job.kind === 'digest' ? digest : watch)(occasion, news);
  // Even that a source holds nothing is something read from it.
  const scopes = joinScopes(...news.sources.map((source) => unpackScopes(source.scopes)));
  run.load([
    {
      text: `${countItems(findings.covered) || 'Nothing'} came in.`,
      label: { ...OURS, origin: 'outside', scopes: scopes.length > 0 ? scopes : ['anyone'] },
    },
  ]);
  for (const gap of news.gaps) run.notes.add(gap);
  const isPartial = news.gaps.length > 0 && !occasion.isForOwner;
  const remarks = [
    ...findings.remarks,
    ...(isPartial ? ['A source could not be read whole, so something may be missing.'] : []),
  ];
  return { ...findings, remarks, links: findings.covered.map(({ url }) => url) };
}

async function digest(
  { bot, job, run, isForOwner, mayAct, signal }: Occasion,
  news: News,
): Promise<Omit<Findings, 'links'>> {
  const { items, cursor, sources } = news;
  const first = pressing(items, isForOwner);
  const isFirst = new Set(first);
  const owed = await Promise.all(sources.flatMap((source) => bot.feeds.map((feed) => feed.owedIn?.(source) ?? 0)));
  const olderOwed = owed.reduce((sum, count) => sum + count, 0) - items.filter(({ sort }) => sort === 'owed').length;
  const bulk = items.filter(({ sort }) => sort === 'bulk');
  const heard = items.filter(({ sort, source }) => sort !== 'own' || (source.system !== 'mail' && !isForOwner));
  const rest = heard.filter((item) => item.sort !== 'bulk' && !isFirst.has(item));
  const unflagged = rest.filter(({ signs }) => signs.length === 0);
  const remarks = [
    ...tallyOf('Bulk mail, not read', bulk),
    ...(news.hasMore ? [`There was more than ${MAX_ITEMS.toLocaleString('en')}. The rest is in the next digest.`] : []),
  ];

  let body = groupedLists(unflagged);
  if (bot.engine.hasModel && first.length + rest.length > 0) {
    // When not all of it fits, mail goes before chat, and the new before the old.
    const rank = (item: Item): number => Number(!isFirst.has(item)) + Number(item.source.system !== 'mail');
    const { parts, read, unread } = packParts(
      [...first, ...rest].sort((a, b) => rank(a) - rank(b) || b.at - a.at),
      bot.engine.room,
    );
    try {
      const answer = await readParts(bot, run, job, parts, mayAct, signal);
      const { markdown, cited } = withCitations(saysNothing(answer) ? '' : answer, read);
      const isCited = new Set(cited);
      const isUnread = new Set(unread);
      // Without its numbers, nothing would lead from the model's text to a record.
      body = cited.length > 0 ? [markdown] : [markdown, ...body];
      if (cited.length > 0)
        remarks.push(
          ...tallyOf(
            'Read, and not worth a line',
            unflagged.filter((item) => !isCited.has(item) && !isUnread.has(item)),
          ),
        );
      remarks.push(
        ...tallyOf(
          'Left out unread, since it was too much',
          unread.filter((item) => !isFirst.has(item)),
        ),
      );
    } catch (error) {
      if (!(error instanceof Fault) || signal.aborted) throw error;
      remarks.push('The model could not sum this up, so it is a plain list.');
      run.notes.add(error.message);
    }
  }
  const sections = [
    [
      heard.length > 0 ? `New: ${countItems(heard)}.` : 'Nothing new.',
      ...pressingSection(first, olderOwed, isForOwner),
    ].join('\n\n'),
    ...(body.some(Boolean) ? [`## ${first.length > 0 ? 'Everything else' : 'What is new'} (unverified)`, ...body] : []),
    flaggedSection(heard).join('\n\n'),
  ];
  return { pieces: sections, remarks: heard.length > 0 ? [UNVERIFIED, ...remarks] : remarks, covered: items, cursor };
}

/** A watch may miss nothing, so what does not fit waits for its next run. */
async function watch({ bot, job, run, mayAct, signal }: Occasion, news: News): Promise<Omit<Findings, 'links'>> {
  const candidates = news.items.filter(({ sort }) => sort !== 'own');
  if (candidates.length === 0)
    return { pieces: ['Nothing new.'], remarks: [], covered: news.items, cursor: news.cursor, isSilent: true };
  if (!bot.engine.hasModel) {
    const wanted = termsOf(job.instructions).filter((term) => !WATCH_WORDS.has(term));
    const matches = candidates.filter(({ author, text }) => {
      const held = indexTermsOf(`${author} ${text}`);
      return wanted.length > 0 && wanted.filter((term) => held.has(term)).length >= wanted.length * 0.6;
    });
    const pieces =
      matches.length > 0 ? [...groupedLists(matches), ...flaggedSection(matches)] : ['Nothing new matches.'];
    return {
      pieces,
      remarks: ['No model is set, so I matched by words.', UNVERIFIED],
      covered: news.items,
      cursor: news.cursor,
      isSilent: matches.length === 0,
    };
  }
  const { parts, read, unread } = packParts(candidates, bot.engine.room, true);
  const answer = await readParts(bot, run, job, parts, mayAct, signal);
  const isSilent = saysNothing(answer);
  const { markdown, cited } = withCitations(answer, read);
  const [next] = unread;
  return {
    pieces: isSilent
      ? ['Nothing new matches.']
      : [markdown, ...(cited.length > 0 ? [] : groupedLists(read)), ...flaggedSection(read)],
    remarks: [UNVERIFIED],
    covered: next ? news.items.filter(({ number }) => number < next.number) : news.items,
    // With the cursor where it was, what has been covered is still known again.
    cursor: next ? undefined : news.cursor,
    isSilent,
  };
}
