import { once } from 'node:events';
import type { Bot } from '../bot/bot.js';
import type { Check } from '../bot/check.js';
import type { Person } from '../bot/people.js';
import { isMember } from '../bot/people.js';
import { LINK_MINUTES, signInLink } from '../bot/sign-ins.js';
import { serveWeb } from '../web/server.js';
import type { Site } from '../web/site.js';
import { NO_MAILBOX, NO_SLACK, printChecks } from './checks.js';
import { PACKAGE } from './package.js';
import type { Settings } from './settings.js';
import { SERVER, type Wiring, wire } from './wire.js';

export type Launched = { readonly site: Site; close(): Promise<void> };

/** Starts everything that is configured. */
export async function launch(settings: Settings, wiring: Omit<Wiring, 'worker'> = {}): Promise<Launched> {
  // The port comes first: a second Sayso must fail before it takes events or work from the first.
  const web = await serveWeb(settings.host, settings.port);
  const closers = [web.close];
  const close = async (): Promise<void> => {
    for (const closer of closers) await closer();
  };
  try {
    const { close: closeBot, ...parts } = await wire({ ...settings, port: web.port }, { ...wiring, worker: SERVER });
    const { bot, mail } = parts;
    closers.push(closeBot);
    await bot.serve();
    const site = {
      ...parts,
      apiPerMinute: settings.apiPerMinute,
      version: PACKAGE.version,
      isDemo: settings.isDemo,
      oidc: settings.oidc,
      connections: async (person: Person) => connectionsOf(bot, settings, await mail.checksFor(person)),
    };
    web.open(site);
    return { site, close };
  } catch (error) {
    await close();
    throw error;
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
  const { site, close } = await launch(settings);
  try {
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    console.log(await greet(site));
    await stopped;
  } finally {
    await close();
  }
}

export function start(settings: Settings): Promise<void> {
  return serveUntilStopped(settings, async (site) => {
    const { core } = site.bot;
    const admin = await core.people.firstAdmin();
    const isBare = !(settings.model || settings.slack || (await site.mail.checksFor(admin)).length > 0);
    // What is printed may end up in a log, so a link is printed only while there is no other way in.
    const wayIn =
      isMember(admin) && (!admin.signedInAt || isBare)
        ? `Sign in with this link, which works once, for ${LINK_MINUTES} minutes (\`sayso login\` gives another):\n\n  ${await signInLink(core, admin, 'terminal')}`
        : 'For a sign-in link, run `sayso login`.';
    const demo = isBare
      ? '\nTo look around an invented company first, stop this and run `npm start -- --demo` (or `sayso start --demo`).\n'
      : '';
    return `Sayso is running at ${core.pageUrl}\n\n${printChecks(await site.connections(admin))}\n\n${wayIn}\n${demo}`;
  });
}
