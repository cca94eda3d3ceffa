import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Bot } from '../bot/bot.js';
import { MailService } from '../connectors/mail/mail.js';
import { McpService } from '../connectors/mcp/mcp.js';
import { webFetch } from '../connectors/web/fetch.js';
import { webSearch } from '../connectors/web/search.js';
import { Fault } from '../guard/fault.js';
import { createScrubber } from '../guard/secrets.js';
import { jobsConnector } from '../jobs/jobs.js';
import type { Clock } from '../store/clock.js';
import type { Log } from '../store/log.js';
import { Store } from '../store/store.js';
import { TableQueue } from '../store/table-queue.js';
import { KEY_FILE, Vault } from '../store/vault.js';
import { Requests } from '../web/api/requests.js';
import { chatDoor } from '../web/chat/door.js';
import { createEmbedder, createEngine } from './engine.js';
import { createLog } from './log.js';
import { PACKAGE } from './package.js';
import { pageUrlOf, type Settings } from './settings.js';

export type Sayso = {
  readonly bot: Bot;
  readonly mail: MailService;
  readonly mcp: McpService;
  readonly requests: Requests;
  close(): Promise<void>;
};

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
    const vault = new Vault(join(settings.home, KEY_FILE), settings.vaultKey);
    const mail = new MailService(bot, settings.mail, vault);
    const mcp = new McpService(bot.core, settings.mcpServers, vault, PACKAGE.version);
    const requests = new Requests(bot.core);
    if (settings.slack)
      bot.connect(await (await import('../connectors/slack/slack.js')).connectSlack(bot, settings.slack, mail));
    bot.connect(await mail.connector());
    bot.connect(jobsConnector(bot));
    bot.connect({ tools: [webFetch(bot.core), ...(settings.search ? [webSearch(settings.search)] : [])] });
    bot.connect(await mcp.connector());
    for (const connector of requests.connectors()) bot.connect(connector);
    // It comes after Slack, and so reaches those whom Slack does not know.
    bot.connect({ door: chatDoor(bot.core) });
    return { bot, mail, mcp, requests, close: () => bot.stop().finally(() => store.close()) };
  } catch (error) {
    await store.close();
    throw error;
  }
}

/** For a command that needs no model and no Slack. The mailbox in the settings is left out too, since Slack may have to name its owner. */
export function offline(settings: Settings): Settings {
  return {
    ...settings,
    model: undefined,
    slack: undefined,
    mcpServers: [],
    mail: { ...settings.mail, mailbox: undefined },
  };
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
