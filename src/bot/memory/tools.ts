import { z } from 'zod';
import { admit } from '../../guard/content.js';
import { OURS } from '../../guard/label.js';
import type { Hit } from '../../memory/search/facts-first.js';
import { termsOf } from '../../memory/terms.js';
import { MAX_MEMORY_LENGTH } from '../../memory/wording.js';
import type { Core } from '../core.js';
import type { Button } from '../message.js';
import { ours } from '../run/run.js';
import { ONLY_READS, type Tool } from '../tool.js';
import { readMemories } from './recall.js';
import { overlap, saveFromRun } from './save.js';
import { savedOffer } from './saved.js';

const MAX_RESULTS = 8;

const SAVED = {
  trusted: 'Saved as a fact.',
  unverified: 'Saved as an unverified claim.',
  held: 'Held: it will not be used until a person confirms it.',
};

export function memorySearch(core: Core): Tool<{ query: string }> {
  return {
    name: 'memory_search',
    title: 'Search the memory',
    description: "Search the team's facts, Slack messages and mail. Name who said it and when, if you know.",
    input: z.object({ query: z.string().min(1).max(2_000) }),
    plan: ONLY_READS,
    async execute({ query }, { run }) {
      const hits = await core.search.find(query, core.directory.viewer(run.person, run.rights), MAX_RESULTS);
      // A private memory makes the answer private, and the later ones too, so it takes a better match than any other.
      const closed = new Set(
        await core.directory.unreadableAt(
          run.seat.place,
          hits.flatMap(({ memory }) => memory.scopes),
        ),
      );
      const isOpen = ({ memory }: Hit): boolean => !memory.scopes.some((scope) => closed.has(scope));
      const bestOpen = Math.max(0, ...hits.filter(isOpen).map(({ score }) => score));
      const kept = hits.filter((hit) => isOpen(hit) || (hit.relevant && (hit.score >= bestOpen || hit === hits[0])));
      return readMemories(core, run, kept);
    },
  };
}

export function memorySave(core: Core): Tool<{ text: string; subject?: string | null }> {
  return {
    name: 'memory_save',
    title: 'Save a memory',
    description: 'Save one lasting, self-contained statement that the team will want later.',
    input: z.object({
      text: z.string().trim().min(1).max(MAX_MEMORY_LENGTH),
      subject: z.string().max(200).nullish().describe('What it is about, in a few words'),
    }),
    plan: async () => ({ effect: 'write', destinations: [], staysAs: 'memory' }),
    async execute(args, { run }) {
      const { text, title: subject } = admit(
        { text: args.text, title: args.subject ?? undefined },
        OURS,
        core.scrubber,
      );
      const terms = termsOf(text).join(' ');
      if (terms === '' || /[?？]$/.test(text)) return [ours('That was not saved, since it states nothing.')];
      // Learning it again would turn a claim into one that never lapses.
      if ([...run.recalled.values()].some((memory) => termsOf(memory.text).join(' ') === terms)) {
        return [ours('That is in the memory already.')];
      }
      const saved = await saveFromRun(core, run, text, subject);
      run.saved.push(saved.memory);
      const { id, standing } = saved.memory;
      const keep: Button = { label: 'Keep as fact', verb: 'keep', target: `${run.id} ${id}` };
      const fromAsker = standing !== 'trusted' && overlap(text, run.typed) >= 0.5;
      run.offers.push(await savedOffer(core, run.person, saved, ...(fromAsker ? [keep] : [])));
      return [ours(saved.isNew ? SAVED[standing] : 'That is in the memory already.')];
    },
  };
}
