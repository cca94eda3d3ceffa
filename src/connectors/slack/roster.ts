import type { Roster } from '../../bot/directory.js';
import type { Scope } from '../../guard/label.js';
import type { Reader } from '../../guard/readers.js';
import { accountOf, identityOf, isFullMember, type User } from './users.js';
import type { Workspace } from './workspace.js';

/** The other side of a shared channel decides who joins it, so it always has a reader whom we do not know. */
const STRANGER: Reader = { account: 'slack:stranger', member: false };

export function slackRoster({ users, channels }: Workspace): Roster {
  const readerOf = (user: User): Reader => ({ account: accountOf(user.id), member: isFullMember(user) });
  const channelOf = (scope: Scope) =>
    scope.startsWith('channel:') ? channels.find(scope.slice('channel:'.length)) : undefined;
  return {
    async audienceAt(to) {
      if (to.system !== 'slack') return undefined;
      if (to.kind === 'person') return { open: false, readers: [readerOf(await users.get(to.id))] };
      const [channel, ids] = await Promise.all([channels.get(to.id), channels.members(to.id)]);
      const people = (await users.several(ids)).filter(
        ({ standing }) => standing !== 'bot' && standing !== 'deactivated',
      );
      return { open: channel.open, readers: [...people.map(readerOf), ...(channel.shared ? [STRANGER] : [])] };
    },
    async holdersOf(scope, lastKnown) {
      if (lastKnown && scope.startsWith('channel:'))
        return (await channels.lastMembers(scope.slice('channel:'.length))).map(accountOf);
      const channel = await channelOf(scope);
      return channel && (await channels.members(channel.id)).map(accountOf);
    },
    async identityOf(who) {
      if ('address' in who) {
        const member = await users.memberAt(who.address);
        return member && identityOf(member);
      }
      if (!who.account.startsWith(accountOf(''))) return undefined;
      const user = await users.get(who.account.slice(accountOf('').length));
      return identityOf(user) ?? 'gone';
    },
    zoneOf: async (account) =>
      account.startsWith(accountOf('')) ? (await users.get(account.slice(accountOf('').length))).timeZone : undefined,
    nameOf: async (scope) => (await channelOf(scope))?.name,
  };
}
