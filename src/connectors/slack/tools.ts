import { z } from 'zod';
import { toPerson } from '../../bot/directory.js';
import type { Address, Outlet } from '../../bot/door.js';
import type { Message } from '../../bot/message.js';
import type { Person } from '../../bot/people.js';
import type { AddressBook } from '../../bot/people-find.js';
import { ours, type Run } from '../../bot/run/run.js';
import { ONLY_READS, type Tool } from '../../bot/tool.js';
import type { Incoming } from '../../guard/content.js';
import type { Destination, Trace } from '../../guard/destination.js';
import { Fault } from '../../guard/fault.js';
import type { Checked } from '../../guard/outgoing/check.js';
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
async function channelFor({ channels, core }: Workspace, rights: Destination, reference: string): Promise<Channel> {
  const channel = await channels.named(reference);
  if (!channel || (await core.directory.unreadableAt(rights, [channel.scope])).length > 0) {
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
      const { id, scope } = await channelFor(workspace, run.rights, reference);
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
  const messageOf = ({ person }: Run, text: Checked): Message => ({
    kind: 'message',
    text,
    footer: checkLines([`Posted for ${person.name}.`], workspace.core.scrubber),
    offers: [],
  });
  return {
    name: 'slack_post',
    title: 'Post in Slack',
    description: 'Post a message in another Slack channel, or send it to a person. Not for your answer to the asker.',
    input: z.object({ channel: Reference.describe("#name, or a person's id"), text: z.string().min(1).max(30_000) }),
    outgoing: 'text',
    plan: ({ channel }, run) => planPost(workspace, run.rights, channel),
    async execute(_, { key, run, plan, text }) {
      const [to] = plan.destinations;
      if (!to || !text) throw new Fault('There is nothing to post.');
      await workspace.poster.postOnce(addressOf(to), messageOf(run, text), key);
      return [ours('Posted.')];
    },
    wasDone: async (
      {
        key,
        run,
        plan: {
          destinations: [to],
        },
        text,
      },
      since,
    ) => to && text && workspace.poster.wasPosted(addressOf(to), messageOf(run, text), key, since),
  };
}

async function planPost(workspace: Workspace, rights: Destination, reference: string): Promise<Plan> {
  if (reference.startsWith('@') || USER_ID.test(reference)) return planFor(await userFor(workspace, reference));
  const channel = await channelFor(workspace, rights, reference);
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
}

function addressOf({ kind, id }: Destination): Address {
  return kind === 'person' ? { door: 'slack', user: id } : { door: 'slack', channel: id };
}

/** A channel, or another person's DM, as a place for a job's report. */
export async function slackOutlet(workspace: Workspace, typed: string, person: Person): Promise<Outlet | undefined> {
  if (!/^[#@<]|^[CGUW][A-Z\d_]{2,}$/.test(typed)) return undefined;
  const plan = await planPost(workspace, toPerson(person), typed);
  const [to] = plan.destinations;
  return to && { typed: to.id, name: to.name, address: addressOf(to), as: { tool: 'slack_post', plan } };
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
