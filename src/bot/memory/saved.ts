import { statedUrls } from '../../guard/find-links.js';
import { isWorkspace } from '../../guard/label.js';
import { checkLines } from '../../guard/outgoing/check.js';
import { CLAIM_DAYS } from '../../memory/memories.js';
import { type Memory, TEAM } from '../../memory/memory.js';
import type { Core } from '../core.js';
import type { Button, Offer } from '../message.js';
import type { Person } from '../people.js';
import { excerpt } from '../say.js';
import { disagreement } from './disputes.js';
import type { Kept } from './save.js';

/** Tells a person all of what was saved, on whose word, and who will be able to read it. */
export async function savedOffer(
  core: Core,
  person: Person,
  { memory, isNew, replaced, conflicts }: Kept,
  ...more: Button[]
): Promise<Offer> {
  const readers = await core.directory.describeReaders(memory.scopes);
  const line = `${isNew ? standingLine(memory) : 'Known already'}: “${memory.text}” Readable by ${readers}. (${memory.id})`;
  const [old] = replaced;
  const replacing = old ? ` It replaces ${replaced.map((fact) => excerpt(fact.text, 200)).join(' and ')}.` : '';
  const disputed = disagreement(person, memory, conflicts);
  const undo: Button[] = [
    ...(isNew ? [{ label: 'Undo', verb: old ? 'retract' : 'forget', target: memory.id } as const] : []),
    ...(old && replaced.length === 1 ? [{ label: 'Keep both', verb: 'restore', target: old.id } as const] : []),
  ];
  const text = checkLines(
    [line + replacing + disputed.line],
    core.scrubber,
    memory.standing === 'trusted' ? statedUrls(memory.text) : [],
  );
  return { text, buttons: [...undo, ...disputed.buttons, ...more, ...wideningButtons(person, memory)] };
}

function standingLine({ standing, orderFor }: Memory): string {
  if (standing === 'held') return 'Held, and not used until a person confirms it, since it may be an order';
  if (standing === 'unverified') return `Saved as an unverified claim, for ${CLAIM_DAYS} days`;
  if (orderFor === null) return 'Saved as a fact';
  return orderFor === TEAM
    ? 'A standing order for the whole team'
    : 'Saved as a standing order, which I follow and recall for you alone (for the team, say it as a statement)';
}

export function wideningButtons(person: Person, { id, standing, orderFor, personId, scopes }: Memory): Button[] {
  if (standing !== 'trusted') return [];
  const isNarrow = scopes.some((scope) => scope !== 'anyone' && !isWorkspace(scope));
  const isPersonalOrder = orderFor !== null && orderFor !== TEAM;
  return [
    ...(isNarrow && personId === person.id
      ? [{ label: 'Share with the workspace', verb: 'widen', target: id } as const]
      : []),
    ...(isPersonalOrder && !isNarrow && person.role === 'admin'
      ? [{ label: "Make it the team's", verb: 'team', target: id } as const]
      : []),
  ];
}
