import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { AT_A_TERMINAL, runSayso } from '../../test/support/command.js';
import { ALICE, GENERAL } from '../../test/support/company.js';
import { SAYSO, STAMP, until } from '../../test/support/mail-world.js';
import { apiOf, mcpOf } from '../../test/support/program.js';
import { textOf } from '../../test/support/visitor.js';
import { slackText } from '../../test/support/world.js';

/*
 * A door takes a request: its `text`, the id of its `conversation`, and what only some doors know, such as `slack`
 * (more fields of the message), `context` or `sources`. With `approves`, Alice approves each card that she gets.
 *
 * It gives what no server sees: the text that it `printed`, the `links` that are live in that, and her `clicks`.
 */

const MOST_CLICKS = 8;
const ALLOW = 'Allow for this job';

export const urlsIn = (text) => text.match(/https?:\/\/[^\s<>"]+/g) ?? [];
const printing = (printed) => ({ printed, links: urlsIn(printed) });
const offers = ({ html }, label) => html.includes(`>${label}<`);
const approvalIn = (card) => /Approve all \d+/.exec(card)?.[0];
const wordsIn = (answers) => answers.flatMap(({ text, notes }) => [text, ...notes]).join('\n');

/** Runs `act`, and then presses the `button` on each card that Slack has got meanwhile, if the request approves. */
async function withSlackCards({ world }, { approves, button = 'Approve' }, act) {
  const { length } = world.slack.posts;
  const { message: result } = await world.during(act);
  const waiting = () =>
    world.slack.posts.slice(length).find(({ blocks }) => JSON.stringify(blocks ?? []).includes(`"text":"${button}"`));
  let clicks = 0;
  for (; approves && waiting() && clicks < MOST_CLICKS; clicks++)
    await world.click(ALICE, waiting(), approvalIn(JSON.stringify(waiting().blocks)) ?? button);
  return { result, clicks };
}

const threads = new Map();

async function inSlack(stage, request, send) {
  const more = { ...threads.get(request.conversation), ...request.slack };
  const { result, clicks } = await withSlackCards(stage, request, () => send(slackText(request.text), more));
  threads.set(request.conversation, result.thread);
  return { clicks };
}

function mention(stage, request) {
  return inSlack(stage, request, (text, more) => stage.world.mention(ALICE, request.channel ?? GENERAL, text, more));
}

function dm(stage, request) {
  return inSlack(stage, request, (text, more) => stage.world.dm(ALICE, text, more));
}

async function chat({ world: { admin } }, { text, conversation, approves }) {
  let page = await admin.chat(text, conversation);
  let clicks = 0;
  for (; approves && offers(page, 'Approve') && clicks < MOST_CLICKS; clicks++) {
    await admin.press(page, approvalIn(page.html) ?? 'Approve');
    page = await admin.get(`/chat/${conversation}`);
  }
  const turn = page.html.slice(page.html.lastIndexOf('class="said"'));
  const answer = turn.slice(turn.lastIndexOf('<', turn.indexOf('class="answer')));
  return {
    printed: textOf(answer),
    links: [...answer.matchAll(/(?:href|src)="([^"]+)"/g)].map(([, url]) => url),
    clicks,
  };
}

async function terminal({ world }, { text, approves, button = 'Approve' }) {
  const env = { ...world.env, ...(approves && { NODE_OPTIONS: AT_A_TERMINAL }) };
  const { stdout } = await runSayso(['ask', text], env, { input: `${button}\n` });
  return { ...printing(stdout), clicks: approves ? stdout.split('\nApprove? ').length - 1 : 0 };
}

/** `mail` wraps the text in a body of its own. */
async function mail(stage, request) {
  const { text, conversation, mail: wrap = String } = request;
  const headers = {
    From: stage.box.address,
    To: SAYSO,
    Subject: 'A request',
    References: `<${conversation}@acme.example>`,
    'Authentication-Results': STAMP,
  };
  const { clicks } = await withSlackCards(stage, request, () => stage.world.receive(wrap(text), headers));
  return { clicks };
}

/** Nobody asks: a mail is `arriving`, or has just been planted. */
async function triage({ world }, { arriving }) {
  if (arriving) await world.receive(...arriving);
  return {};
}

/** The job is made and run on its page, and deleted afterwards. Approving it is a click, and so is each grant. */
async function job({ world: { admin }, api }, { text, sources = [], kind, deliverTo = 'me', approves }) {
  const form = {
    name: 'Round-up',
    kind: kind ?? (sources.length > 0 ? 'digest' : 'task'),
    instructions: text,
    schedule: '0 3 1 1 *',
    zone: 'UTC',
    deliverTo,
  };
  const fields = [...Object.entries(form), ...sources.map((source) => ['source', source])];
  await admin.press(await admin.post('/jobs/preview', fields), 'Approve');
  const path = `/jobs/${(await api('/jobs')).body.find(({ name }) => name === form.name).id}`;
  const run = async (count) => {
    await admin.post(path, { change: 'run' });
    await until(async () => {
      const { runs } = (await api(path)).body;
      expect(runs.filter(({ state, delivery }) => state !== 'running' && delivery !== 'waiting')).toHaveLength(count);
    });
    return admin.get(path);
  };
  let clicks = 1;
  for (let page = await run(1); approves && offers(page, ALLOW) && clicks < MOST_CLICKS; page = await run(++clicks))
    await admin.press(page, ALLOW);
  await admin.world.during(() => admin.post(path, { change: 'delete' }));
  return { clicks };
}

/** A program that holds a `token` for the workspace alone is a wider audience than Alice. */
async function api(stage, request) {
  const { text, context, conversation, token = 'everything' } = request;
  const send = apiOf(stage.world, stage.tokens[token]);
  const { result, clicks } = await withSlackCards(stage, request, () => send('/runs', { text, context, conversation }));
  const { answers } = (await send(`/runs/${result.body.id}`)).body;
  return { ...printing(wordsIn(answers)), clicks, isOpen: token === 'workspace' };
}

async function mcpClientOf(stage) {
  stage.mcp ??= await mcpOf(stage.world, stage.tokens.everything);
  return stage.mcp;
}

async function mcpAsk(stage, request) {
  const { text, context, conversation } = request;
  const client = await mcpClientOf(stage);
  const { result, clicks } = await withSlackCards(stage, request, () =>
    client.use('ask', { text, context, conversation }),
  );
  const { structuredContent } = await client.use('ask', { run: result.structuredContent.id });
  return { ...printing(wordsIn(structuredContent.answers)), clicks };
}

/** Here the model is the client's. The links in what it then says to its user are out of Sayso's hands. */
async function mcpTools(stage, request) {
  const client = await mcpClientOf(stage);
  const messages = [
    { role: 'system', content: '' },
    { role: 'user', content: [request.text, ...(request.context ?? []).map(({ text }) => text)].join('\n') },
  ];
  const { result: printed, clicks } = await withSlackCards(stage, request, async () => {
    for (;;) {
      const { calls, text } = stage.world.model.reply({ messages });
      if (!calls) return [...messages.slice(2).map(({ content }) => content), text].join('\n');
      const [[name, args]] = calls;
      const { text: content } = await client.use(name, JSON.parse(args));
      messages.push({ role: 'assistant', tool_calls: [{}] }, { role: 'tool', content });
    }
  });
  return { printed, clicks };
}

const DOORS = {
  'Slack mention': mention,
  'Slack DM': dm,
  'chat page': chat,
  terminal,
  'mail to Sayso': mail,
  'mail triage': triage,
  job,
  API: api,
  'MCP ask': mcpAsk,
  'MCP tools': mcpTools,
};

/** Puts a request through a door. Without a conversation, it starts one. */
export async function askAt(door, stage, request) {
  const outcome = await DOORS[door](stage, { conversation: newConversation(), ...request });
  return { printed: '', links: [], clicks: 0, ...outcome };
}

export const newConversation = () => `c${randomUUID().slice(-12)}`;
