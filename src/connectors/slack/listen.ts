import { setTimeout as sleep } from 'node:timers/promises';
import { App, type ReceiverEvent, SocketModeReceiver } from '@slack/bolt';
import { z } from 'zod';
import type { Working } from '../../bot/run/working.js';
import { Fault } from '../../guard/fault.js';
import { sdkLogger } from './api.js';
import { Intake } from './intake.js';
import { Interactions } from './interactions.js';
import { isFullMember } from './users.js';
import { threadKey, type Workspace } from './workspace.js';
import { MODAL } from './write/card.js';
import type { Poster } from './write/poster.js';

/** A click is saved before it is acknowledged, unless that would take us past Slack's three seconds. */
const ACK_WITHIN_MS = 2_000;

const Stopped = z.object({ channel: z.string(), thread_ts: z.string().optional(), user: z.string() });

/** Bolt acknowledges an event before any listener has seen it. Here it is saved first, or else Slack sends it again. */
class SavingApp extends App {
  override async processEvent(event: ReceiverEvent): Promise<void> {
    if (event.body.type !== 'event_callback') return super.processEvent(event);
    await super.processEvent({ ...event, ack: async () => undefined });
    await event.ack();
  }
}

/** Opens the socket. Gives the way to close it. */
export async function listen(workspace: Workspace, poster: Poster, working: Working): Promise<() => Promise<unknown>> {
  const { core, api, self, users, channels } = workspace;
  const { appToken, botToken, apiUrl } = api.settings;
  const logger = sdkLogger(core.log);
  const receiver = new SocketModeReceiver({
    appToken,
    logger,
    installerOptions: { clientOptions: { slackApiUrl: apiUrl } },
    processEventErrorHandler: async ({ error }) => {
      core.log.error({ err: error }, 'An event from Slack was not saved, and is left for Slack to send again');
      return false;
    },
  });
  const app = new SavingApp({
    token: botToken,
    botId: self.botId ?? self.userId,
    botUserId: self.userId,
    tokenVerificationEnabled: false,
    convoStore: false,
    clientOptions: { slackApiUrl: apiUrl },
    receiver,
    logger,
  });
  app.error((error) => Promise.reject(error.original ?? error));

  const intake = new Intake(workspace);
  const interactions = new Interactions(workspace, poster);
  app.event('app_mention', ({ event }) => intake.take(event));
  app.event('message', ({ event }) => intake.take(event));
  app.event(/^member_(?:joined|left)_channel$/, async () => channels.refresh());
  app.event('user_change', async ({ event }) => users.changed(event.user.id));
  app.event('agent_session_stopped', async ({ event }) => {
    const { channel, thread_ts: thread, user } = Stopped.parse(event);
    if (!channel.startsWith('D') && !isFullMember(await users.get(user))) return;
    if (!working.stop(threadKey(channel, thread))) await working.clear({ door: 'slack', channel, thread });
  });
  app.action(/^sayso:/, async ({ ack, body }) => {
    const handled = interactions.onButton(body);
    await Promise.race([handled, sleep(ACK_WITHIN_MS, undefined, { ref: false })]).finally(ack);
    await handled;
  });
  app.view(MODAL, async ({ ack, body }) => {
    await Reflect.apply(ack, undefined, [await interactions.onSubmit(body)]);
  });
  // Notices of change that were sent while the socket was down are lost.
  receiver.client.on('connected', () => users.changed());

  try {
    await app.start();
  } catch (error) {
    const advice =
      "Make an app-level token with the connections:write scope on the app's Basic Information page, and turn Socket Mode on.";
    throw new Fault(`Slack did not open a socket for SLACK_APP_TOKEN. ${advice}`, { cause: error });
  }
  return () => app.stop();
}
