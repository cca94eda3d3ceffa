import type { Core } from '../../bot/core.js';
import type { Person } from '../../bot/people.js';
import { hasWord } from '../../guard/tracing.js';
import { threadAt } from '../../memory/quotes/removal.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import type { QuotesTable } from '../../store/schema.js';
import type { Item } from './item.js';

/** An answer outside the thread comes this soon, and names the asker or starts like one. */
const ANSWERED_WITHIN = 30 * 60_000;
const STARTS_AS_ANSWER =
  /^\W*(?:yes|yep|yeah|no|nope|sure|done|not yet|i (?:do|did|have|can|will)|on it|ja|nein|oui|non|s[ií]|sim|não)\b/i;
const MAX_LOOKED_AT = 20;

type Row = Pick<QuotesTable, 'thread' | 'at' | 'account' | 'author' | 'text'>;

/** Tells what a record asks of a job's owner, where no connector knows better. */
export async function sorterFor(
  { people, store: { db } }: Core,
  owner: Person,
): Promise<(source: QuoteSource, row: Row) => Promise<Item['sort']>> {
  const accounts = [...(await people.accountsOf(owner.id)), `mail:${owner.address}`];
  return async (source, { thread, at, account, author, text }) => {
    if (accounts.includes(account)) return 'own';
    const isMention = source.system !== 'mail' && hasWord(text, `@${owner.name}`);
    if (!isMention && !/[?？؟](?![\w=])/.test(text)) return 'plain';
    const later = db
      .selectFrom('quotes')
      .select('text')
      .where('source', '=', source.seq)
      .where('at', '>', at)
      .limit(MAX_LOOKED_AT);
    const byThoseAsked = isMention ? later.where('account', 'in', accounts) : later.where('account', '!=', account);
    if (await byThoseAsked.where('thread', '=', thread || threadAt(at)).executeTakeFirst()) return 'plain';
    const below =
      thread === ''
        ? await byThoseAsked
            .where('thread', '=', '')
            .where('at', '<', at + ANSWERED_WITHIN * 1_000)
            .orderBy('at')
            .execute()
        : [];
    const [firstName = ''] = author.split(' ');
    const isAnswered = below.some(
      (next, index) => hasWord(next.text, firstName) || (index === 0 && STARTS_AS_ANSWER.test(next.text)),
    );
    return isAnswered ? 'plain' : isMention ? 'mention' : 'question';
  };
}
