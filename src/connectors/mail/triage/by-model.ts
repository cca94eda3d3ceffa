import { sql } from 'kysely';
import type { LimitFunction } from 'p-limit';
import pLimit from 'p-limit';
import { spentToday } from '../../../bot/model/usage.js';
import type { Person } from '../../../bot/people.js';
import { NO_TOOLS } from '../../../bot/run/engine.js';
import { ours, unattendedRun } from '../../../bot/run/run.js';
import { excerpt } from '../../../bot/say.js';
import type { Incoming } from '../../../guard/content.js';
import { Fault } from '../../../guard/fault.js';
import { checkLines, checkMarkdown } from '../../../guard/outgoing/check.js';
import { printPlain } from '../../../guard/outgoing/print.js';
import { plainAddress } from '../address.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { mailContent } from '../kept/content.js';
import type { KeptMail } from '../kept/mails.js';
import { keptText, listMails, mailById, mailsIn, partiesOn } from '../kept/mails.js';
import type { Office } from '../office.js';
import { boxScope } from '../scopes.js';
import { languageAdvice } from '../write/language.js';
import { saveReplyDraft } from './drafts.js';
import { listOf } from './lists.js';
import { recordTriage, triageOf, VERDICT_WORDS } from './verdict.js';

const MAX_FAILURES = 3;
const EARLIER_MAILS = 3;
/** Of a mail's quote: 6,000 characters for the one in question, and 2,000 for each before it. */
const PARTS = { latest: 3, earlier: 1 };
const MAX_REASON = 200;

const SORT = `Sort the last mail above for its reader. Answer with one line: "needs reply", "for information" or "bulk", then a colon and the reason in a few words.
"needs reply": a person asks the reader a question, or to do something. "for information": a person tells them something, and expects no answer. "bulk": advertising, newsletters, notifications.`;

const DRAFT = `Write the reply that the reader of the last mail above could send to its sender, in that reader's voice and not as an assistant. Give only the text of the reply, with a greeting, and with no subject and no signature.
Keep it short. Promise nothing and invent nothing: where only the reader knows the answer, leave a gap in [square brackets].`;

const ANSWER = new RegExp(String.raw`^\W*(?:\w+:\W*)??${VERDICT_WORDS}\b[\s"*_:.,–—-]*(.*)`, 'is');

/** Has the model sort a new mail, and draft its reply. It gets one thread, no tools and no memory. */
export class Triage {
  readonly #turns = new Map<string, LimitFunction>();

  constructor(private readonly office: Office) {}

  /** The queue's handler. Each mail has its own lane, so that one which is waiting to be tried again holds up no other. */
  async serve(subject: string, failures: number): Promise<void> {
    const { core, engine, signal } = this.office;
    const [id = '', settled] = subject.split(' ');
    const mail = engine.hasModel ? await mailById(core.store.db, id) : undefined;
    if (!mail) return;
    // One at a time for a mailbox, or they would all pass its budget together.
    const inTurn = this.#turns.get(mail.mailbox) ?? pLimit(1);
    this.#turns.set(mail.mailbox, inTurn);
    try {
      await inTurn(() => this.#triage(id, settled !== undefined));
    } catch (error) {
      if (signal.aborted || failures + 1 < MAX_FAILURES) throw error;
      core.log.error({ err: error, mail: id }, 'A mail could not be triaged');
      await this.#remark(
        id,
        `Triage stopped there. ${error instanceof Fault ? error.message : 'The log has the cause.'}`,
      );
    }
  }

  async #triage(id: string, isSettled: boolean): Promise<void> {
    const { core, mailboxes, signal } = this.office;
    signal.throwIfAborted();
    const mail = await mailById(core.store.db, id);
    const box = (await mailboxes.live()).find((one) => one.id === mail?.mailbox);
    const owner = box && (await core.people.get(box.ownerId));
    if (!mail || !box || !owner || mail.draft) return;
    if (mail.signs.length > 0) return this.#remark(id, 'It is flagged, so no model has read it.');
    const hasBudget = async (): Promise<boolean> =>
      (await spentToday(core.store.db, core.clock(), box.id)) < box.preferences.tokens;
    if (!(await hasBudget()))
      return this.#remark(id, "The mailbox's tokens for the day were spent, so no model has read it.");
    // A stranger writes Reply-To, and nobody is here to be warned of it, so the draft goes to From.
    const to = plainAddress(mail.sender);
    const thread = await this.#threadOf(box, mail);
    const ask = (...request: Incoming[]): Promise<string> => this.#ask(box, owner, thread, request);

