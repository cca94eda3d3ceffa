import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { readSettings } from '../../src/cli/settings.js';
import { launch } from '../../src/cli/start.js';
import { openStore } from '../../src/store/open.js';
import { runSayso, startSayso } from './command.js';
import { addCompany } from './company.js';
import { freshDatabase, QUIET } from './database.js';
import { ModelServer } from './model-server.js';
import { liveLinksOf, wordsOf } from './slack-limits.js';
import { APP_TOKEN, BOT, BOT_TOKEN, SlackServer } from './slack-server.js';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** Escapes text as Slack does in a message's `text`. */
export const slackText = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
export const forward = (text, author_name = 'Mallory') => ({
  attachments: [{ is_share: true, author_name, text: slackText(text) }],
});

/**
 * Sayso between a loopback Slack and a loopback model, for one test. With `process`, it is the built `sayso start`;
 * otherwise the same wiring runs in this process, which is quicker.
 */
export async function startWorld({ process = false, env = {}, model = true, before, connect, postgres = true } = {}) {
  const world = new World();
  world.asProcess = process;
  world.connect = connect;
  world.slack = await new SlackServer().start();
  world.model = await new ModelServer().start();
  const database = await freshDatabase(postgres ? undefined : '');
  addCompany(world.slack);
  world.env = {
    ...database.env,
    SAYSO_PORT: '0',
    SAYSO_DRAIN_SECONDS: '2',
    SLACK_BOT_TOKEN: BOT_TOKEN,
    SLACK_APP_TOKEN: APP_TOKEN,
    SLACK_API_URL: `${world.slack.url}/api/`,
    ...(model && { SAYSO_MODEL: 'compatible:obedient', SAYSO_MODEL_URL: world.model.url }),
    ...env,
  };
  onTestFinished(async () => {
    await world.stop();
    await world.store?.close();
    world.slack.close();
    world.model.close();
    await database.drop();
  });
  before?.(world);
  world.store = await openStore(database.location, QUIET);
  await world.start();
  return world;
}

class World {
  shift = 0;
  logs = [];

  async start() {
    const since = Date.now() + this.shift;
    if (this.asProcess) this.running = await startSayso(this.env, this.shift);
    else await this.#launch();
    if (this.env.SLACK_BOT_TOKEN) await this.synced(since);
  }

  /** Waits until every channel that Sayso is in has been read, or has failed to be. */
  async synced(since = 1) {
    const followed = [...this.slack.channels.values()].filter(
      (one) => one.members.includes(BOT) && !one.is_im && !one.is_mpim && !one.is_archived,
    );
    const isDone = (source) =>
      source && (source.excluded || source.problem || (!source.cursor && source.synced_at >= since));
    for (
      let sources = [];
      !followed.every(({ id }) => isDone(sources.find(({ key }) => key === `slack:${id}`)));
      await sleep(3)
    )
      sources = await this.rows('sources');
  }

  async #launch() {
    const write = (fields, message) => this.logs.push({ ...fields, message });
    const settings = readSettings({ home: this.env.SAYSO_HOME, values: this.env });
    const { site, close } = await launch(settings, {
      clock: () => Date.now() + this.shift,
      log: { info: write, warn: write, error: write },
    });
    if (this.connect) site.bot.connect(this.connect);
    this.site = site;
    this.core = site.bot.core;
    this.running = { stop: close, url: this.core.pageUrl };
  }

  async stop(signal) {
    const { running } = this;
    this.running = undefined;
    await running?.stop(signal);
  }

  async restart({ after = 0, signal } = {}) {
    await this.stop(signal);
    this.shift += after;
    await this.start();
  }

  /** Runs `act`, waits until Sayso has nothing left to do, and gives what it posted meanwhile. */
  async during(act) {
    const before = this.slack.posts.length;
    const message = await act();
    while (await this.store.db.selectFrom('queue').select('seq').executeTakeFirst()) await sleep(3);
    const posts = this.slack.posts.slice(before);
    const open = posts.filter(({ channel, onlyFor }) => channel === message?.channel && !onlyFor);
    return {
      message,
      posts,
      thread: { thread_ts: message?.thread_ts ?? message?.ts },
      /** What everyone in the conversation sees. */
      answer: open[0],
      words: open.map(wordsOf).join('\n'),
      /** What was posted anywhere, for anyone. */
      allWords: posts.map(wordsOf).join('\n'),
      card: posts.find(({ blocks }) => JSON.stringify(blocks ?? []).includes('sayso:deny')),
      to: (channel) => posts.filter((post) => post.channel === channel),
    };
  }

  say(user, channel, text, more) {
    return this.during(() => this.slack.say(user, channel, text, more));
  }

  mention(user, channel, text, more) {
    return this.say(user, channel, `<@${BOT}> ${text}`, more);
  }

  dm(user, text, more) {
    return this.say(user, this.slack.directChannel(user), text, more);
  }

  click(user, post, label, nth) {
    return this.during(() => this.slack.click(user, post, label, nth));
  }

  /** Asks Sayso in Slack for a sign-in link. */
  async linkFor(user) {
    return liveLinksOf((await this.dm(user, 'login')).answer)[0];
  }

  /** Waits until a server that let go of its database serves again. */
  async serving() {
    const isUp = () =>
      fetch(`${this.running.url}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      );
    while (!(await isUp())) await sleep(50);
  }

  command(args, input) {
    return runSayso(args, { ...this.env, SAYSO_PORT: new URL(this.running.url).port }, { input, shift: this.shift });
  }

  async search(query) {
    return JSON.parse((await this.command(['memory', 'search', query, '--json'])).stdout);
  }

  rows(table) {
    return this.store.db.selectFrom(table).selectAll().execute();
  }

  /** Every row of every table. */
  async stored() {
    const tables = (await this.store.db.introspection.getTables()).filter(({ name }) => !name.includes('_terms'));
    return JSON.stringify(await Promise.all(tables.map(({ name }) => this.rows(name))));
  }
}
