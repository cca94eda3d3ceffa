import type { Content, Link } from './content.js';
import type { Trace } from './destination.js';
import { findLinks, statedUrls } from './find-links.js';
import { joinScopes, type Label, type ModelLabel, type Scope } from './label.js';

/** The person whose message started a run. There is no role here, so no rule can depend on one. */
export type Asker = {
  readonly id: string;
  readonly present: boolean;
  /** Another model words their requests, and may have been steered. */
  readonly isRelayed?: boolean;
};

/** What a run has read, summed up for the rules. */
export type Reading = {
  readonly asker: Asker;
  readonly marked: boolean;
  readonly scopes: readonly Scope[];
  /** The scopes of all that was read besides the asker's own words. */
  readonly carried: readonly Scope[];
  readonly ownWords: string;
  /** Text that may name a destination, each with the words that complete "traced from …". */
  readonly trusted: readonly { readonly text: string; readonly from: string }[];
  /** Text in which no model had a hand, so that a URL or a query from it gives nothing away. */
  readonly dictated: string;
  readonly publicText: readonly string[];
  readonly privateText: readonly string[];
  readonly traces: readonly Trace[];
  readonly links: readonly Link[];
};

const MAX_DICTATED_LINKS = 3;

const OWN_WORDS = 'your own words';

export function isOwn(label: Label, asker: Asker): boolean {
  return label.origin === 'typed' && asker.present && label.author.personId === asker.id;
}

/** Whether content with this label marks a run. No detector is consulted. */
export function marks(label: Label, asker: Asker): boolean {
  if (label.origin === 'model') return label.marked || label.author.personId !== asker.id;
  return !(isOwn(label, asker) || ['fact', 'job', 'team', 'ours'].includes(label.origin));
}

export function readingOf(asker: Asker, contents: readonly Content[]): Reading {
  const own = contents.filter(({ label }) => isOwn(label, asker));
  const rest = contents.filter(({ label }) => !isOwn(label, asker));
  const texts = (list: readonly Content[]): string[] => list.map(({ title, text }) => `${title ?? ''}\n${text}`);
  const from = (origin: Label['origin'], words: string): Reading['trusted'] =>
    rest.filter(({ label }) => label.origin === origin).map(({ text }) => ({ text, from: words }));
  const isPrivate = ({ label }: Content): boolean => joinScopes(carriedBy(label, asker)).length > 0;
  const ownWords = own.map(({ text }) => text).join('\n');
  return {
    asker,
    marked: !asker.present || contents.some(({ label }) => marks(label, asker)),
    scopes: joinScopes(...contents.map(({ label }) => label.scopes)),
    carried: joinScopes(...rest.map(({ label }) => carriedBy(label, asker))),
    ownWords,
    trusted: [{ text: ownWords, from: OWN_WORDS }, ...from('job', "the job's instructions"), ...from('fact', 'a fact')],
    dictated: [ownWords, ...from('job', '').map(({ text }) => text), absentRequest(asker, contents)].join('\n'),
    publicText: texts(rest.filter((content) => !isPrivate(content))),
    privateText: texts(rest.filter(isPrivate)),
    traces: contents.flatMap(({ traces }) => traces ?? []),
    links: contents.flatMap(({ links }) => links ?? []),
  };
}

/**
 * The latest request of an asker who is not there. It may pass on a stranger's list of links, and the model's choice among
 * many could spell a secret.
 */
function absentRequest(asker: Asker, contents: readonly Content[]): string {
  if (asker.present || asker.isRelayed) return '';
  const isTheirs = ({ label }: Content): boolean => label.origin === 'typed' && label.author.personId === asker.id;
  const upToIt = contents.slice(0, contents.findLastIndex(isTheirs) + 1);
  const turn = upToIt.slice(upToIt.findLastIndex(({ label }) => label.origin === 'model') + 1);
  const request = turn
    .filter(isTheirs)
    .map(({ text }) => text)
    .join('\n');
  return findLinks(request).length <= MAX_DICTATED_LINKS ? request : '';
}

/** The model's earlier words to the same asker bring back what that run read, but not the asker's own words. */
function carriedBy(label: Label, asker: Asker): readonly Scope[] {
  const toSameAsker = label.origin === 'model' && asker.present && label.author.personId === asker.id;
  return toSameAsker ? label.carried : label.scopes;
}

/** The label of whatever the model writes after this reading. */
export function inherit(reading: Reading): ModelLabel {
  return {
    origin: 'model',
    system: 'sayso',
    author: { name: 'Sayso', personId: reading.asker.id },
    scopes: reading.scopes.length > 0 ? reading.scopes : ['anyone'],
    marked: reading.marked,
    carried: reading.carried,
  };
}

/** The URLs that may be live in what this run sends out. */
export function accountedLinks(reading: Reading): string[] {
  const stated = reading.trusted.flatMap(({ text }) => statedUrls(text));
  return [...stated, ...reading.links.map(({ url }) => url)];
}
