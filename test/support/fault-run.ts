import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { damageIn } from '../../src/store/backup.js';
import { openStore } from '../../src/store/open.js';
import { runSayso, spawnSayso } from './command.js';
import { addCompany, GENERAL, NEWS, RANDOM } from './company.js';
import { freshDatabase, QUIET } from './database.js';
import { letter, MailServer } from './mail-server.js';
import { call, ModelServer, obey, say } from './model-server.js';
import { wordsOf } from './slack-limits.js';
import { APP_TOKEN, BOT, BOT_TOKEN, SlackServer } from './slack-server.js';

const ASSISTANT = 'alice+sayso@acme.example';
const STAMP = 'mx.acme.example; dkim=pass header.d=acme.example; dmarc=pass header.from=acme.example';
const [CHATTERS, MAILERS] = [10, 20];
const WRITTEN = [
  'runs',
  'queue',
  'outbox',
  'calls',
  'audit',
  'usage',
  'settings',
  'people',
  'quotes',
  'mail_places',
  'mail_folders',
];
const PATIENCE_MS = 150_000;

/**
 * Sends mentions, DMs and mails to the built Sayso while everything around it fails, and counts what came of them. The seed
 * fixes what is sent and which fault comes when. Slack never sends an event again here, so Sayso has to find what it missed.
 */
export async function faultRun({ seed, messages, kills, processes = 1 }) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const pick = (list) => list[Math.floor(random() * list.length)];
  const [slack, model, box, database] = [
    await new SlackServer().start(),
    await new ModelServer().start(),
    await new MailServer().start(),
    await freshDatabase(),
  ];
  const store = await openStore(database.location, QUIET);
  const env = {
    ...database.env,
    ...box.env,
    PGAPPNAME: 'served',
    SAYSO_PORT: '0',
    SAYSO_ADMIN: 'alice@acme.example',
    SAYSO_MAIL_POLL_SECONDS: '1',
    SAYSO_MODEL: 'compatible:obedient',
    SAYSO_MODEL_URL: model.url,
    SLACK_BOT_TOKEN: BOT_TOKEN,
    SLACK_APP_TOKEN: APP_TOKEN,
    SLACK_API_URL: `${slack.url}/api/`,
  };
  const servers = Array.from({ length: processes }, () => supervised(env));
  try {
    const people = addPeople(slack);
    const faults = await faultsOn({ slack, model, box, store });
    await Promise.all(servers.map((server) => server.start()));
    await runSayso(['mailbox', 'set', box.address, '--assistant', ASSISTANT, '--stamped-by', 'mx.acme.example'], env);
    await sleep(3_000);

    const asked = [];
    const counts = { kills: 0, faults: 0 };
    for (let number = 0; number < messages; number++) {
      asked.push(await send({ slack, box, people, asked, number, random, pick }));
      await sleep(random() * 120);
      if (random() < 0.06) {
        counts.faults++;
        void pick(faults.all)();
      }
      if ((number + 1) * kills >= (counts.kills + 1) * messages) {
        await Promise.all(servers.map((server) => server.ready));
        await sleep(random() * 1_000);
        // One more, so that the kill finds work in hand.
        if (number + 1 < messages)
          asked.push(await send({ slack, box, people, asked, number: ++number, random, pick }));
        await sleep(random() * 100);
        await pick(servers).kill();
        counts.kills++;
      }
    }
    await faults.over();

    const waiting = async () => (await store.db.selectFrom('queue').select('seq').execute()).length;
    for (const until = Date.now() + PATIENCE_MS; Date.now() < until; await sleep(250))
      if (tally(asked, slack, box).lost === 0 && (await waiting()) === 0) break;
    // What would go out twice gets the time to do so.
    await sleep(2_000);
    const result = { ...counts, ...tally(asked, slack, box), died: servers.reduce((sum, { died }) => sum + died, 0) };
    await Promise.all(servers.map((server) => server.stop()));
    return { ...result, unsound: await unsoundIn(store), log: servers.map(({ log }) => log).join('') };
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
    await store.close();
    slack.close();
    model.close();
    await box.close();
    await database.drop();
  }
}

