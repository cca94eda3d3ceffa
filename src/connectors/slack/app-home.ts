import { z } from 'zod';
import { waitingFor } from '../../bot/gate/approvals.js';
import { describeGrant, grantsOf } from '../../bot/gate/grants.js';
import { reviewQueue } from '../../bot/memory/review.js';
import type { Offer } from '../../bot/message.js';
import { isMember } from '../../bot/people.js';
import { trustedFlags } from '../../bot/run/flags.js';
import { DAY } from '../../store/clock.js';
import type { Workspace } from './workspace.js';
import { type Home, type HomeList, type Listed, renderClosedHome, renderHome, SHOWN } from './write/home.js';

const Offset = z.number().int().min(0).default(0);
const Offsets = z.object({ approvals: Offset, review: Offset, grants: Offset, flags: Offset });

/** Draws a person's home tab. `position` is where they are in its lists, as the tab last gave it to Slack. */
export async function publishHome(
  workspace: Workspace,
  user: string,
  position?: string,
  outcome?: Offer,
): Promise<void> {
  const home = await homeOf(workspace, user, Offsets.parse(JSON.parse(position || '{}')));
  const view = home ? renderHome({ ...home, outcome }) : renderClosedHome('This tab is for members of the workspace.');
  await workspace.api.send('views.publish', { user_id: user, view });
}

async function homeOf(
  { core, users, mail }: Workspace,
  user: string,
  wanted: Home['offsets'],
): Promise<Home | undefined> {
  const person = await users.person(user);
  if (!person || !isMember(person)) return undefined;
  const approvals = await waitingFor(core, person);
  const grants = (await grantsOf(core, person.id)).map(
    (grant): Listed => ({
      text: `${describeGrant(core, grant)}\nUses left today: ${grant.usesLeftToday}. Days left: ${Math.ceil((grant.expiresAt - core.clock()) / DAY)}.`,
      buttons: [
        { label: 'Renew', verb: 'renew', target: grant.id },
        { label: 'Revoke', verb: 'revoke', target: grant.id },
      ],
    }),
  );
  const flags = (await trustedFlags(core, person)).map(
    ({ id, about }): Listed => ({ text: about, buttons: [{ label: 'Un-trust', verb: 'untrust', target: id }] }),
  );
  let review = await reviewQueue(core, person, { offset: wanted.review, limit: SHOWN.review });
  const totals = { approvals: approvals.length, review: review.total, grants: grants.length, flags: flags.length };

  // A list can shrink under the person, and then they are back at its start.
  const at = (list: HomeList): number => (wanted[list] < totals[list] ? wanted[list] : 0);
  const page = <Item>(list: HomeList, items: readonly Item[]): Item[] => items.slice(at(list), at(list) + SHOWN[list]);
  if (at('review') !== wanted.review) review = await reviewQueue(core, person, { offset: 0, limit: SHOWN.review });
  return {
    totals,
    offsets: { approvals: at('approvals'), review: at('review'), grants: at('grants'), flags: at('flags') },
    approvals: page('approvals', approvals),
    review: review.items,
    grants: page('grants', grants),
    flags: page('flags', flags),
    mailboxes: await mail.checksFor(person),
  };
}
