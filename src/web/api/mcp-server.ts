import { type CallToolResult, type Tool as Listed, Server } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Core } from '../../bot/core.js';
import type { Called } from '../../bot/run/direct.js';
import { callDirectly, notesOf, toolsOf } from '../../bot/run/direct.js';
import type { Caller } from '../../bot/tokens.js';
import type { Tool } from '../../bot/tool.js';
import { ONLY_READS, schemaOf } from '../../bot/tool.js';
import { createFramer, MARKER_GUIDE } from '../../guard/envelope.js';
import { Fault } from '../../guard/fault.js';
import { plainName } from '../../guard/own-words.js';
import { Id } from '../input.js';
import type { Site } from '../site.js';
import { Question, type Requests } from './requests.js';
import { programOf } from './seat.js';

/** Clients commonly give up after a minute. */
const WAIT_SECONDS = 50;
const ASK = 'ask';

const INSTRUCTIONS = `Sayso is a team's assistant, with its memory, Slack and mail. Nobody is present here, so what you save is an unverified claim, and an action waits for a click on a card that the token's holder gets. Make the same call again later to learn what became of it. ${MARKER_GUIDE}`;

const ObjectSchema = z.looseObject({ type: z.literal('object') });
const Earlier = z.strictObject({ run: Id });
const ASK_TOOL = {
  name: ASK,
  title: 'Ask Sayso',
  description:
    'Have Sayso itself answer a question or carry out a request. To learn how an earlier one stands, give only its `run`.',
  inputSchema: ObjectSchema.parse(
    z.toJSONSchema(Question.partial().extend({ run: z.string().optional() }), { io: 'input' }),
  ),
};

const listings = new WeakMap<Tool, Listed>();

/** Sayso's tools under a token. `callerNow` is asked at each request, since a token can end while a client stays. */
export function mcpServer(
  { bot, requests, version }: Pick<Site, 'bot' | 'requests' | 'version'>,
  callerNow: () => Promise<Caller>,
): Server {
  const { core } = bot;
  const server = new Server(
    { name: 'sayso', version },
    { capabilities: { tools: {}, logging: {} }, instructions: INSTRUCTIONS },
  );

  server.setRequestHandler('tools/list', async () => {
    const tools = await toolsOf(core, await programOf(core, await callerNow(), 'mcp'));
    return { tools: [...tools.map(listingOf), ASK_TOOL] };
  });

  server.setRequestHandler('tools/call', async ({ params: { name, arguments: args = {} } }, { mcpReq }) => {
    try {
      const caller = await callerNow();
      if (name === ASK) return await ask(requests, caller, args, mcpReq.signal);

      return resultOf(core, await callDirectly(bot, await programOf(core, caller, 'mcp'), name, args));
    } catch (error) {
      if (!(error instanceof Fault)) core.log.error({ err: error }, 'A call over MCP failed');
      return textResult(
        [error instanceof Fault ? error.message : 'That failed. An admin will find the cause in the log.'],
        true,
      );
    }
  });
  return server;
}

function listingOf(tool: Tool): Listed {
  const { name, title, description } = tool;
  const listing = listings.get(tool) ?? {
    name,
    title,
    description,
    inputSchema: ObjectSchema.parse(schemaOf(tool)),
    annotations: { readOnlyHint: tool.plan === ONLY_READS },
  };
  listings.set(tool, listing);
  return listing;
}

/** The client's model reads a result as Sayso's own would: labelled, and in envelopes. */
function resultOf(core: Core, { state, run, contents }: Called): CallToolResult {
  const notes = state === 'held' ? [] : notesOf(core, run);
  const waits =
    state === 'held'
      ? [
          `It waits for ${plainName(run.person.name)}'s card. Make the same call again later to learn what became of it.`,
        ]
      : [];
  const read = contents.length > 0 ? contents.map(createFramer(run.asker)) : ['That found nothing.'];
  return textResult([...read, ...waits, ...notes], state !== 'done' && state !== 'held');
}

async function ask(requests: Requests, caller: Caller, args: object, signal: AbortSignal): Promise<CallToolResult> {
  const { data: asked, error } = ('run' in args ? Earlier : Question).safeParse(args);
  if (error) throw new Fault(`The arguments are not valid. ${z.prettifyError(error)}`);
  const id = 'run' in asked ? asked.run : await requests.make(caller, 'mcp', asked);
  const progress = await requests.progress(caller, id, WAIT_SECONDS, signal);
  if (!progress) throw new Fault('This token has made no such request.');
  const { state, answers, flags } = progress;
  const pending =
    state === 'working' || state === 'waiting'
      ? [`It is still ${state}. Ask with {"run": "${id}"} to learn how it stands.`]
      : [];
  const texts = [...answers.flatMap(({ text, notes }) => [text, ...notes]), ...flags, ...pending];
  return { ...textResult(texts, state === 'failed'), structuredContent: progress };
}

function textResult(texts: readonly string[], isError: boolean): CallToolResult {
  return { content: [{ type: 'text', text: texts.join('\n\n') }], isError };
}
