import { join } from 'node:path';
import { endsWithin } from '../bot/abort.js';
import { Bot } from '../bot/bot.js';
import type { Core } from '../bot/core.js';
import { MailService } from '../connectors/mail/mail.js';
import { McpService } from '../connectors/mcp/mcp.js';
import { folderSweeper } from '../connectors/sandbox/shell/sweeper.js';
import { webFetch } from '../connectors/web/fetch.js';
import { webSearch } from '../connectors/web/search.js';
import { createScrubber } from '../guard/secrets.js';
import { jobsConnector } from '../jobs/jobs.js';
import type { Clock } from '../store/clock.js';
import type { Log } from '../store/log.js';
import { ON_ITS_OWN } from '../store/peers/peers.js';
import { TableQueue } from '../store/table-queue.js';
import { KEY_FILE, Vault } from '../store/vault.js';
import { Requests } from '../web/api/requests.js';
import { chatDoor } from '../web/chat/door.js';
import { openData } from './data/open.js';
import { createEmbedder, createEngine } from './engine.js';
import { createLog } from './log.js';
import { PACKAGE } from './package.js';
import { workIn } from './sandbox-settings.js';
import { pageUrlOf, type Settings } from './settings.js';

export type Sayso = {
  readonly bot: Bot;
  readonly mail: MailService;
  readonly mcp: McpService;
  readonly requests: Requests;
  /** `lastly` comes between the last run and the closing of the database. */
  close(drainMs?: number, lastly?: () => Promise<void>): Promise<void>;
};

/** `worker` names this process's share of the queue, so that a command can work beside the server. */
export type Wiring = { readonly worker: string; readonly clock?: Clock; readonly log?: Log };

/** A connection to a Postgres that has gone silent never closes. */
const CLOSE_MS = 3_000;

export const SERVER = 'server';

/** What a process has before it is put together. */
export type Base = Pick<Core, 'scrubber' | 'log' | 'store' | 'peers'>;

export async function wire(settings: Settings, wiring: Wiring): Promise<Sayso> {
  return assemble(settings, wiring, await openBase(settings, wiring));
}

export async function openBase(settings: Settings, wiring: Wiring): Promise<Base> {
  const scrubber = createScrubber(settings.secrets);
  const log = wiring.log ?? createLog(scrubber, wiring.worker === SERVER ? settings.logLevel : 'error');
  return { scrubber, log, store: await openData(settings, log), peers: ON_ITS_OWN };
}

/** The database is closed first, so that whoever takes the lock next finds its file at rest. */
export function closeBase({ store, peers }: Base): Promise<void> {
  return endsWithin(store.close(), CLOSE_MS).then(peers.leave, peers.leave);
}

/** The one place where everything is put together. It closes `base` when it fails. */
export async function assemble(settings: Settings, { worker, clock = Date.now }: Wiring, base: Base): Promise<Sayso> {
  const { store, peers, log } = base;
  try {
    const queue = new TableQueue(store, worker, clock, log, peers.id);
    const engine = await createEngine(settings, store.db, clock);
    const bot = new Bot({
      ...base,
      queue,
      clock,
      retention: settings.retention,
      engine,
      embedder: settings.embeddings && createEmbedder(settings.embeddings),
      runSeconds: settings.runSeconds,
      pageUrl: pageUrlOf(settings),
    });
    const vault = new Vault(join(settings.home, KEY_FILE), settings.vaultKey);
    const mail = new MailService(bot, settings.mail, vault);
    const mcp = new McpService(bot.core, settings.mcpServers, vault, PACKAGE.version);
    const requests = new Requests(bot.core);
    // Processes that start together must not each make the first admin, or the mailbox of the settings.
    await store.inTurn(async () => {
      await bot.core.people.firstAdmin(settings.adminAddress);
      if (settings.slack)
        bot.connect(await (await import('../connectors/slack/slack.js')).connectSlack(bot, settings.slack, mail));
      bot.connect(await mail.connector());
    });
    bot.connect(jobsConnector(bot));
    bot.connect({ tools: [webFetch(bot.core), ...(settings.search ? [webSearch(settings.search)] : [])] });
    bot.connect(folderSweeper(bot.core, workIn(settings.home)));
    if (settings.shell)
      bot.connect(
        (await import('../connectors/sandbox/shell/shell.js')).shellConnector(
          bot.core,
          settings.sandbox,
          settings.shell,
        ),
      );
    bot.connect(await mcp.connector());
    for (const connector of requests.connectors()) bot.connect(connector);
    // It comes after Slack, and so reaches those whom Slack does not know.
    bot.connect({ door: chatDoor(bot.core) });
    return {
      bot,
      mail,
      mcp,
      requests,
      close: (drainMs = settings.drainSeconds * 1_000, lastly = undefined) =>
        bot
          .stop(drainMs)
          .finally(lastly)
          .finally(() => closeBase(base)),
    };
  } catch (error) {
    await closeBase(base);
    throw error;
  }
}

/** For a command that needs no model and no Slack. The mailbox in the settings is left out too, since Slack may have to name its owner. */
export function offline(settings: Settings): Settings {
  return {
    ...settings,
    model: undefined,
    cli: undefined,
    slack: undefined,
    mcpServers: [],
    mail: { ...settings.mail, mailbox: undefined },
  };
}

/** Before any run: a sandbox that cannot be watched would hold no command to its limits. */
export async function proveSandboxOf({ shell, cli, sandbox }: Settings): Promise<void> {
  if (shell || cli) await (await import('../connectors/sandbox/sandbox.js')).proveSandbox(sandbox);
}
