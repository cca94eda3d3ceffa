import { setTimeout as sleep } from 'node:timers/promises';
import { App, type ReceiverEvent, SocketModeReceiver } from '@slack/bolt';
import { z } from 'zod';
import type { Working } from '../../bot/run/working.js';
import { sdkLogger } from './api.js';
import { publishHome } from './app-home.js';
import type { Intake } from './intake.js';
import { onButton, onSubmit } from './interactions.js';
import { Socket } from './socket.js';
import type { LiveChanges } from './sync/live.js';
import { accountOf, isFullMember } from './users.js';
import { threadKey, type Workspace } from './workspace.js';

/** A click is saved before it is acknowledged, unless that would take us past Slack's three seconds. */
const ACK_WITHIN_MS = 2_000;

const InChannel = z.object({ channel: z.string(), user: z.string().optional() });
const Stopped = z.object({ channel: z.string(), thread_ts: z.string().optional(), user: z.string() });

/** Bolt acknowledges an event before any listener has seen it. Here it is saved first, or else Slack sends it again. */
class SavingApp extends App {
  override async processEvent(event: ReceiverEvent): Promise<void> {
    if (event.body.type !== 'event_callback') return super.processEvent(event);
    await super.processEvent({ ...event, ack: async () => undefined });
    await event.ack();
  }
}

/** `onGap` is called whenever events may have been missed. */
export async function listen(
  workspace: Workspace,
  working: Working,
  changes: LiveChanges,
  intake: Intake,
  onGap: () => void,
): Promise<Socket> {
  const { core, api, self, users, channels } = workspace;
  const { appToken, botToken, apiUrl } = api.settings;
  const logger = sdkLogger(core.log);
  const receiver = new SocketModeReceiver({
    appToken,
    logger,
    autoReconnectEnabled: false,
    installerOptions: {
      clientOptions: { slackApiUrl: apiUrl, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true },
    },
    processEventErrorHandler: async ({ error }) => {
      core.log.error({ err: error }, 'An event from Slack was not saved, and is left for Slack to send again');
      onGap();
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

  // Slack tells only one process of a change.
  core.peers.onNews(({ topic, about }) => {
    if (topic === 'slack members') channels.membersChanged(about);
    if (topic === 'slack user') users.changed(about);
  });
  app.event('app_mention', ({ event }) => intake.take(event));
  app.event('message', async ({ event, body }) => {
    await Promise.all([intake.take(event), changes.onMessage(event, body.is_ext_shared_channel === true)]);
  });
  app.event(/^member_(?:joined|left)_channel$/, async ({ event }) => {
    const { channel, user } = InChannel.parse(event);
    channels.membersChanged(channel);
    core.peers.tell({ topic: 'slack members', about: channel });
    if (user === self.userId) await changes.onChannel(channel);
  });
  app.event(/^(?:channel|group)_(?:left|deleted|shared)$/, ({ event }) =>
    changes.onChannel(InChannel.parse(event).channel),
  );
  app.event('user_change', async ({ event }) => {
    users.changed(event.user.id);
    core.peers.tell({ topic: 'slack user', about: event.user.id });
    // A deactivation there must end sign-ins and grants here, without waiting for the person's next visit.
    for (const id of (await core.people.ownersOf([accountOf(event.user.id)])).values())
      await core.directory.current(id);
  });
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab !== 'home') return;
    channels.refresh();
    // Nothing is lost if this fails, so it need not hold up the acknowledgement.
    publishHome(workspace, event.user).catch((error: unknown) =>
      core.log.warn({ err: error }, 'The home tab could not be drawn'),
    );
  });
  app.event('agent_session_stopped', async ({ event }) => {
    const { channel, thread_ts: thread, user } = Stopped.parse(event);
    if (!channel.startsWith('D') && !isFullMember(await users.get(user))) return;
    if (!working.stop(threadKey(channel, thread))) await working.clear({ door: 'slack', channel, thread });
  });
  app.action(/^sayso:/, async ({ ack, body }) => {
    const handled = onButton(workspace, body);
    await Promise.race([handled, sleep(ACK_WITHIN_MS, undefined, { ref: false })]).finally(ack);
    await handled;
  });
  app.view(/^sayso:/, ({ ack, body }) =>
    onSubmit(workspace, body, (response) => Reflect.apply(ack, undefined, [response])),
  );
  // Notices of change that were sent while the socket was down are lost.
  receiver.client.on('connected', () => {
    users.changed();
    onGap();
  });
  const socket = new Socket(receiver.client, core.log);
  await socket.open();
  return socket;
}
