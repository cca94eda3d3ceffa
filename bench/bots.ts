import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { MAIN } from '../test/support/command.js';
import { addCompany, BOB, GENERAL } from '../test/support/company.js';
import { freshDatabase } from '../test/support/database.js';
import { ModelServer } from '../test/support/model-server.js';
import { APP_TOKEN, BOT, BOT_TOKEN, SlackServer } from '../test/support/slack-server.js';

export const FLOOR = [fileURLToPath(new URL('floor.mjs', import.meta.url))];
export const SAYSO = [MAIN, 'start'];

/** Runs `work` with a bot in its own process, between a loopback Slack and a model that answers at once. */
export async function withBot(args, work, more = {}, program = process.execPath) {
  const slack = await new SlackServer().start();
  const model = await new ModelServer().start();
  const database = await freshDatabase();
  addCompany(slack);
  slack.pageSize = 1_000;
  model.reply = () => ({ text: 'Hello there.' });
  const env = {
    ...database.env,
    SAYSO_PORT: '0',
    SAYSO_MODEL: 'compatible:instant',
    SAYSO_MODEL_URL: model.url,
    SAYSO_MODEL_WINDOW: '200000',
    SLACK_BOT_TOKEN: BOT_TOKEN,
    SLACK_APP_TOKEN: APP_TOKEN,
    SLACK_API_URL: `${slack.url}/api/`,
    ...more,
  };
  const begun = performance.now();
  const child = spawn(program, args, {
    env,
    cwd: database.home,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  // The log is written as usual, and only its troubles are shown.
  createInterface(child.stderr).on('line', (line) => /^\{"level":"info"|^looked up/.test(line) || console.error(line));
  const exited = once(child, 'exit');
  const [greeting] = await Promise.race([
    once(child.stdout, 'data'),
    exited.then(() => Promise.reject(new Error(`${program} ended`))),
  ]);
  const url = /http\S+/.exec(String(greeting))?.[0];
  const startMs = performance.now() - begun;

  const waiting = new Map();
  slack.onPost = (post) => waiting.get(post.thread_ts)?.(post);
  /** Resolves with the first message of the answer. */
  const mention = (text, more = {}) =>
    new Promise((resolve) => {
      const message = {
        type: 'app_mention',
        user: BOB,
        channel: GENERAL,
        text: `<@${BOT}> ${text}`,
        ts: slack.nextTs(),
        ...more,
      };
      waiting.set(message.thread_ts ?? message.ts, resolve);
      slack.event(message);
    });
  const megabytes = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) / 1_024;
  try {
    return await work({ slack, model, database, env, url, startMs, mention, megabytes });
  } finally {
    child.kill();
    await exited;
    slack.close();
    model.close();
    await database.drop();
  }
}