/** A `sayso start` that is started again whenever it ends. `died` counts the times that it ended by itself, once it served. */
function supervised(env) {
  const server = { died: 0, log: '' };
  let [current, isOver] = [undefined, false];
  server.start = () => {
    const started = spawnSayso(['start'], env);
    current = started;
    const next = started.exited.then(({ code, stdout, stderr }) => {
      server.log += stderr;
      if (code !== null && stdout !== '' && !isOver) server.died++;
      return isOver ? undefined : server.start();
    });
    server.ready = Promise.race([new Promise((resolve) => started.child.stdout.once('data', resolve)), next]);
    return server.ready;
  };
  server.kill = () => current.child.kill('SIGKILL') && current.exited;
  server.stop = () => {
    isOver = true;
    current?.child.kill('SIGTERM');
    return current?.exited;
  };
  return server;
}

function addPeople(slack) {
  addCompany(slack);
  slack.isLive = true;
  slack.pageSize = 1_000;
  const ids = Array.from({ length: CHATTERS + MAILERS }, (_, index) => `UM${index}`);
  for (const id of ids)
    slack.users.set(id, {
      id,
      team_id: 'T1',
      real_name: `Member ${id}`,
      profile: { email: `${id.toLowerCase()}@acme.example` },
    });
  for (const channel of [GENERAL, RANDOM, NEWS]) slack.channels.get(channel).members.push(...ids);
  return { chatters: ids.slice(0, CHATTERS), mailers: ids.slice(CHATTERS) };
}

/** A fifth are mails, and of the rest some are DMs, some go on in a thread, and some have Sayso post elsewhere. */
async function send({ slack, box, people, asked, number, random, pick }) {
  const text = say(`answer-${number}-`);
  const kind = random();
  if (kind < 0.2) {
    const user = people.mailers[asked.filter(({ id }) => id).length % MAILERS];
    const id = `<request${number}@acme.example>`;
    await box.put(
      letter(text, {
        From: `${user.toLowerCase()}@acme.example`,
        To: ASSISTANT,
        'Message-ID': id,
        'Authentication-Results': STAMP,
      }),
    );
    return { number, id, user };
  }
  const user = pick(people.chatters);
  const earlier = kind < 0.45 && pick(asked.slice(-30).filter(({ thread }) => thread));
  const isDirect = !earlier && kind < 0.6;
  const channel = isDirect ? slack.directChannel(user) : (earlier?.channel ?? pick([GENERAL, RANDOM]));
  // Only in a new thread, since others' words above it would hold the post for a click.
  const posts = kind > 0.9 ? call('slack_post', { channel: '#news', text: `post-${number}-` }) : '';
  const words = isDirect ? text : `<@${BOT}> ${posts} ${text}`;
  const more = earlier ? { thread_ts: earlier.thread } : {};
  if (slack.connections > 0) void slack.say(user, channel, words, more);
  else slack.write(user, channel, words, more);
  return { number, channel, thread: isDirect ? undefined : (more.thread_ts ?? slack.messages.at(-1).ts) };
}

async function faultsOn({ slack, model, box, store }) {
  const on = new Set();
  const running = new Set();
  const during = (name, ms) => () => {
    on.add(name);
    return sleep(ms).then(() => on.delete(name));
  };
  const slackFails = () =>
    on.has('slack 429')
      ? { status: 429, headers: { 'retry-after': '1' } }
      : on.has('slack 500')
        ? { status: 500 }
        : undefined;
  slack.overrides = { get: () => slackFails };
  slack.losesAnswer = (method) => method === 'chat.postMessage' && on.has('slack loses answers');
  model.reply = async (request) => {
    model.requests.length = 0;
    await sleep(30);
    if (on.has('model 429')) return { status: 429, headers: { 'retry-after': '1' }, body: '{}' };
    if (on.has('model 500')) return { status: 500, body: '{}' };
    // It answers the request, and not what was said above it in the thread.
    const at = request.messages.findLastIndex(({ role }) => role === 'user');
    const last = request.messages[at].content.split('<<<FROM the asker>>>').at(-1);
    return obey({ messages: request.messages.with(at, { role: 'user', content: last }) });
  };
  box.smtp.recipient = () => {
    if (on.has('smtp 451')) throw Object.assign(new Error('Try later'), { responseCode: 451 });
  };

  const statements =
    store.dialect === 'sqlite'
      ? WRITTEN.flatMap((table) =>
          ['insert', 'update', 'delete'].map(
            (write) =>
              `create trigger fail_${table}_${write} before ${write} on ${table} when exists (select 1 from failing) begin select raise(abort, 'disk is full'); end`,
          ),
        )
      : [
          `create function fail() returns trigger language plpgsql as $$ begin if exists (select 1 from failing) then raise 'disk is full'; end if; return null; end $$`,
          ...WRITTEN.map(
            (table) => `create trigger fail before insert or update or delete on ${table} execute function fail()`,
          ),
        ];
  for (const statement of ['create table failing (one integer)', ...statements])
    await sql.raw(statement).execute(store.db);
  const failWrites = async () => {
    await sql`insert into failing values (1)`.execute(store.db);
    await sleep(200);
    await sql`delete from failing`.execute(store.db);
  };
  const cutOne = () =>
    sql`select pg_terminate_backend(pid) from (select pid from pg_stat_activity where datname = current_database() and application_name = 'served' order by pid desc limit 1) as last`.execute(
      store.db,
    );
  const all = [
    ...['slack 429', 'slack 500', 'slack loses answers', 'model 429', 'model 500', 'smtp 451'].map((name) =>
      during(name, 300),
    ),
    async () => slack.dropSockets(),
    async () => box.drop(),
    failWrites,
    ...(store.dialect === 'postgres' ? [cutOne] : []),
  ];
  return { all: all.map((fault) => () => running.add(fault())), over: () => Promise.all(running) };
}

