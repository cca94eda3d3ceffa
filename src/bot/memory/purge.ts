import { Fault } from '../../guard/fault.js';
import type { Memory } from '../../memory/memory.js';
import type { QuoteSource } from '../../memory/quotes/sources.js';
import { unpackScopes } from '../../store/scopes.js';
import type { Core } from '../core.js';
import type { Offer } from '../message.js';
import { isMember, type Person } from '../people.js';
import type { Run } from '../run/run.js';
import { offer } from '../say.js';
import { mayForget } from './may-forget.js';
import { emptyExportOf, IS_MAILBOX, mayManage, sourceNamed } from './sources.js';
import { whoIs } from './who.js';

type Purged = { readonly quotes: number; readonly memories: number };

/** Forgetting wholesale, ready to be confirmed. It reaches only what the person may read, and may forget. */
export type Purge = { readonly what: string; readonly target: string; run(): Promise<Purged> };

export async function purgeOfSource(core: Core, person: Person, name: string): Promise<Purge> {
  const source = await sourceNamed(core, person, name);
  if (!mayManage(person, source))
    throw new Fault(source.kind === 'mailbox' ? IS_MAILBOX : 'Only an admin can forget all of a channel.');
  const channel = source.key.split(':').at(-1);
  const isFromThere = ({ source: { system, ref, url } }: Memory): boolean =>
    system === source.system && Boolean(ref?.startsWith(`${channel}:`) || url?.includes(`/${channel}/`));
  return {
    what: `all that was said in ${source.name} so far`,
    target: targetOf('source', String(source.seq)),
    async run() {
      if (source.kind === 'import')
        return finish(core, person, source, await core.removal.empty(source.seq), () => false);
      const { records } = await core.removal.forgetUpToNow(source.seq, ['*']);
      return finish(core, person, source, records + (await emptyExportOf(core, source)), isFromThere);
    },
  };
}

export async function purgeOfPerson(core: Core, person: Person, name: string): Promise<Purge> {
  const sources = await core.sources.readableBy(core.directory.viewer(person), true);
  const who = await whoIs(core, person, name, sources);
  const isSelf = who.personId === person.id;
  if (!isSelf && person.role !== 'admin') throw new Fault("Only an admin can forget all of somebody else's words.");
  const isTheirs = ({ kind, personId, author }: Memory): boolean =>
    kind === 'fact' ? personId === who.personId : who.names.includes(author);
  return {
    what: `all that ${isSelf ? 'you have' : `${name} has`} said so far, wherever you may read it${who.hasNamesake ? ' (another account of the same name stays)' : ''}`,
    target: targetOf('person', name),
    async run() {
      let [quotes, latest] = [0, core.clock() * 1_000];
      for (const { seq } of sources) {
        const { records, until } = await core.removal.forgetUpToNow(seq, who.accounts);
        [quotes, latest] = [quotes + records, Math.max(latest, until)];
      }
      // A member's word does not keep their mail out of what somebody else imports.
      await core.sources.forgetInLaterOnes(
        who.accounts.filter((account) => person.role === 'admin' || !account.startsWith('mail:')),
        latest,
      );
      return finish(core, person, undefined, quotes, isTheirs);
    },
  };
}

async function finish(
  core: Core,
  person: Person,
  source: QuoteSource | undefined,
  quotes: number,
  isMeant: (memory: Memory) => boolean,
): Promise<Purged> {
  const memories = (await core.listings.stated(core.directory.viewer(person), true)).filter(
    (memory) => isMeant(memory) && mayForget(person, memory),
  );
  for (const { id } of memories) await core.memories.erase(id);
  await core.store.emptyJournal();
  await core.audit.record(core.store.db, {
    personId: person.id,
    subject: 'memory',
    verdict: 'forgotten',
    reason: `All of a ${source ? 'source' : 'person'} was forgotten.`,
    detail: { source: source?.name, quotes, memories: memories.length },
    scopes: source && unpackScopes(source.scopes),
  });
  return { quotes, memories: memories.length };
}

function targetOf(kind: 'source' | 'person', name: string): string {
  return `${kind} ${Buffer.from(name).toString('base64url')}`;
}

/** It cannot be undone, so it takes a second click. The button does it for whoever clicks, so it names the one who asked. */
export function confirmation(core: Core, person: Person, { what, target }: Purge): Offer {
  const line = `Forget ${what}? That takes its quotes, claims and facts, and cannot be undone.`;
  return offer(core.scrubber, line, { label: 'Forget it all', verb: 'purge', target: `${person.id} ${target}` });
}

export async function askToPurge(core: Core, run: Run, whose: string): Promise<string> {
  const purge = await (whose.startsWith('#') ? purgeOfSource : purgeOfPerson)(core, run.person, whose);
  // The name of a private channel is shown only as the asker typed it.
  run.offers.push(
    confirmation(
      core,
      run.person,
      whose.startsWith('#') ? { ...purge, what: `all that was said in ${whose} so far` } : purge,
    ),
  );
  return 'Nothing is forgotten yet.';
}

export async function clickPurge(core: Core, person: Person, target: string): Promise<Offer> {
  const [asker, kind, name = ''] = target.split(' ');
  if (asker !== person.id || !isMember(person)) throw new Fault('Only the person who asked can confirm this.');
  await (
    await (kind === 'source' ? purgeOfSource : purgeOfPerson)(core, person, Buffer.from(name, 'base64url').toString())
  ).run();
  return offer(core.scrubber, `Forgotten by ${person.name}.`);
}