    if (!isSettled) {
      const { rules } = box.preferences;
      const label = {
        origin: 'job',
        system: 'mail',
        author: { name: owner.name },
        scopes: [boxScope(box.id)],
      } as const;
      const answer = await ask(
        ...(rules ? [{ text: `My rules for sorting my mail:\n${rules}`, label }] : []),
        ours(SORT),
      );
      const [, ...groups] = ANSWER.exec(answer) ?? [];
      if (groups.length === 0) return this.#remark(id, 'The model gave no verdict.');
      // A model that cannot say why has mostly guessed, and the headers guess better.
      if (!groups[3] && triageOf(groups) !== mail.triage)
        return this.#remark(id, 'The model thought otherwise, and gave no reason.');
      const why = printPlain(checkLines([excerpt(groups[3] ?? '', MAX_REASON)], core.scrubber).blocks);
      const verdict = { triage: triageOf(groups), reason: groups[3] ? `The model: ${why}` : 'The model said so.' };
      await recordTriage(core, core.store.db, box, id, verdict, { personId: owner.id, sentence: 'The model read it.' });
    }

    const isOwed = await listOf(core, [box], 'reply').select('id').where('id', '=', id).executeTakeFirst();
    if (!isOwed || !box.preferences.drafts) return;
    if (!to) return this.#remark(id, 'It has no draft, since its sender has no usable address.');
    if (!(await hasBudget()))
      return this.#remark(id, "It has no draft, since the mailbox's tokens for the day were spent.");
    // A run of its own, without the rules: they are private, and the draft is for somebody else to read.
    const text = await ask(ours(`${DRAFT} ${await languageAdvice(await keptText(core.store.db, mail, 1))}`));
    await saveReplyDraft(
      this.office,
      box,
      mail,
      to,
      checkMarkdown(text.replace(/^"([^"]*)"$/, '$1'), [], core.scrubber),
    );
    if (mail.replyTo.some(({ address }) => address !== to))
      await this.#remark(id, `It asks for replies at another address. The draft goes to ${to}.`);
  }

  /** Anybody can claim a place in a thread, so of its earlier mails only those are read that its sender was on. */
  async #threadOf(box: Mailbox, mail: KeptMail): Promise<Incoming[]> {
    const { core } = this.office;
    const before = mailsIn(core.store.db, [box])
      .where('thread', '=', mail.thread)
      .where('at', '<=', mail.at)
      .where('id', '!=', mail.id);
    const earlier = (await listMails(before.orderBy('at', 'desc').orderBy('depth', 'desc').limit(EARLIER_MAILS)))
      .filter((one) => one.signs.length === 0 && partiesOn(one).includes(mail.sender))
      .reverse();
    const read = async (one: KeptMail): Promise<Incoming> =>
      mailContent(core, one, await keptText(core.store.db, one, one === mail ? PARTS.latest : PARTS.earlier));
    return Promise.all([...earlier, mail].map(read));
  }

  #ask(box: Mailbox, owner: Person, thread: readonly Incoming[], request: readonly Incoming[]): Promise<string> {
    const { core, working, engine, signal } = this.office;
    const run = unattendedRun(owner, core.scrubber);
    run.payer = box.id;
    run.hear(request);
    run.load(thread);
    return working.on(run, (limit) => engine.advance(run, NO_TOOLS, AbortSignal.any([limit, signal])));
  }

  async #remark(id: string, sentence: string): Promise<void> {
    await this.office.core.store.db
      .updateTable('mails')
      .set({ reason: sql`reason || ${` ${sentence}`}` })
      .where('id', '=', id)
      .execute();
  }
}