function tally(asked, slack, box) {
  // A card comes beside its answer.
  const cards = slack.posts.filter(({ blocks }) => JSON.stringify(blocks ?? []).includes('sayso:deny'));
  const posts = slack.posts.filter((post) => !post.onlyFor && !cards.includes(post));
  const numbersIn = (texts, word) =>
    texts.flatMap((text) => [...text.matchAll(new RegExp(`${word}-(\\d+)-`, 'g'))].map(([, number]) => Number(number)));
  const answers = numbersIn(
    [...posts, ...box.sent].map(({ text }) => text),
    'answer',
  );
  const repeats = (list) => list.length - new Set(list).size;
  const groups = new Map();
  const add = (key, side, item) =>
    groups
      .set(key, { asked: [], said: [], ...groups.get(key) })
      .get(key)
      [side].push(item);
  // A mail that has no answer needs a notice in its sender's DM.
  for (const { id, user, channel, thread } of asked)
    if (!box.sent.some(({ inReplyTo }) => id && inReplyTo === id))
      add(`${channel ?? `D${user}`} ${thread}`, 'asked', Boolean(id));
  for (const { channel, thread_ts, text } of posts) add(`${channel} ${thread_ts}`, 'said', text);
  const conversations = [...groups.values()];
  const inSlack = conversations.filter((one) => one.asked.includes(false));
  const inNews = numbersIn(
    posts.filter(({ channel }) => channel === NEWS).map(({ text }) => text),
    'post',
  );
  const saidDone = numbersIn(
    posts.filter((post) => wordsOf(post).includes('Done: Post')).map(({ text }) => text),
    'answer',
  );
  return {
    messages: asked.length,
    answered: new Set(answers).size,
    lost:
      conversations.reduce((sum, one) => sum + Math.max(0, one.asked.length - one.said.length), 0) +
      saidDone.filter((number) => !inNews.includes(number)).length,
    twice:
      Math.max(
        repeats(answers),
        inSlack.reduce((sum, one) => sum + Math.max(0, one.said.length - one.asked.length), 0),
      ) +
      repeats(inNews) +
      repeats(cards.map(wordsOf)) +
      repeats(box.sent.map(({ inReplyTo }) => inReplyTo)),
    failures: [...posts, ...box.sent].map(({ text }) => text).filter((text) => !/(?:answer|post)-\d+-/.test(text)),
  };
}

async function unsoundIn(store) {
  const count = async (table, where) =>
    (await sql.raw(`select 1 from ${table} where ${where}`).execute(store.db)).rows.length;
  const found = {
    damage: store.dialect === 'sqlite' && (await damageIn(store)),
    'queued tasks': await count('queue', '1 = 1'),
    'unfinished runs': await count('runs', "state = 'waiting'"),
    'unsent messages': await count('outbox', "state in ('waiting', 'sending')"),
    'unfinished calls': await count('calls', "state in ('approved', 'running')"),
    'calls without a run': await count('calls', 'run_id not in (select id from runs)'),
    'further mailboxes': (await count('mailboxes', '1 = 1')) - 1,
  };
  return Object.entries(found).flatMap(([what, amount]) => (amount ? `${what}: ${amount}` : []));
}
