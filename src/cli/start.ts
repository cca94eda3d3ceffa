import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Bot } from '../bot/bot.js';
import type { Check } from '../bot/check.js';
import type { Person } from '../bot/people.js';
import { isMember } from '../bot/people.js';
import { LINK_MINUTES, signInLink } from '../bot/sign-ins.js';
import { Fault } from '../guard/fault.js';
import type { Log } from '../store/log.js';
import { joinPeers } from '../store/peers/joining.js';
import { serveWeb } from '../web/server.js';
import type { Site } from '../web/site.js';
import { NO_MAILBOX, NO_SLACK, printChecks } from './checks.js';
import { explained } from './data/open.js';
import { isAskedToPause } from './data/pause.js';
import { PACKAGE } from './package.js';
import type { Settings } from './settings.js';
import type { Base, Sayso } from './wire.js';
import { assemble, closeBase, openBase, proveSandboxOf, SERVER, type Wiring } from './wire.js';

const LOOK_MS = 1_000;
const NEWS = {
  stopped: 'Sayso finishes what it has in hand, and stops. A second signal stops it at once',
  paused: 'Sayso finishes what it has in hand, and waits for a restore',
  lost: 'Sayso has lost its connection to Postgres, and stops until that is back',
};

export type Launched = {
  readonly site: Site;
  readonly port: number;
  /** Resolves when it must let go of the database, and start again afterwards. */
  readonly interrupted: Promise<'lost' | 'paused'>;
  close(drainMs?: number): Promise<void>;
};

/** Starts everything that is configured. */
export async function launch(settings: Settings, more: Omit<Wiring, 'worker'> = {}): Promise<Launched> {
  const wiring = { ...more, worker: SERVER };
  // The database and the port come first: a second Sayso must fail before it takes events or work from the first.
  const base = await joinBase(settings, wiring);
  const web = await serveWeb(settings.host, settings.port).catch(async (error: unknown) => {
    await closeBase(base);
    throw error;
  });
  let sayso: Sayso | undefined;
  let look: NodeJS.Timeout | undefined;
  // The pages stay up while it drains, so that whoever waits for an answer there still gets it.
  const close = async (drainMs?: number): Promise<void> => {
    clearInterval(look);
    web.drain();
    await (sayso?.close(drainMs, web.close) ?? web.close());
  };
  try {
    sayso = await assemble({ ...settings, port: web.port }, wiring, base);
    const { bot, mail } = sayso;
    await proveSandboxOf(settings);
    await bot.engine.prove?.();
    await bot.serve();
    const site = {
      ...sayso,
      apiPerMinute: settings.apiPerMinute,
      version: PACKAGE.version,
      isDemo: settings.isDemo,
      oidc: settings.oidc,
      connections: async (person: Person) => connectionsOf(bot, settings, await mail.checksFor(person)),
    };
    web.open(site);
    const interrupted = new Promise<'lost' | 'paused'>((resolve) => {
      void base.peers.lost?.then(() => resolve('lost'));
      look = setInterval(
        () =>
          isAskedToPause(base.store).then(
            (isAsked) => isAsked && resolve('paused'),
            () => undefined,
          ),
        LOOK_MS,
      );
    });
    return { site, port: web.port, interrupted, close };
  } catch (error) {
    await close(0);
    throw error;
  }
}

async function joinBase(settings: Settings, wiring: Wiring): Promise<Base> {
  const { database, home } = settings;
  const base = await openBase(settings, wiring);
  try {
    const peers = (await isAskedToPause(base.store)) ? undefined : await joinPeers(database);
    if (peers) return { ...base, peers };
    throw new Fault(
      'file' in database
        ? `Another \`sayso start\`, or a restore, is using ${home}. SQLite serves one at a time: stop the other, give this one its own SAYSO_HOME, or move to Postgres with \`sayso migrate-to\`.`
        : 'The database is being restored, moved or upgraded. Start again when that is done.',
    );
  } catch (error) {
    await base.store.close();
    throw explained(error, database);
  }
}

function connectionsOf(bot: Bot, { slack, database }: Settings, mailboxes: readonly Check[]): Check[] {
  const data: Check = {
    name: 'Database',
    state: 'ok',
    detail: 'file' in database ? 'SQLite, in the data folder.' : 'Postgres.',
  };
  return [...bot.statuses(), ...(slack ? [] : [NO_SLACK]), ...(mailboxes.length > 0 ? mailboxes : [NO_MAILBOX]), data];
}

/** Serves until it is told to stop. `greet` gives what to print. */
export async function serveUntilStopped(settings: Settings, greet: (site: Site) => Promise<string>): Promise<void> {
  // Left to itself, V8 lets garbage grow to four times the live heap, and keeps that memory.
  setFlagsFromString('--heap-growing-percent=50');
  const stop = new AbortController();
  const stopped = once(stop.signal, 'abort').then(() => 'stopped' as const);
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.on(signal, () => {
      // Under `npm start`, one Ctrl-C arrives twice.
      if (stop.signal.aborted && performance.now() - stop.signal.reason > LOOK_MS) process.exit(1);
      stop.abort(performance.now());
    });
  let running: Launched | undefined = await launch(settings);
  const { port } = running;
  const { log } = running.site.bot.core;
  // One stray promise must not take every conversation down with it.
  process.on('unhandledRejection', (error) => log.error({ err: error }, 'Something failed that nobody waited for'));
  try {
    console.log(await greet(running.site));
    while (running) {
      const why = await Promise.race([stopped, running.interrupted]);
      log[why === 'lost' ? 'error' : 'info']({}, NEWS[why]);
      const last: Launched = running;
      running = undefined;
      await last.close(why === 'lost' ? 0 : undefined);
      running = await relaunch({ ...settings, port }, log, stop.signal);
    }
  } finally {
    await running?.close();
  }
}

/** Nothing that it kept in memory can be trusted after a restore, or after others have taken its work over. So it starts afresh. */
async function relaunch(settings: Settings, log: Log, stopped: AbortSignal): Promise<Launched | undefined> {
  for (let tries = 0; ; tries++) {
    await sleep(Math.min(tries + 1, 5) * LOOK_MS, undefined, { signal: stopped }).catch(() => undefined);
    if (stopped.aborted) return undefined;
    try {
      const launched = await launch(settings);
      log.info({}, 'Sayso serves again');
      return launched;
    } catch (error) {
      log.warn({ err: error }, 'Sayso cannot serve yet, and keeps trying');
    }
  }
}

export function start(settings: Settings): Promise<void> {
  return serveUntilStopped(settings, async (site) => {
    const { core } = site.bot;
    const admin = await core.people.firstAdmin();
    const isBare = !(site.bot.engine.hasModel || settings.slack || (await site.mail.checksFor(admin)).length > 0);
    // What is printed may end up in a log, so a link is printed only while there is no other way in.
    const wayIn =
      isMember(admin) && (!admin.signedInAt || isBare)
        ? `Sign in with this link, which works once, for ${LINK_MINUTES} minutes (\`sayso login\` gives another):\n\n  ${await signInLink(core, admin, 'terminal')}`
        : 'For a sign-in link, run `sayso login`.';
    const demo = isBare
      ? '\nTo look around an invented company first, stop this and run `npm start -- --demo` (or `sayso start --demo`).\nIn a clone, write `npx sayso` for `sayso`.\n'
      : '';
    return `Sayso is running at ${core.pageUrl}\n\n${printChecks(await site.connections(admin))}\n\n${wayIn}\n${demo}`;
  });
}
