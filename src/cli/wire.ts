import { mkdirSync } from 'node:fs';
import { Bot } from '../bot/bot.js';
import { Fault } from '../guard/fault.js';
import { createScrubber } from '../guard/secrets.js';
import type { Clock } from '../store/clock.js';
import type { Log } from '../store/log.js';
import { Store } from '../store/store.js';
import { TableQueue } from '../store/table-queue.js';
import { createEmbedder, createEngine } from './engine.js';
import { createLog } from './log.js';
import { pageUrlOf, type Settings } from './settings.js';

export type Sayso = { readonly bot: Bot; close(): Promise<void> };

/** `worker` names this process's share of the queue, so that a command can work beside the server. */
export type Wiring = { readonly worker: string; readonly clock?: Clock; readonly log?: Log };

export const SERVER = 'server';

/** The one place where everything is put together. */
export async function wire(settings: Settings, { worker, clock = Date.now, ...wiring }: Wiring): Promise<Sayso> {
  const scrubber = createScrubber(settings.secrets);
  const log = wiring.log ?? createLog(scrubber, worker === SERVER ? 'info' : 'error');
  const store = await openStore(settings, log);
  try {
    const queue = new TableQueue(store, worker, clock, log);
    const engine = await createEngine(settings, store.db, clock);
    const bot = new Bot({
      store,
      queue,
      clock,
      log,
      scrubber,
      engine,
      embedder: settings.embeddings && createEmbedder(settings.embeddings),
      runSeconds: settings.runSeconds,
      pageUrl: pageUrlOf(settings),
    });
    await bot.core.people.firstAdmin(settings.adminAddress);
    if (settings.slack)
      bot.connect(await (await import('../connectors/slack/slack.js')).connectSlack(bot, settings.slack));
    return { bot, close: () => bot.stop().finally(() => store.close()) };
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function openStore({ home, database }: Settings, log: Log): Promise<Store> {
  try {
    if ('file' in database) mkdirSync(home, { recursive: true, mode: 0o700 });
    return await Store.open(database, log);
  } catch (error) {
    if (error instanceof Fault || !(error instanceof Error)) throw error;
    const cause = error.message || String(Reflect.get(error, 'code'));
    if ('file' in database)
      throw new Fault(`Sayso cannot open ${database.file} (${cause}). Check SAYSO_HOME, and that you may write there.`);
    throw new Fault(`Sayso cannot use Postgres (${cause}). Check DATABASE_URL, and that the server is running.`);
  }
}
