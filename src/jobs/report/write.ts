import type { Bot } from '../../bot/bot.js';
import type { Run } from '../../bot/run/run.js';
import { unattendedRun } from '../../bot/run/run.js';
import { literal } from '../../bot/say.js';
import type { Incoming } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { statedUrls } from '../../guard/find-links.js';
import type { Scope } from '../../guard/label.js';
import { joinScopes, OURS } from '../../guard/label.js';
import { inherit } from '../../guard/reading.js';
import type { Job } from '../job.js';
import type { News } from '../news/gather.js';
import { gatherNews, MAX_ITEMS } from '../news/gather.js';
import type { Item } from '../news/item.js';
import { countItems } from '../news/item.js';
import { packParts, readParts, saysNothing } from '../news/reading.js';
import { matchingByWords } from '../news/words.js';
import { scopesOf } from '../places.js';
import { flaggedSection, groupedLists, pressing, pressingSection, tallyOf, withCitations } from './sections.js';

/** What a run has to say, before it is known who may be told. */
export type Findings = {
  /** Markdown, with the model's text as a piece of its own, so that it cannot swallow what code writes after it. */
  readonly pieces: readonly (string | { readonly model: string })[];
  /** The same report with no word of the model's, and the scopes of all that is in it. */
  readonly plain?: {
    readonly pieces: readonly string[];
    readonly remarks: readonly string[];
    readonly scopes?: readonly Scope[];
  };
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

export async function findingsOf(occasion: Occasion): Promise<Findings> {
  const { bot, job, run, mayAct, signal } = occasion;
  const nothing = { remarks: [], links: [], covered: [] };
  if (job.kind === 'reminder')
    return {
      ...nothing,
      pieces: [job.instructions.split('\n').map(literal).join('  \n')],
      links: statedUrls(job.instructions),
    };
  if (job.kind === 'task')
    return { ...nothing, pieces: [{ model: await readParts(bot, run, job, [], mayAct, signal) }] };
  const news = await gatherNews(bot, job, run.person, signal);
  const findings = await (job.kind === 'digest' ? digest : watch)(occasion, news);
  const scopes = joinScopes(...news.sources.map(scopesOf));
  run.load([newsNote(scopes, findings.covered)]);
  for (const gap of news.gaps) run.notes.add(gap);
  const isPartial = news.gaps.length > 0 && !occasion.isForOwner;
  const partial = isPartial ? ['A source could not be read whole, so something may be missing.'] : [];
  const { plain } = findings;
  return {
    ...findings,
    remarks: [...findings.remarks, ...partial],
    plain: plain && { ...plain, remarks: [...plain.remarks, ...partial], scopes },
    links: findings.covered.map(({ url }) => url),
  };
}

/** Gives a run the labels of a job's sources. Even that one holds nothing is something read from it. */
export function newsNote(scopes: readonly Scope[], items: readonly Item[]): Incoming {
  return {
    text: `${countItems(items) || 'Nothing'} came in.`,
    label: { ...OURS, origin: 'outside', scopes: scopes.length > 0 ? scopes : ['anyone'] },
  };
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
  const plainRemarks = [
    ...(heard.length > 0 ? [UNVERIFIED] : []),
    ...tallyOf('Bulk mail, not read', bulk),
    ...(news.hasMore ? [`There was more than ${MAX_ITEMS.toLocaleString('en')}. The rest is in the next digest.`] : []),
  ];
  const remarks = [...plainRemarks];

  const lists = groupedLists(unflagged);
  const context = items.filter(({ sort, source }) => sort === 'own' && source.system !== 'mail' && isForOwner);
  let body: Findings['pieces'] = lists;
  if (bot.engine.hasModel && first.length + rest.length > 0) {
    // When not all of it fits, mail goes before chat, and the new before the old.
    const rank = (item: Item): number => Number(!isFirst.has(item)) + Number(item.source.system !== 'mail');
    const { parts, read, unread } = packParts(
      [...first, ...rest, ...context].sort((a, b) => rank(a) - rank(b) || b.at - a.at),
      bot.engine.room,
    );
    try {
      const answer = await readParts(bot, run, job, parts, mayAct, signal);
      const { markdown, cited } = withCitations(saysNothing(answer) ? '' : answer, read);
      const isCited = new Set(cited);
      const isUnread = new Set(unread);
      // Without its numbers, nothing would lead from the model's text to a record.
      body = [...(markdown ? [{ model: markdown }] : []), ...(cited.length > 0 ? [] : lists)];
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
          unread.filter((item) => !isFirst.has(item) && !context.includes(item)),
        ),
      );
    } catch (error) {
      if (!(error instanceof Fault) || signal.aborted) throw error;
      remarks.push('The model could not sum this up, so it is a plain list.');
      run.notes.add(error.message);
    }
  }
  const around = <Piece>(middle: readonly Piece[]): (string | Piece)[] => [
    [
      heard.length > 0 ? `New: ${countItems(heard)}.` : 'Nothing new.',
      ...pressingSection(first, olderOwed, isForOwner),
    ].join('\n\n'),
    ...(middle.length > 0
      ? [`## ${first.length > 0 ? 'Everything else' : 'What is new'} (unverified)`, ...middle]
      : []),
    flaggedSection(heard).join('\n\n'),
  ];
  return {
    pieces: around(body),
    plain: { pieces: around(lists), remarks: plainRemarks },
    remarks,
    covered: items,
    cursor,
  };
}

