import type { Memory } from '../../memory/memory.js';
import { type Conflict, conflictsIn } from '../../memory/related.js';
import type { Viewer } from '../../store/scopes.js';
import type { Core } from '../core.js';
import type { Button } from '../message.js';
import { isMember, type Person } from '../people.js';
import { excerpt, notice, offer } from '../say.js';
import { tell } from '../tell.js';
import { mayForget } from './may-forget.js';

const MAX_TOLD = 3;
const SHOWN = 200;

/** What code alone looks through, to find whom a memory concerns. */
const EVERYTHING: Viewer = { personId: '', unreadable: async () => [] };

/** Tells the authors of the facts that a new memory disagrees with, each only if they may read both. */
export async function tellAuthors(core: Core, memory: Memory, shown: readonly Conflict[]): Promise<void> {
  const conflicts = conflictsIn(await core.related.to(memory, 'fact', EVERYTHING));
  for (const { memory: fact, about } of conflicts.slice(0, MAX_TOLD)) {
    const hasSeenIt = fact.personId === memory.personId && shown.some((conflict) => conflict.memory.id === fact.id);
    const author = fact.personId === null || hasSeenIt ? undefined : await core.people.get(fact.personId);
    if (!author || !isMember(author)) continue;
    if ((await core.directory.viewer(author).unreadable([...memory.scopes, ...fact.scopes])).length > 0) continue;
    const isFact = memory.standing === 'trusted';
    const lead = `${isFact ? 'A new fact' : 'An unverified claim'} from ${memory.author} disagrees on ${about} with your fact ${excerpt(fact.text, SHOWN)}`;
    const rest = isFact ? 'I recall both until one is replaced.' : 'Your fact holds, and the claim waits for review.';
    const buttons: Button[] = isFact
      ? replaceButton(author, memory, fact)
      : [{ label: 'Reject the claim', verb: 'forget', target: memory.id }];
    await tell(
      core,
      author.id,
      notice(
        core.scrubber,
        `${lead}. ${rest}`,
        offer(core.scrubber, `It says: ${excerpt(memory.text, SHOWN)}`, ...buttons),
      ),
    );
  }
}

/** What to add where a new memory is shown: the first fact that it disagrees with. */
export function disagreement(
  person: Person,
  memory: Memory,
  [first]: readonly Conflict[],
): { line: string; buttons: Button[] } {
  if (!first) return { line: '', buttons: [] };
  const { about, memory: fact } = first;
  const line = ` It disagrees on ${about} with the fact from ${fact.author}, ${excerpt(fact.text, SHOWN)}`;
  if (memory.standing !== 'trusted') return { line: `${line}, which holds.`, buttons: [] };
  return { line: `${line}. I recall both until one is replaced.`, buttons: replaceButton(person, memory, fact) };
}

function replaceButton(person: Person, fact: Memory, old: Memory): Button[] {
  return mayForget(person, old)
    ? [{ label: 'Replace the old fact', verb: 'replace', target: `${fact.id} ${old.id}` }]
    : [];
}
