import { z } from 'zod';
import type { Incoming } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { inherit } from '../../guard/reading.js';
import type { Core } from '../core.js';
import { toolboxFor } from '../gate/gate.js';
import type { Tool } from '../tool.js';
import { ToolFailure } from '../tool.js';
import type { Engine } from './engine.js';
import { ours, Run } from './run.js';

const MAX_DELEGATES = 5;

/** A run of its own for a big reading task, so that the asker's run keeps room for the rest. */
export function delegateTool(core: Core, engine: Engine): Tool<{ task: string }> {
  const started = new WeakMap<Run, number>();
  return {
    name: 'delegate',
    title: 'Start a delegate',
    description:
      'Have a helper do a big reading task, and give back what it found. It can only read, and does not see this conversation.',
    input: z.object({ task: z.string().trim().min(1).max(10_000) }),
    isFor: async ({ isDelegate, seat }) => !isDelegate && !seat.isDirect,
    plan: async () => ({
      effect: 'read',
      destinations: [],
      delegates: true,
      remarks: ['It only reads, with your rights.'],
    }),
    async execute({ task }, { run, signal }) {
      const count = (started.get(run) ?? 0) + 1;
      if (count > MAX_DELEGATES) throw new Fault(`One request gets ${MAX_DELEGATES} delegates.`);
      started.set(run, count);
      const child = childOf(core, run);
      // The asker's own words still name the pages that may be fetched. The task has the mark and scopes of all that was read.
      const asked = [...run.history.flatMap(({ entries }) => entries), ...run.entries].findLast(
        ({ role }) => role === 'request',
      );
      const own = (asked?.contents ?? []).filter(
        ({ label }) => label.origin === 'job' || (label.origin === 'typed' && label.author.personId === run.person.id),
      );
      const { links, traces } = run.reading;
      const files = run.contents.flatMap((content) => content.files ?? []);
      child.hear([
        ...own,
        ours('That was the request. Your own part of it follows.'),
        { text: task, label: inherit(run.reading), isTask: true, links, traces, files },
      ]);
      const found = (text: string, title: string): Incoming[] => {
        handBack(child, run);
        return [
          { text, title, label: inherit(child.reading), links: child.reading.links, traces: child.reading.traces },
        ];
      };
      try {
        return found(await engine.advance(child, await toolboxFor(core, child, signal), signal), "a delegate's answer");
      } catch (error) {
        // Why it failed can depend on what it read.
        throw error instanceof Fault && !signal.aborted
          ? new ToolFailure(error.message, found(error.message, 'tool error'))
          : error;
      } finally {
        run.tokens += child.tokens;
        run.fetched.push(...child.fetched);
      }
    },
  };
}

/** Its calls are recorded as the parent's. */
function childOf({ scrubber }: Core, parent: Run): Run {
  const { id, person, seat, conversation, job, payer, zone } = parent;
  const child = new Run(id, person, seat, { ...conversation, turns: [] }, scrubber);
  return Object.assign(child, {
    isDelegate: true,
    job,
    payer,
    zone,
    fetchedBefore: [...parent.fetchedBefore, ...parent.fetched],
  });
}

/** This goes into the parent's answer, so it may come only with the label of all that the child read. */
function handBack(child: Run, parent: Run): void {
  for (const note of child.notes) parent.notes.add(note);
  for (const [id, memory] of child.recalled) parent.recalled.set(id, memory);
  for (const id of child.disputed) parent.disputed.add(id);
  for (const [digest, flag] of child.raised) parent.raised.set(digest, flag);
}