/** What does not fit waits for the next run. A flagged record is named and kept from the model, which it could talk into silence. */
async function watch(occasion: Occasion, news: News): Promise<Omit<Findings, 'links'>> {
  const { bot, job, isForOwner } = occasion;
  const { hasModel, room } = bot.engine;
  const unflagged = news.items.filter(({ sort, signs }) => sort !== 'own' && signs.length === 0);
  const { parts, read, unread } = packParts(hasModel ? unflagged : [], room, true);
  const answer = read.length > 0 ? await judgeParts(occasion, parts) : undefined;
  const said =
    answer && !saysNothing(answer) ? withCitations(answer.replace(/^\W*MATCH\b[*_:.\s–-]*/, ''), read) : undefined;
  const [next] = unread;
  const covered = next ? news.items.filter(({ number }) => number < next.number) : news.items;
  const flagged = flaggedSection(covered.filter(({ sort }) => sort !== 'own'));
  // A watch is there to pick, so nobody but its owner gets a list of all that it read.
  const byWords = hasModel && !said ? [] : groupedLists(matchingByWords(job.instructions, hasModel ? read : unflagged));
  const uncited = said?.cited.length === 0 ? (isForOwner ? groupedLists(read) : byWords) : [];
  const found = said ? [{ model: said.markdown }, ...uncited] : byWords;
  const reportOf = <Piece>(
    pieces: readonly Piece[],
    remarks: string[],
  ): { pieces: (string | Piece)[]; remarks: string[] } => ({
    pieces: [...(pieces.length > 0 ? pieces : ['Nothing new matches.']), ...flagged],
    remarks: [...remarks, ...(pieces.length > 0 ? [UNVERIFIED] : [])],
  });
  return {
    ...reportOf(found, hasModel ? [] : ['No model is set, so I matched by words.']),
    plain: reportOf(byWords, ['This time I matched by words alone.']),
    covered,
    // With the cursor where it was, what has been covered is still known again.
    cursor: next ? undefined : news.cursor,
    isSilent: found.length + flagged.length === 0,
  };
}

/** A record that leads the model astray with its tools would be read again by every run, so the second try has none. */
async function judgeParts({ bot, job, run, mayAct, signal }: Occasion, parts: readonly Incoming[][]): Promise<string> {
  try {
    return await readParts(bot, run, job, parts, mayAct, signal);
  } catch (error) {
    if (!(error instanceof Fault) || signal.aborted || !run.entries.some(({ role }) => role === 'model')) throw error;
    run.notes.add(`${error.message} I read it again without tools.`);
  }
  const reader = unattendedRun(run.person, bot.core.scrubber);
  try {
    const text = await readParts(bot, reader, job, parts, false, signal);
    run.load([{ text, label: inherit(reader.reading) }]);
    return text;
  } finally {
    run.tokens += reader.tokens;
  }
}
