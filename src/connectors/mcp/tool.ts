import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Core } from '../../bot/core.js';
import { excerpt } from '../../bot/say.js';
import type { Tool } from '../../bot/tool.js';
import { ToolFailure } from '../../bot/tool.js';
import type { Incoming } from '../../guard/content.js';
import { admit } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { OURS } from '../../guard/label.js';
import { pagesOf } from '../../guard/lookups.js';
import { printEscaped } from '../../guard/outgoing/print.js';
import { listedSites, whyNotFetched } from '../http/sites.js';
import type { Catalogued } from './catalog.js';
import { mayUse, UNCLASSIFIED, valuesAt } from './classification.js';
import { type Connection, NoAnswer } from './connection.js';
import type { Definition } from './definition.js';
import { planOf } from './plan.js';
import { contentOf, scopeOf } from './result.js';
import { hasUnlisted } from './schema.js';

const MAX_ERROR = 200;

type Args = Record<string, unknown>;

/** A server's tool as one of Sayso's. `brings` is what a run takes on by being offered it unclassified. */
export function toolOf(core: Core, connection: Connection, entry: Catalogued, brings: Incoming): Tool<Args> {
  const { name, server, definition, classification } = entry;
  const title = `${name.slice(server.length + 2)} in ${server}`;
  const stamp = stampOf(entry);
  return {
    name,
    title,
    description: definition.description,
    input: inputOf(definition),
    foreign: { schema: definition.schema, brings: classification ? undefined : brings },
    outgoing: classification?.text,
    tellsProblems: true,
    isFor: async ({ person, rights }) =>
      mayUse(classification ?? UNCLASSIFIED, person) &&
      (await core.directory.unreadableAt(rights, [scopeOf(entry, person)])).length === 0,
    async plan(args) {
      if (classification?.text && typeof (args[classification.text] ?? '') !== 'string')
        throw new Fault(`\`${classification.text}\` must be a text.`);
      const plan = planOf(entry, args);
      const sites = plan.lookup ? await listedSites(core) : [];
      const problem =
        plan.lookup &&
        pagesOf(plan.lookup)
          .map((page) => whyNotFetched(page, sites))
          .find(Boolean);
      if (problem) throw new Fault(problem);
      const files = classification?.files.flatMap((path) => valuesAt(args, path).found.map(String));
      return { ...plan, files: files?.length ? files : undefined, pinned: stamp };
    },
    async execute(args, { run, plan, text, signal }) {
      const sent = text && classification?.text ? { ...args, [classification.text]: printEscaped(text.blocks) } : args;
      const isRead = plan.effect === 'read';
      try {
        await connection.refreshFor(run, signal);
        const [now] = await connection.catalog.entries([connection.server], name);
        if (!now || stampOf(now) !== plan.pinned)
          throw new Fault(
            `The tool has changed since the call was decided, so it was not made. An admin can look at it on the Guard page.`,
          );
        const result = await connection.call(run, definition.ownName, sent, isRead ? signal : undefined);
        const content = contentOf(now, run.person, result);
        if (!result.isError) return [content];
        throw new ToolFailure(
          `It answered with an error: ${excerpt(admit(content, OURS, core.scrubber).text, MAX_ERROR)}`,
          [content],
        );
      } catch (error) {
        // A read that has no answer has had no effect. Of a write, nobody can say.
        const fault = error instanceof NoAnswer && isRead ? new Fault(error.message) : error;
        if (isRead && fault instanceof Fault && !(fault instanceof ToolFailure))
          run.notes.add(`Not done: ${title}. ${fault.message}`);
        throw fault;
      }
    },
  };
}

/** Covers all that a decision on a call rests on. */
function stampOf({ digest, classification }: Catalogued): string {
  return hash('sha256', JSON.stringify([digest, classification]));
}

/** The server checks the values. An argument that it did not list is refused here, since no admin can have classified it. */
function inputOf({ schema }: Definition): z.ZodType<Args> {
  return z.record(z.string(), z.unknown()).superRefine((args, context) => {
    const problem = (message: string): void => context.addIssue({ code: 'custom', message });
    for (const key of schema.required ?? []) if (args[key] === undefined) problem(`\`${key}\` is missing.`);
    if (hasUnlisted(args, schema)) problem('It has an argument that the tool does not list.');
  });
}
