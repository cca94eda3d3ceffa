import { isOwn } from '../../guard/reading.js';
import type { Core } from '../core.js';
import type { Arrival } from '../door.js';
import { candidatesFor, forget, remember, rememberShown } from '../memory/commands.js';
import { askToPurge } from '../memory/purge.js';
import { isMember } from '../people.js';
import type { Command } from './command.js';
import type { Engine } from './engine.js';

const REMEMBER = /^(?:please[\s,]+)?remember(?:[\s:,]+|$)(?:(?:that|this:)\s+)?(.*)$/is;
const FORGET = /^(?:please[\s,]+)?forget(?:[\s:,]+|$)(?:(?:that|about)\s+)?(.*)$/is;
const FORGET_ALL = /^(?:please[\s,]+)?forget (?:everything|all) (?:from|by|in) (.{1,200}?)\.?$/i;
/** Words that only point at something else. */
const POINTER = /^(?:it|this|that|these|all (?:of )?(?:this|that)|the (?:above|following))?(?:,? please)?[\s.:!]*$/i;

/** "Forget it, where were we" and "remember when we…" are talk. */
const TALK =
  /[?？](?:\s|$)|^(?:please[\s,]+)?(?:forget (?:about )?(?:it|that|this)\s*[,.;:!—–-]|remember (?:when|how) (?:we|you|i)\b)/i;

/** Only a present asker's own words can be a command, so no quote, file or mail can give one. */
export async function commandIn(
  core: Core,
  arrival: Extract<Arrival, { kind: 'request' }>,
  engine: Engine,
): Promise<Command | undefined> {
  const { person, seat, request, above } = arrival;
  const own = request.filter(({ label }) => label && isOwn(label, { id: person.id, present: seat.present }));
  const typed = own
    .map(({ text }) => text)
    .join('\n')
    .trim();
  const showsMore = own.length < request.length;
  const isBare = typed === '' && !showsMore && above.length === 0;
  if (isBare || /^help[.!?]?$/i.test(typed)) return async () => help(core, engine, isMember(person));
  for (const phrase of isMember(person) && !showsMore ? core.phrases : []) {
    const command = await phrase.commandFor(typed, person);
    if (command) return command;
  }
  if (!isMember(person) || TALK.test(typed)) return undefined;

  const fact = REMEMBER.exec(typed)?.[1];
  if (fact !== undefined) {
    if (!POINTER.test(fact) && !showsMore) return (run) => remember(core, run, fact);
    // What to keep from somebody else's text is for the model to pick out, as a claim.
    if (engine.hasModel && (showsMore || fact !== '')) return undefined;
    return (run) => rememberShown(core, run, POINTER.test(fact) ? '' : fact);
  }
  const whose = FORGET_ALL.exec(typed)?.[1];
  if (whose) return (run) => askToPurge(core, run, whose);
  const unwanted = FORGET.exec(typed)?.[1]?.trim();
  if (unwanted === undefined) return undefined;
  const words = POINTER.test(unwanted) ? '' : unwanted;
  const found = await candidatesFor(core, person, seat, words);
  // "Forget the budget and sum up the thread" is a request. Passing it on forgets nothing.
  if (engine.hasModel && found.exact.length === 0 && /,| and | then /.test(words)) return undefined;
  return (run) => forget(core, run, words, found);
}

function help({ phrases }: Core, engine: Engine, isMember: boolean): string {
  const forMembers = [
    '- `remember …` keeps your own words as a fact, for whoever can read the place where you say it.',
    '- `forget …` drops a memory, by its words or its id. `forget everything from` takes a person or a channel.',
    ...phrases.map(({ help }) => `- ${help}`),
    '- `login`, in Slack, gets you a link to the web page. What waits for you is also in my Home tab there.',
    ...(engine.hasModel
      ? [
          '- Ask me to read a channel or your mail, find a colleague, post a message or write a mail. After I have read what others wrote, I ask you before I act.',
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
