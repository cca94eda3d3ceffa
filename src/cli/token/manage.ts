import { describeReach, makeToken, reachOpenTo, revokeToken, TOKEN_DAYS, tokensOf } from '../../bot/tokens.js';
import { besideServer } from '../beside-server.js';
import type { Settings } from '../settings.js';
import { offline } from '../wire.js';

export type TokenOptions = { readonly scopes: string; readonly days?: number };

/** Prints the token alone on standard output, so that it can be piped. */
export function addToken(settings: Settings, name: string, { scopes, days = TOKEN_DAYS }: TokenOptions): Promise<void> {
  return besideServer(settings, async ({ bot: { core } }, admin) => {
    const token = await makeToken(
      core,
      admin,
      { name, days, scopes: scopes.split(',').filter((scope) => scope.trim()) },
      'terminal',
    );
    console.error(`This token acts for ${admin.name} for ${days} days. It is shown only now.`);
    console.log(token);
  });
}

export function listTokens(settings: Settings): Promise<void> {
  return besideServer(settings, async ({ bot: { core } }, admin) => {
    const open = await reachOpenTo(core, admin);
    const day = (time: number): string => new Date(time).toISOString().slice(0, 10);
    const lines = (await tokensOf(core, admin)).map(
      (token) =>
        `${token.id}  “${token.name}” reads ${describeReach(open, token)}. ${token.usedAt ? `Last used on ${day(token.usedAt)}` : 'Never used'}. Ends on ${day(token.expiresAt)}.`,
    );
    console.log(lines.join('\n') || 'There are no tokens. `sayso token add NAME` makes one.');
  });
}

/** It must work while Slack is down. */
export function revoke(settings: Settings, name: string): Promise<void> {
  return besideServer(offline(settings), async ({ bot: { core } }, admin) => {
    console.log(`“${(await revokeToken(core, admin, name)).name}” is revoked.`);
  });
}
