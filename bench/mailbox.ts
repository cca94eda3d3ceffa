import { strict as assert } from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { openStore } from '../src/store/open.js';
import { runSayso } from '../test/support/command.js';
import { BOB } from '../test/support/company.js';
import { QUIET } from '../test/support/database.js';
import { letter, MailServer } from '../test/support/mail-server.js';
import { STAMP } from '../test/support/mail-world.js';
import { call, obey } from '../test/support/model-server.js';
import { liveLinksOf } from '../test/support/slack-limits.js';
import { Visitor } from '../test/support/visitor.js';
import { SAYSO, withBot } from './bots.js';
import { mailsFrom } from './mail.js';
import { median, printGrowth, timed } from './measure.js';

const SIZES = [5_000, 50_000];

async function answering(box, env) {
  const { logins } = box;
  const assistant = 'bob+sayso@acme.example';
  const settings = ['--assistant', assistant, '--stamped-by', 'mx.acme.example'];
  const { code, stderr } = await runSayso(['mailbox', 'set', box.address, ...settings], env);
  assert.equal(code, 0, stderr);
  while (box.logins === logins) await sleep(10);
  const headers = { From: box.address, To: assistant, 'Authentication-Results': STAMP };
  return timed(5, async (index) => {
    await box.put(letter('hello', { ...headers, Subject: `Question ${index}` }));
    while (box.sent.length <= index) await sleep(10);
  });
}

/** The first sync of an Inbox on Dovecot, and then each thing that a person does with it. */
async function measure(size, folder) {
  const box = await new MailServer().start({ address: 'bob@acme.example' });
  await box.uids('INBOX');
  mkdirSync(`${box.imap.maildir}/cur`, { recursive: true });
  for (const [index, mail] of (await mailsFrom(folder, size)).entries())
    writeFileSync(`${box.imap.maildir}/cur/${1e9 + index}.bench:2,S`, mail, 'latin1');
  await box.uids('INBOX');
  const figures = await withBot(
    SAYSO,
    async ({ slack, model, database, env, url, mention, megabytes }) => {
      const store = await openStore(database.location, QUIET);
      const count = async (table) =>
        (
          await store.db
            .selectFrom(table)
            .select(({ fn }) => fn.countAll().as('n'))
            .executeTakeFirst()
        ).n;
      const [during, memory] = [[], []];
      const sync = await timed(1, async () => {
        for (let done = 0; done < size; done = await count('mail_places')) {
          during.push(await timed(1, () => mention('hello')));
          memory.push([done, megabytes()]);
          await sleep(200);
        }
      });
      const usual = (from, to) =>
        median(memory.filter(([done]) => done >= size * from && done < size * to).map(([, used]) => used));
      await sleep(3_000);
      const after = await timed(100, () => mention('hello'));

      model.reply = obey;
      const channel = slack.directChannel(BOB);
      // Each in a thread of its own, so that no conversation grows.
      const dm = (text) => {
        const ts = slack.write(BOB, channel, 'Hello').ts;
        return mention(text, { type: 'message', channel, channel_type: 'im', thread_ts: ts, text });
      };
      const link = new Promise((resolve) => {
        const { onPost } = slack;
        slack.onPost = (post) => (/sign-in/.test(JSON.stringify(post)) ? resolve(liveLinksOf(post)[0]) : onPost(post));
      });
      await slack.say(BOB, channel, 'login');
      const bob = await Visitor.with({ running: { url } }, await link);
      const ids = await store.db.selectFrom('mails').select(['id', 'subject']).limit(20).execute();
      const jobs = {
        'a search by words': (index) => dm(call('mail_search', { query: ids[index].subject.replace(/[^\w ]/g, ' ') })),
        'a search by sender': (index) => dm(call('mail_search', { query: `from:nobody${index}` })),
        'reading a mail': (index) => dm(call('mail_read', { id: ids[index].id })),
        'drafting a reply': (index) =>
          dm(call('mail_draft', { to: ['dana@partner.example'], body: 'Yes', inReplyTo: ids[index].id })),
        '"what do I owe?"': () => dm('what do I owe?'),
        'the Mail page': () => bob.get('/mail'),
        'a new mail, until it is kept': async (index) => {
          await box.put(letter(`New ${index}`, { Precedence: 'bulk' }));
          while ((await count('mail_places')) <= size + index) await sleep(10);
        },
      };
      const times = {};
      for (const [name, job] of Object.entries(jobs)) times[`${name} (ms)`] = await timed(15, job);
      times['a mail to Sayso, until its answer is sent (ms)'] = await answering(box, env);
      await store.close();
      return {
        'first sync, mails a second': size / (sync / 1_000),
        'memory in its second fifth, median (MB)': usual(0.2, 0.4),
        'memory in its last fifth, median (MB)': usual(0.8, 1),
        'most memory (MB)': Math.max(...memory.map(([, used]) => used)),
        'mention to answer during it, median (ms)': median(during),
        'the longest (ms)': Math.max(...during),
        'mention to answer afterwards (ms)': after,
        ...times,
      };
    },
    { ...box.env, SAYSO_ADMIN: box.address },
  );
  await box.close();
  return figures;
}

export async function mailbox(folder) {
  printGrowth(
    SIZES.map((size) => `${size.toLocaleString('en')} mails`),
    await measure(SIZES[0], folder),
    await measure(SIZES[1], folder),
  );
}
