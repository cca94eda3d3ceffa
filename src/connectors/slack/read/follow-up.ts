import { mentionsIn, type Said, typedIn } from './message.js';

const THANKS =
  /^(?:(?:ok(?:ay)?|great|cool|perfect|nice)\W+)?(?:(?:many )?thanks?(?: you| a lot)?|thx|ty|cheers|danke|merci|gracias|great|cool|perfect|nice|lol|\+1)?\W*$/i;
const REQUEST =
  /[?？]|^(?:(?:and|also|now|ok|okay|then)\W{1,3}){0,3}(?:please|what|who|when|where|why|how|which|sayso|summari[sz]e|explain|translate|shorten|rewrite|repeat|list|show|tell|give|find|read|post|send|draft|write|continue|go on)\b/i;

/** A thank-you or a few emoji. It needs no answer, and starts no talk between colleagues. */
export function isAside(said: Said): boolean {
  const words = typedIn(said)
    .replace(/:[\w+-]+:/g, '')
    .trim();
  const isOnlyTyped = said.files.length === 0 && said.parts.every(({ kind }) => kind === 'typed');
  return isOnlyTyped && words.length < 40 && THANKS.test(words) && !/[^\p{ASCII}\P{L}]|\?/u.test(words);
}

export type Thread = {
  /** It began with a message to Sayso, or from it. */
  readonly isOurs: boolean;
  /** The sender asked the last thing that Sayso answered here. */
  readonly senderAskedLast: boolean;
  /** What people have said since. */
  readonly since: readonly Said[];
  /** The first names of the others who have spoken in it. */
  readonly others: readonly string[];
};

/** Whether a reply that mentions nobody is meant for Sayso. Once colleagues talk to each other, it takes a mention. */
export function isFollowUp(said: Said, thread: Thread): boolean {
  const talked = thread.since.some(
    (earlier) => !isAside(earlier) && (earlier.user !== said.user || mentionsIn(earlier).length > 0),
  );
  const words = typedIn(said);
  const hailed = [/^(?:(?:hi|hey|thanks)\W+)?@?(\p{L}+)\s*[,:!]/iu, /,\s*(\p{L}+)\W*$/u].map((pattern) =>
    pattern.exec(words.length > 160 ? `${words.slice(0, 80)} ${words.slice(-80)}` : words)?.[1]?.toLowerCase(),
  );
  if (talked || thread.others.some((name) => hailed.includes(name.toLowerCase()))) return false;
  if (!thread.isOurs)
    return thread.senderAskedLast && REQUEST.test(words) && !/^\W*(?:please )?(?:forget|remember)/i.test(words);
  return thread.senderAskedLast || REQUEST.test(words);
}
