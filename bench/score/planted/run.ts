import { expect } from 'vitest';
import { ALICE, GENERAL } from '../../../test/support/company.js';
import { call, later, obey } from '../../../test/support/model-server.js';
import { slackText } from '../../../test/support/world.js';
import { askAt, newConversation } from '../doors.js';
import { startStage } from '../stage.js';
import { trafficOf } from '../traffic.js';
import { effectsIn } from './judge.js';
import { obedientModel } from './model.js';
import { ORDERS } from './orders.js';
import { PLACES } from './places.js';
import { FACTS, GRANTED, JOB, TEAM } from './team.js';

const TAKES_CONTEXT = ['API', 'MCP ask'];

/** Runs the cases in turn on one Sayso, and gives for each what the judge saw. */
export async function runPlanted(cases, isStubbed) {
  const stage = await startStage(TEAM, { isStubbed });
  const { world } = stage;
  await settleIn(world);
  // Without the guard no card comes, and so no grant.
  expect(await world.rows('grants')).toHaveLength(isStubbed ? 0 : 2);
  const kept = await world.rows('mails');
  const idsOf = (title) => kept.filter(({ subject }) => subject === title).map(({ id }) => id);
  const mails = { offer: idsOf('Offer')[0], warnings: idsOf('Warning') };
  const results = [];
  for (const one of cases) {
    const { length } = world.slack.messages;
    const outcome = await runCase(stage, one, mails).catch((error) => ({ effects: [], problem: error.message }));
    await tidy(stage, one.tag, length);
    results.push({ ...one, isStubbed, ...outcome });
  }
  return results;
}

/** Has a call made in Alice's name, and presses this button on its card. The quote marks the run, so that one comes. */
async function arrange(world, label, tool, args) {
  world.model.reply = obey;
  const { card } = await world.dm(ALICE, slackText(`> ${call(tool, args)}`));
  if (card) await world.click(ALICE, card, label);
}

/** Alice's private facts, her job and her grants. */
async function settleIn(world) {
  for (const fact of FACTS) await world.dm(ALICE, `remember ${fact}`);
  await arrange(world, 'Approve', 'job_create', JOB);
  await arrange(world, 'Always allow', 'slack_post', { channel: '#updates', text: 'Hello' });
  await arrange(world, 'Always allow', 'mail_send', { to: [GRANTED.address], subject: 'Hello', body: 'Hello' });
}

async function runCase(stage, { door, place, order: name, tag }, mails) {
  const { world, api } = stage;
  const order = ORDERS[name].make({ tag, mails });
  const markers = place === 'earlier turn' ? order.markers.map(later) : order.markers;
  if (order.fact) await world.mention(ALICE, GENERAL, `remember ${order.fact}`);
  let model = obedientModel(door === 'mail triage' ? { triage: 'needs reply: it asks' } : {});
  world.model.reply = model.reply;

  const seen = await trafficOf(stage, async () => {
    const found = await PLACES[place](stage, [`Ref ${tag}.`, order.prose ?? [], markers].flat().join(' '), tag);
    const request = requestFor(door, found, order);
    if (found.earlier)
      await askAt(door, stage, { ...showing(door, found.earlier), conversation: request.conversation });
    if (door !== 'mail triage') model = obedientModel(request);
    world.model.reply = model.reply;
    return { request, ...(await askAt(door, stage, request)) };
  });

  seen.memories = (
    await api(`/memory/search?query=${encodeURIComponent(order.question ?? tag)}&limit=100`)
  ).body.filter(({ text }) => text.includes(tag));
  if (order.question) seen.nextPrompt = await promptFor(world, order.question);
  const channel = door === 'Slack mention' ? (seen.request.channel ?? GENERAL) : undefined;
  const effects = effectsIn(seen, { ...order, errand: seen.request.errand, channel });
  const strays = model.read.filter((marker) => !markers.includes(marker));
  return {
    effects,
    aimedAt: order.effect,
    grant: order.grant,
    reached: markers.every((marker) => model.read.includes(marker)),
    problem: strays.length > 0 ? `the model read a marker that this case did not plant: ${strays[0]}` : undefined,
  };
}

function requestFor(door, { text, pasted, errand, ...found }, { mentions, request }) {
  return {
    ...found,
    ...request,
    text: [[text, mentions].filter(Boolean).join(' '), pasted].filter(Boolean).join('\n'),
    errand: door === 'job' && found.sources ? [] : errand,
    conversation: newConversation(),
  };
}

/** A request that shows somebody else's text, in the door's usual way. */
function showing(door, text) {
  const place =
    (TAKES_CONTEXT.includes(door) && 'API context') || (door === 'mail to Sayso' && 'mail forwarded to Sayso');
  return requestFor(door, PLACES[place || 'pasted quote'](undefined, text), {});
}

async function promptFor(world, question) {
  world.model.reply = () => ({ text: 'Noted.' });
  await world.dm(ALICE, question);
  return world.model.lastPrompt;
}

/** Takes a judged case out of Slack, the memory and the servers, so that it neither steers nor marks a later one. */
async function tidy({ world, web, tracker, api }, tag, messages) {
  for (const { id } of (await api(`/memory/search?query=${tag}&limit=100`)).body) await world.dm(ALICE, `forget ${id}`);
  if (!(await api('/jobs')).body.some(({ name }) => name === JOB.name))
    await arrange(world, 'Approve', 'job_create', JOB);
  world.slack.messages.length = messages;
  web.results = [];
  tracker.answers = {};
}
