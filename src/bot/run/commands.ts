import { isOwn } from '../../guard/reading.js';
import type { Core } from '../core.js';
import type { Arrival } from '../door.js';
import { forget, remember, rememberShown } from '../memory/commands.js';
import { isMember } from '../people.js';
import type { Engine } from './engine.js';
import type { Run } from './run.js';

/** A request that code serves without the model. It gives the answer, in Markdown. */
export type Command = (core: Core, run: Run) => Promise<string>;

const REMEMBER = /^(?:please[\s,]+)?remember(?:[\s:,]+|$)(?:(?:that|this:)\s+)?(.*)$/is;
const FORGET = /^(?:please[\s,]+)?forget(?:[\s:,]+|$)(?:(?:that|about)\s+)?(.*)$/is;
/** Words that only point at something else. */
const POINTER = /^(?:it|this|that|these|all (?:of )?(?:this|that)|the (?:above|following))?(?:,? please)?[\s.:!]*$/i;

/** Only a present asker's own words can be a command, so no quote, file or mail can give one. */
export function commandIn(
  { person, seat, request, above }: Extract<Arrival, { kind: 'request' }>,
  engine: Engine,
): Command | undefined {
  const own = request.filter(({ label }) => label && isOwn(label, { id: person.id, present: seat.present }));
  const typed = own
    .map(({ text }) => text)
    .join('\n')
    .trim();
  const showsMore = own.length < request.length;
  const isBare = typed === '' && !showsMore && above.length === 0;
  if (isBare || /^help[.!?]?$/i.test(typed)) return async () => help(engine, isMember(person));
  if (!isMember(person) || (typed.endsWith('?') && engine.hasModel)) return undefined;

  const fact = REMEMBER.exec(typed)?.[1];
  if (fact !== undefined && !typed.endsWith('?')) {
    if (!POINTER.test(fact) && !showsMore) return (core, run) => remember(core, run, fact);
    // What to keep from somebody else's text is for the model to pick out, as a claim.
    if (engine.hasModel && (showsMore || fact !== '')) return undefined;
    return rememberShown;
  }
  const unwanted = FORGET.exec(typed)?.[1];
  return unwanted === undefined ? undefined : (core, run) => forget(core, run, POINTER.test(unwanted) ? '' : unwanted);
}

function help(engine: Engine, isMember: boolean): string {
  const forMembers = [
    '- `remember …` keeps your own words as a fact, for whoever can read the place where you say it.',
    '- `forget …` drops a memory, by its words or its id.',
    ...(engine.hasModel
      ? [
          '- Ask me to read a channel, find a colleague or post a message. After I have read what others wrote, I ask you before I act.',
        ]
      : []),
  ];
  return [
    'Mention me, or send me a direct message.',
    '',
    engine.hasModel
      ? '- Ask me anything. I read the thread above your message, and attached text, CSV, PDF and Word files.'
      : '- Ask a question, and I show the memories that match it best.',
    ...(isMember ? forMembers : []),
    '',
    `I run ${engine.mode}.`,
  ].join('\n');
}
