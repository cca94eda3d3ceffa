import type { Bot } from '../../bot/bot.js';
import type { Check } from '../../bot/check.js';
import type { Connector } from '../../bot/connector.js';
import type { MailSetup } from '../../bot/mail-setup.js';
import { SlackApi, type SlackSettings } from './api.js';
import { CatchUp } from './catch-up.js';
import { Channels } from './channels.js';
import { scopesCheck } from './checks.js';
import { Intake } from './intake.js';
import { openMessage } from './open.js';
import { fetchSlackFile } from './read/files.js';
import { slackRoster } from './roster.js';
import { whoAmI } from './self.js';
import type { Socket } from './socket.js';
import { TASK } from './sync/live.js';
import { Sync } from './sync/sync.js';
import { slackOutlet, slackPeople, slackPost, slackRead } from './tools.js';
import { accountOf, Users } from './users.js';
import type { Workspace } from './workspace.js';
import { threadKey } from './workspace.js';
import { Poster } from './write/poster.js';
import { Progress } from './write/progress.js';

/** Checks the bot token. No socket is opened before `listen`, since a second socket would take events from the first. */
export async function connectSlack(
  { core, working }: Bot,
  settings: SlackSettings,
  mail: MailSetup,
): Promise<Connector> {
  const api = new SlackApi(settings, core.log);
  void core.peers.lost?.then(() => api.close());
  const self = await whoAmI(api);
  const scopes = scopesCheck(self);
  if (scopes.state === 'failing') core.log.warn({}, scopes.detail);

  const users = new Users(api, self, core.people, core.clock);
  const workspace: Workspace = {
    core,
    api,
    self,
    users,
    channels: new Channels(api, core.clock),
    poster: new Poster(api, self),
    mail,
  };
  await users.link(await core.people.firstAdmin());
  const progress = new Progress(api);
  const sync = new Sync(workspace);
  const intake = new Intake(workspace);
  const catchUp = new CatchUp(workspace, intake);
  let socket: Socket | undefined;
  return {
    door: {
      name: 'slack',
      open: (payload, visits) => openMessage(workspace, payload, visits),
      deliver: (to, message, delivery) => workspace.poster.deliver(to, message, delivery),
      async reach(personId) {
        const account = (await core.people.accountsOf(personId)).find((one) => one.startsWith(accountOf('')));
        return account ? { door: 'slack', user: account.slice(accountOf('').length) } : undefined;
      },
      threadsUnder: ({ channel = '', parts = '' }) => parts.split(' ').map((ts) => threadKey(channel, ts)),
      outlet: (typed, person) => slackOutlet(workspace, typed, person),
      fetchFile: (at) => fetchSlackFile(workspace, at),
      showWorking: (at, isWorking) => progress.show(at, isWorking),
    },
    roster: slackRoster(workspace),
    feed: { isStarting: () => sync.isStarting(), gapIn: async (source) => sync.gapIn(source) },
    tools: [slackRead(workspace), slackPost(workspace)],
    addressBook: slackPeople(workspace),
    leadTasks: { [TASK]: (subject, failures) => sync.live.apply(subject, failures) },
    status(): Check | Check[] {
      const name = 'Slack';
      if (!socket?.isOpen)
        return { name, state: 'failing', detail: 'The socket is closed. If that lasts, run `sayso doctor`.' };
      if (catchUp.problem && scopes.state !== 'failing')
        return [
          { name, state: 'warning', detail: `Connected, but missed messages cannot be looked for. ${catchUp.problem}` },
          sync.status(),
        ];
      return scopes.state === 'failing'
        ? { ...scopes, name }
        : [{ name, state: 'ok', detail: `Connected to ${new URL(self.url).hostname}.` }, sync.status()];
    },
    async listen() {
      await catchUp.begin();
      socket = await (await import('./listen.js')).listen(workspace, working, sync.live, intake, () => catchUp.onGap());
    },
    async lead() {
      catchUp.start();
      sync.start();
    },
    async close() {
      await Promise.all([socket?.close(), catchUp.stop(), sync.stop()]);
    },
    release: async () => api.close(),
  };
}
