import type { Bot, Connector } from '../../bot/bot.js';
import { SlackApi, type SlackSettings } from './api.js';
import { Channels } from './channels.js';
import { REQUIRED_SCOPES } from './manifest.js';
import { openMessage } from './open.js';
import { slackRoster } from './roster.js';
import { whoAmI } from './self.js';
import { peopleFind, slackPost, slackRead } from './tools.js';
import { Users } from './users.js';
import type { Workspace } from './workspace.js';
import { Poster } from './write/poster.js';
import { Progress } from './write/progress.js';

/** Checks the bot token. No socket is opened before `listen`, since a second socket would take events from the first. */
export async function connectSlack({ core, working }: Bot, settings: SlackSettings): Promise<Connector> {
  const api = new SlackApi(settings, core.log);
  const self = await whoAmI(api);
  const missing = REQUIRED_SCOPES.filter((scope) => self.scopes && !self.scopes.includes(scope));
  if (missing.length > 0)
    core.log.warn({ missing }, 'The Slack app lacks scopes. Add them under OAuth & Permissions, and reinstall it');

  const workspace: Workspace = {
    core,
    api,
    self,
    users: new Users(api, self, core.people, core.clock),
    channels: new Channels(api, core.clock),
  };
  await workspace.users.link(await core.people.firstAdmin());
  const poster = new Poster(api);
  const progress = new Progress(api);
  let closeSocket: (() => Promise<unknown>) | undefined;
  return {
    door: {
      name: 'slack',
      open: (payload, visits) => openMessage(workspace, payload, visits),
      deliver: (to, message, delivery) => poster.deliver(to, message, delivery),
      showWorking: (at, isWorking) => progress.show(at, isWorking),
    },
    roster: slackRoster(workspace),
    tools: [slackRead(workspace), slackPost(workspace, poster), peopleFind(workspace)],
    async listen() {
      closeSocket = await (await import('./listen.js')).listen(workspace, poster, working);
    },
    async close() {
      await closeSocket?.();
    },
  };
}
