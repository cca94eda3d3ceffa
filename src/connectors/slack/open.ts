import { toPerson } from '../../bot/directory.js';
import type { Address, Arrival, Visit } from '../../bot/door.js';
import { isMember, isServed, type Person } from '../../bot/people.js';
import { SHARED_BY } from '../../bot/run/answer.js';
import { SlackRefusal } from './api.js';
import { replyAddress, Saved } from './intake.js';
import { ContentReader } from './read/contents.js';
import { isFollowUp } from './read/follow-up.js';
import { type Excerpt, readThread } from './read/history.js';
import { mentionsIn, type Said, typedIn } from './read/message.js';
import { permalink } from './self.js';
import { ASKS_TO_SIGN_IN, sendSignInLink } from './sign-in.js';
import { unquote } from './sync/following.js';
import type { Workspace } from './workspace.js';

const TOO_LATE =
  'I was down when you wrote this, over a day ago, so I have not acted on it. Ask again if you still need it.';
const OUTSIDERS = 'I only work for members of the workspace that installed me.';

/** Turns a saved message into labelled content, with the thread above it. */
export async function openMessage(workspace: Workspace, payload: unknown, visits: readonly Visit[]): Promise<Arrival> {
  const { self, users, channels } = workspace;
  const saved = Saved.parse(payload);
  const { channel, direct, addressed, said } = saved;
  const user = said.user ?? '';
  const replyTo = replyAddress(saved);
  const aside: Address = direct ? replyTo : { door: 'slack', channel, thread: said.thread, onlyFor: user };

  const person = saved.foreign && !(await users.get(user)).inOurGrid ? undefined : await users.person(user);
  if (!addressed && !(person && isServed(person))) return { kind: 'not for us' };
  if (!person)
    return (await users.get(user)).standing === 'bot'
      ? { kind: 'not for us' }
      : { kind: 'turned away', to: aside, reason: OUTSIDERS };

  const place = direct ? toPerson(person) : await channels.get(channel);
  const seat = {
    present: true,
    place,
    replyTo,
    privately: direct ? replyTo : { door: 'slack', user },
    aside: direct ? undefined : aside,
    ref: `${channel}:${said.ts}`,
    url: permalink(self, channel, said.ts, said.thread),
  };
  if (!isServed(person)) return { kind: 'request', person, seat, request: [], above: [], notes: [] };

  if (saved.late) return { kind: 'turned away', to: replyTo, reason: TOO_LATE };
  const asked = withoutGreeting(said, self.userId);
  if (addressed && isMember(person) && ASKS_TO_SIGN_IN.test(typedIn(asked))) {
    await sendSignInLink(workspace, person, user, direct ? saved.thread : undefined);
    return direct
      ? { kind: 'not for us' }
      : { kind: 'turned away', to: aside, reason: 'I have sent you a sign-in link by direct message.' };
  }

  const reader = new ContentReader(workspace, channel, place.scope, { user, person });
  const since = visits.findLast(({ ref }) => ref)?.ref?.split(':')[1];
  const thread = await threadAbove(workspace, saved, since, reader.notes);
  // Earlier turns come back from Sayso's own record, with their labels. Only the rest is taken from Slack.
  const fresh = thread.messages.filter(
    (message) => !since || (Number(message.ts) > Number(since) && (message.user !== self.userId || isShared(message))),
  );
  if (!addressed && !(await isForUs(workspace, said, person, visits, thread.messages[0], fresh)))
    return { kind: 'not for us' };
  if (!addressed) await unquote(workspace, channel, said.ts);
  if (thread.cut)
    reader.notes.push(`This thread is long, so I read its first message and its last ${thread.messages.length - 1}.`);

  const request = await reader.read(asked);
  return { kind: 'request', person, seat, request, above: await reader.readAll(fresh), notes: reader.notes };
}

/** An answer that was private, until its asker shared it. Its turn is still closed to the others, so they read it here. */
function isShared({ parts }: Said): boolean {
  return parts.some(({ text }) => text.includes(`\n${SHARED_BY} `));
}

async function threadAbove(
  { api }: Workspace,
  { channel, said }: Saved,
  since: string | undefined,
  notes: string[],
): Promise<Excerpt> {
  try {
    if (said.thread && said.thread !== said.ts) return await readThread(api, channel, said.thread, since, said.ts);
  } catch (error) {
    if (!(error instanceof SlackRefusal)) throw error;
    notes.push(`I could not read the thread above. ${error.message}`);
  }
  return { messages: [], cut: false };
}

async function isForUs(
  { self, users, core }: Workspace,
  said: Said,
  person: Person,
  visits: readonly Visit[],
  first: Said | undefined,
  fresh: readonly Said[],
): Promise<boolean> {
  const askers = await Promise.all(
    [...new Set(visits.map(({ personId }) => personId))].map((id) => core.people.get(id)),
  );
  const starter = first?.user && !first.app ? await users.get(first.user) : undefined;
  return isFollowUp(said, {
    isOurs: first !== undefined && (first.user === self.userId || mentionsIn(first).includes(self.userId)),
    senderAskedLast: visits.at(-1)?.personId === person.id,
    since: fresh.filter(({ app }) => !app),
    others: [...askers, starter].flatMap((other) =>
      other && other.name !== person.name ? other.name.split(' ', 1) : [],
    ),
  });
}

/** Takes the mention that only hails Sayso off the start or the end, so that what is left can be a command. */
function withoutGreeting(said: Said, selfId: string): Said {
  const mention = `<@${selfId}(?:\\|[^<>]*)?>`;
  const hail = new RegExp(`^(?:(?:hi|hey|hello)[\\s,]+)?${mention}[\\s,:]*|${mention}$`, 'gi');
  const parts = said.parts.map((part) =>
    part.kind === 'typed' ? { ...part, text: part.text.replace(hail, '').trim() } : part,
  );
  return { ...said, parts: parts.filter(({ text }) => text !== '') };
}
