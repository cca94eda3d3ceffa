import type { Core } from '../../bot/core.js';
import { toPerson } from '../../bot/directory.js';
import type { Address, Seat } from '../../bot/door.js';
import type { Program } from '../../bot/run/direct.js';
import { privateAddress } from '../../bot/tell.js';
import type { Caller } from '../../bot/tokens.js';
import { Fault } from '../../guard/fault.js';

export type Way = 'api' | 'mcp';

/** All of a token's conversations begin with this, so no name that a program makes up leads into another's. */
export function threadsOf({ person, token }: Caller): string {
  return `token:${person.id}:${token.id}:`;
}

/** Nobody is present behind a token. Cards go to its person, at another door. */
export async function seatFor(core: Core, { person, scope, token }: Caller, replyTo: Address): Promise<Seat> {
  const privately = await privateAddress(core, person.id);
  if (!privately) throw new Fault('I have no way to reach the holder of this token.');
  return {
    present: false,
    through: `with your token “${token.name}”, over ${replyTo.door === 'mcp' ? 'MCP' : 'the API'}`,
    isRelayed: replyTo.door === 'mcp',
    place: toPerson(person, scope),
    replyTo,
    privately,
    aside: replyTo,
  };
}

/** A program that calls tools itself. With `scope`, what it says is for other readers than its person alone. */
export async function programOf(core: Core, caller: Caller, way: Way, scope = caller.scope): Promise<Program> {
  const seat = await seatFor(core, { ...caller, scope }, { door: way });
  const thread = `${threadsOf(caller)}calls:${way}${scope === caller.scope ? '' : `:${scope}`}`;
  return { person: caller.person, seat: { ...seat, isDirect: true }, thread };
}
