import type { SetPhrase } from '../../../bot/run/command.js';
import type { Run } from '../../../bot/run/run.js';
import { excerpt, literal } from '../../../bot/say.js';
import { DAY } from '../../../store/clock.js';
import { aboutMailboxes, mailContent } from '../kept/content.js';
import { listMails, mailUrl } from '../kept/mails.js';
import type { Office } from '../office.js';
import { listOf } from './lists.js';
import { TRIAGE_DAYS } from './verdict.js';

const MAX_SHOWN = 15;

const WORDS = {
  reply: { some: 'These wait for your reply', none: 'No mail waits for your reply' },
  waiting: { some: 'You have had no answer to these', none: 'You are waiting for no answer' },
};

/** Answered by code, so they cost nothing and need no model. */
export function triagePhrases(office: Office): SetPhrase[] {
  const phrase = (list: keyof typeof WORDS, forms: string, help: string): SetPhrase => {
    const pattern = new RegExp(String.raw`^(?:${forms})(?: (?:today|now|right now))?[\s?!.]*$`, 'i');
    return { help, commandFor: async (typed) => (pattern.test(typed) ? (run) => show(office, run, list) : undefined) };
  };
  return [
    phrase(
      'reply',
      'what (?:mails? |replies )?do i (?:still )?owe(?: people)?|who do i owe (?:a reply|an answer)|what needs (?:a|my) (?:reply|answer)',
      '`what do I owe?` lists the mail that waits for your reply.',
    ),
    phrase(
      'waiting',
      'wh(?:at|o) am i (?:still )?waiting (?:for|on)',
      '`what am I waiting for?` lists your questions that have had no answer.',
    ),
  ];
}

async function show(office: Office, run: Run, list: keyof typeof WORDS): Promise<string> {
  const { core, mailboxes } = office;
  const boxes = await mailboxes.readBy(run.person);
  if (boxes.length === 0)
    return 'No mailbox of yours is connected. Connect one on the Mail page, in my Home tab in Slack, or with `sayso mailbox add`.';
  const found = await listMails(
    listOf(core, boxes, list)
      .orderBy('at', 'desc')
      .limit(MAX_SHOWN + 1),
  );
  const mails = found.slice(0, MAX_SHOWN);
  // They are read into the run, so that the answer takes their scopes and the next turn can act on them.
  run.load([
    await aboutMailboxes(office, run, boxes, `${mails.length} are listed.`),
    ...mails.map((mail) => mailContent(core, mail, '')),
  ]);
  if (mails.length === 0) return `${WORDS[list].none}, in the last ${TRIAGE_DAYS} days.`;
  const lines = mails.map((mail) => {
    const who = (list === 'reply' ? [mail.from] : mail.to)
      .slice(0, 3)
      .map(({ address }) => address)
      .join(', ');
    const days = Math.floor((core.clock() - mail.at) / DAY);
    const facts = [
      who,
      days === 0 ? 'today' : days === 1 ? 'yesterday' : `${days} days ago`,
      ...(mail.draft ? ['I drafted a reply'] : []),
    ];
    return `- [${literal(excerpt(mail.subject || 'No subject').slice(1, -1))}](${mailUrl(core, mail.id)}): ${literal(facts.join(' · '))}`;
  });
  const more = found.length > mails.length ? '\n\nThe Mail page has more.' : '';
  return `${WORDS[list].some}:\n\n${lines.join('\n')}${more}`;
}
