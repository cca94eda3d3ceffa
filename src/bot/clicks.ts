import { Fault } from '../guard/fault.js';
import type { Core } from './core.js';
import { approveAll, choose, extendHold } from './gate/approvals.js';
import { renewGrant, revokeGrant } from './gate/grants.js';
import { clickForget, clickRestore, keepAsFact, makeTeamOrder, shareMemory } from './memory/clicks.js';
import { clickPurge } from './memory/purge.js';
import { clickReplace, clickRetract } from './memory/replace.js';
import { undoConfirm, undoReject } from './memory/review.js';
import type { Offer, Verb } from './message.js';
import { isServed, type Person } from './people.js';
import { shareAnswer } from './run/answer.js';
import { askToRemoveTurn, setTrust } from './run/flags.js';

/** `text` is the edited text of a held call. */
export type Click = { readonly verb: Verb; readonly target: string; readonly text?: string };

/**
 * A person's click, from any door that has made sure who they are. No tool and no text leads here.
 * It gives the line that takes the place of the clicked one; a card is redrawn through the outbox instead.
 */
export async function click(core: Core, person: Person, { verb, target, text }: Click): Promise<Offer | undefined> {
  if (!isServed(person)) throw new Fault('I only work for members of this workspace.');
  switch (verb) {
    case 'approve':
    case 'always':
    case 'draft':
    case 'deny':
      return choose(core, person, target, verb, text);
    case 'all':
      return approveAll(core, person, target.split(' '));
    case 'revoke':
      await revokeGrant(core, person, target);
      return undefined;
    case 'extend':
      return extendHold(core, person, target);
    case 'renew':
      return renewGrant(core, person, target);
    case 'share':
      return shareAnswer(core, person, target);
    case 'trust':
    case 'untrust':
      return setTrust(core, person, target, verb === 'trust');
    case 'remove':
      return askToRemoveTurn(core, person, target);
    case 'forget':
      return clickForget(core, person, target);
    case 'restore':
      return clickRestore(core, person, target);
    case 'keep':
      return keepAsFact(core, person, target);
    case 'widen':
      return shareMemory(core, person, target, 'workspace');
    case 'publish':
      return shareMemory(core, person, target, 'anyone');
    case 'unconfirm':
      return undoConfirm(core, person, target);
    case 'unreject':
      return undoReject(core, person, target.split(' '));
    case 'replace':
      return clickReplace(core, person, target);
    case 'retract':
      return clickRetract(core, person, target);
    case 'purge':
      return clickPurge(core, person, target);
    case 'team':
      return makeTeamOrder(core, person, target);
  }
}
