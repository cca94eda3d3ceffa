import { Hono } from 'hono';
import { z } from 'zod';
import { click } from '../bot/clicks.js';
import { VERBS, type Verb } from '../bot/message.js';
import { replaceOffer } from './chat/transcript.js';
import { formOf, Id, OwnPath, Text } from './input.js';
import { cameFrom, goTo } from './session.js';
import type { Env } from './site.js';

const Click = z.object({
  verb: z.enum(VERBS),
  target: z.string().regex(/^[\w -]{1,2000}$/),
  text: Text.optional(),
  back: OwnPath.optional(),
  /** The chat line that the button stood on, and its place among that line's offers. */
  line: Id.optional(),
  offer: z.coerce.number().int().min(0).optional(),
});

const OUTCOMES: Partial<Record<Verb, string>> = {
  approve: 'Approved. The outcome follows where you asked.',
  always: 'Approved, and always allowed from now on. The outcome follows where you asked.',
  draft: 'It will be saved as a draft, and not sent. The outcome follows where you asked.',
  deny: 'Denied.',
  revoke: 'Revoked.',
};

/** Every button of the core, from every page. The core decides whether the click counts, as it does for Slack. */
export const act = new Hono<Env>().post('/', async (visit) => {
  const { core, person } = visit.var;
  const { back, line, offer, ...clicked } = await formOf(visit, Click);
  const outcome = await click(core, person, clicked);
  // In a chat, the line itself shows what came of it.
  if (line && outcome && offer !== undefined) await replaceOffer(core, person, line, offer, outcome);
  return goTo(visit, back ?? cameFrom(visit), line ? undefined : (outcome ?? OUTCOMES[clicked.verb]));
});
