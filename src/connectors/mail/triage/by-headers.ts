import type { Core } from '../../../bot/core.js';
import { excerpt } from '../../../bot/say.js';
import { DAY } from '../../../store/clock.js';
import type { Db } from '../../../store/schema.js';
import { domainPart } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { REPLY_SUBJECT } from '../read/client-words.js';
import type { Mail, Party } from '../read/mail.js';
import type { Fetched } from '../sync/session.js';
import type { Verdict } from './verdict.js';
import { TRIAGE_DAYS, triageOf, VERDICT_WORDS } from './verdict.js';

export const TRIAGE_TASK = 'triage';

const SENDER_RULE = new RegExp(
  String.raw`^[-*• ]*(?:(?:all |any )?(?:e?mails?|anything|everything) )?(?:from )?(\S+\.\p{L}+)[:,]? (?:(?:is|are|as|always|just|only|=|->) )*${VERDICT_WORDS}\.?$`,
  'iu',
);

const ASKS =
  /[?？؟](?![\w=])|\b(?:let (?:me|us) know|please (?:confirm|send|reply|advise|review|sign|approve|respond)|(?:can|could|would|will) you|get back to (?:me|us))\b/i;

/** What ends many a mail that expects no answer. */
const COURTESY =
  /\blet (?:me|us) know (?:if|should) (?:you (?:have|need)|there|anything)[^.!?\n]*|\b(?:any )?questions\?/gi;

function asks({ subject, ownWords }: Mail, signature = ''): boolean {
  const [aboveSignature = ''] = ownWords
    .slice(0, 20_000)
    .replace(signature, '')
    .replace(COURTESY, '')
    .split(/^-- ?$/m, 1);
  return ASKS.test(aboveSignature) || (!REPLY_SUBJECT.test(subject) && ASKS.test(subject));
}

/** A line such as "Mail from example.com is bulk" needs no model. The rule for an address wins over its domain's. */
function ruleFor(rules: string, sender: string): Verdict | undefined {
  const matching = rules.split('\n').flatMap((line) => {
    const [, typed = '', ...words] = SENDER_RULE.exec(line.trim().replace(/\s+/g, ' ')) ?? [];
    const who = typed.toLowerCase().replace(/^\*?@/, '');
    const fits = who === sender || (who !== '' && `.${domainPart(sender)}`.endsWith(`.${who}`));
    return fits ? [{ who, triage: triageOf(words), reason: `The rule: ${excerpt(line)}` }] : [];
  });
  return matching.sort((a, b) => b.who.length - a.who.length)[0];
}

/** `isSettled` says that the model need not be asked. */
function verdictOn(box: Mailbox, mail: Mail): Verdict & { readonly isSettled: boolean } {
  const settled = (triage: Verdict['triage'], reason: string) => ({ triage, reason, isSettled: true });
  const guessed = (triage: Verdict['triage'], reason: string) => ({ triage, reason, isSettled: false });
  const rule = ruleFor(box.preferences.rules, mail.from.address);
  if (rule) return settled(rule.triage, rule.reason);
  if (mail.automated) return settled('bulk', 'Its headers say that a program or a list sent it.');
  if (mail.from.address === box.address)
    return settled('information', "It names this mailbox's own address as its sender.");
  const isUs = ({ address }: Party): boolean => address === box.address;
  if (mail.cc.some(isUs) && !mail.to.some(isUs)) return guessed('information', 'This mailbox is only in Cc.');
  return asks(mail) ? guessed('reply', 'It asks something.') : guessed('information', 'It asks nothing.');
}

/** Every mail in the Inbox is sorted once, at no cost. New mail that is not bulk is then queued for the model. */
export async function sortByHeaders(
  core: Core,
  tx: Db,
  box: Mailbox,
  id: string,
  { mail, at, isNew, isAnswered }: Fetched,
): Promise<void> {
  if (at < core.clock() - TRIAGE_DAYS * DAY) return;
  const { triage, reason, isSettled } = verdictOn(box, mail);
  const unsorted = tx.updateTable('mails').where('id', '=', id).where('triage', 'is', null).where('sent', '=', 0);
  const { numUpdatedRows } = await unsorted.set({ triage, reason, done: isAnswered ? 1 : 0 }).executeTakeFirst();
  if (numUpdatedRows === 0n || !isNew || isAnswered || mail.automated || (isSettled && triage !== 'reply')) return;
  await core.queue.enqueue(tx, { lane: `triage:${id}`, kind: TRIAGE_TASK, subject: isSettled ? `${id} settled` : id });
}

/** A mail that the mailbox has sent may wait for an answer. */
export async function noteQuestion(core: Core, tx: Db, box: Mailbox, id: string, { mail, at }: Fetched): Promise<void> {
  if (at < core.clock() - TRIAGE_DAYS * DAY) return;
  const goesOut = mail.to.some(({ address }) => address !== box.address);
  const isWaiting = goesOut && !mail.automated && asks(mail, box.preferences.signature);
  const values = isWaiting
    ? ({ triage: 'waiting', reason: 'It asks something.' } as const)
    : { triage: null, reason: null };
  await tx.updateTable('mails').set(values).where('id', '=', id).execute();
}
