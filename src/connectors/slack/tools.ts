import { z } from 'zod';
import type { AddressBook } from '../../bot/people-find.js';
import { ours, type Run } from '../../bot/run/run.js';
import { ONLY_READS, type Tool } from '../../bot/tool.js';
import type { Incoming } from '../../guard/content.js';
import type { Trace } from '../../guard/destination.js';
import { Fault } from '../../guard/fault.js';
import { checkLines } from '../../guard/outgoing/check.js';
import type { Plan } from '../../guard/plan.js';
import type { Channel } from './channels.js';
import { ContentReader } from './read/contents.js';
import { readChannel, readThread } from './read/history.js';
import { Timestamp } from './read/message.js';
import { isFullMember, type User } from './users.js';
import type { Workspace } from './workspace.js';

const USER_ID = /(?:^|[@(])([UW][A-Z\d_]{2,})[)>]?$/;
const Reference = z.string().min(1).max(200);

/** A channel that the asker may not see gets the same answer as one that does not exist. */
async function channelFor({ channels, core }: Workspace, run: Run, reference: string): Promise<Channel> {
  const channel = await channels.named(reference);
  if (!channel || (await core.directory.unreadableAt(run.rights, [channel.scope])).length > 0) {
    throw new Fault('There is no channel of that name that both you and I can see.');
  }
  if (!channel.joined) throw new Fault('I am not in that channel. Invite me to it first.');
  return channel;
}

export function slackRead(
  workspace: Workspace,
): Tool<{ channel: string; thread?: string | null; since?: string | null }> {
  return {
    name: 'slack_read',
    title: 'Read in Slack',
    description: 'Read the latest messages of a Slack channel, or one thread in it.',
    input: z.object({
      channel: Reference.describe('#name or id'),
      thread: z.string().max(40).nullish().describe("A thread's timestamp"),
      since: z.string().max(40).nullish().describe('An ISO date or time'),
    }),
    plan: ONLY_READS,
    async execute({ channel: reference, thread, since }, { run }) {
      if (thread && !Timestamp.safeParse(thread).success)
        throw new Fault('`thread` must be a timestamp, such as 1767225600.000100.');
      const after = since ? timestampOf(since) : undefined;
      const { id, scope } = await channelFor(workspace, run, reference);
      const { messages, cut } = await (thread
        ? readThread(workspace.api, id, thread, after)
        : readChannel(workspace.api, id, after));
      if (cut)
        run.notes.add(`There was more in Slack than I read: I took ${messages.length} messages, up to the latest.`);
      const contents = await new ContentReader(workspace, id, scope).readAll(messages);
      // That a channel is silent is also something read from it.
      return contents.length > 0
        ? contents
        : [
            {
              text: 'No messages.',
              label: { origin: 'outside', system: 'slack', author: { name: 'Slack' }, scopes: [scope] },
            },
          ];
    },
  };
}

function timestampOf(since: string): string {
  if (/^\d{9,}(?:\.\d+)?$/.test(since)) return since;
  // Without a zone, JavaScript would read a time in this machine's.
  const time = /^\d{4}-\d\d-\d\d/.test(since)
    ? Date.parse(/[T ][\d:.]+$/.test(since) ? `${since}Z` : since)
    : Number.NaN;
  if (Number.isNaN(time))
    throw new Fault('`since` must be an ISO date or time, such as 2026-05-12 or 2026-05-12T09:00Z.');
  return (time / 1_000).toFixed(6);
}

export function slackPost(workspace: Workspace): Tool<{ channel: string; text: string }> {
  return {
    name: 'slack_post',
    title: 'Post in Slack',
    description: 'Post a message in another Slack channel, or send it to a person. Not for your answer to the asker.',
    input: z.object({ channel: Reference.describe("#name, or a person's id"), text: z.string().min(1).max(30_000) }),
    outgoing: 'text',
    async plan({ channel: reference }, run) {
      if (reference.startsWith('@') || USER_ID.test(reference)) return planFor(await userFor(workspace, reference));
      const channel = await channelFor(workspace, run, reference);
      return {
        effect: 'write',
        destinations: [
          {
            ...channel,
            field: 'channel',
            caution: channel.shared ? 'It is shared with another organisation.' : undefined,
          },
        ],
        traces: [{ kind: 'channel', id: channel.id, from: 'the channel list' }],
      };
    },
    async execute(_, { key, run, plan, text }) {
      const [to] = plan.destinations;
      if (!to || !text) throw new Fault('There is nothing to post.');
      const footer = checkLines([`Posted for ${run.person.name}.`], workspace.core.scrubber);
      const address = to.kind === 'person' ? { door: 'slack', user: to.id } : { door: 'slack', channel: to.id };
      await workspace.poster.postOnce(address, { kind: 'message', text, footer, offers: [] }, key);
      return [ours('Posted.')];
    },
  };
}

async function userFor({ users }: Workspace, reference: string): Promise<User> {
  const id = USER_ID.exec(reference)?.[1];
  const handle = reference.slice(1).toLowerCase();
  const found = id
    ? [await users.get(id)]
    : (await users.all()).filter(({ handles }) => handles.some((name) => name.toLowerCase() === handle));
  const [user, ...others] = found.filter(({ standing }) => standing !== 'bot' && standing !== 'deactivated');
  if (!user || others.length > 0)
    throw new Fault('That names no one person in Slack. Look them up with people_find, and use their id.');
  return user;
}

function planFor(user: User): Plan {
  const caution = isFullMember(user) ? undefined : 'They are no member of this workspace.';
  return {
    effect: 'write',
    destinations: [
      { kind: 'person', system: 'slack', id: user.id, name: `@${user.name} (${user.id})`, field: 'channel', caution },
    ],
    traces: isFullMember(user) ? tracesOf(user) : [],
  };
}

function tracesOf({ id, email }: User): Trace[] {
  const from = 'a Slack profile';
  return [{ kind: 'person', id, from }, ...(email ? [{ kind: 'address', id: email, from } as const] : [])];
}

export function slackPeople({ users }: Workspace): AddressBook {
  return {
    isFor: async () => true,
    async find(matches) {
      const listed = (await users.all()).filter((user) => isFullMember(user) || user.standing === 'guest');
      return listed
        .filter(({ id, handles, title, email }) => matches([id, ...handles, title, email].join(' ')))
        .map(profileOf);
    },
  };
}

/** People write their own names and titles, so a profile is outside content. Slack vouches for its id and address. */
function profileOf(user: User): Incoming {
  const { id, name, title, email, timeZone, standing } = user;
  const lines = Object.entries({ name, id, title, email, timeZone, role: standing }).flatMap(([field, value]) =>
    value ? `${field}: ${value}` : [],
  );
  return {
    text: lines.join('\n'),
    title: 'profile',
    label: { origin: 'outside', system: 'slack', author: { name }, scopes: ['workspace'] },
    traces: tracesOf(user),
  };
}
