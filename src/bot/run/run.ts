import { createHash } from 'node:crypto';
import { admit, type Content, type Incoming } from '../../guard/content.js';
import type { Destination } from '../../guard/destination.js';
import type { JobVersion } from '../../guard/grant.js';
import { OURS, unknownLabel } from '../../guard/label.js';
import { type Asker, inherit, isOwn, marks, type Reading, readingOf } from '../../guard/reading.js';
import { scrubData } from '../../guard/scrub-data.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Memory } from '../../memory/memory.js';
import { newId } from '../../store/ids.js';
import { toPerson } from '../directory.js';
import type { Seat } from '../door.js';
import type { Offer } from '../message.js';
import type { Person } from '../people.js';
import { contentsOf, type Entry, type ModelCall, mapContents, type Turn } from './turn.js';

/**
 * The part of a conversation that the asker may read now. `flags` gives the state of each flagged text. Only the asker's
 * own trust counts, since it is their grants that it arms.
 */
export type Conversation = {
  readonly id: string;
  readonly thread: string;
  readonly turns: readonly Turn[];
  readonly flags: ReadonlyMap<string, 'open' | 'trusted' | 'open for others'>;
};

export function ours(text: string): Incoming {
  return { text, label: OURS };
}

function flagDigest(content: Content): string {
  return createHash('sha256')
    .update(JSON.stringify([content.label.author.name, content.title, content.text]))
    .digest('base64url');
}

/** One turn in progress. Whatever it reads or the model writes enters through it, and so is admitted and labelled. */
export class Run {
  readonly asker: Asker;
  readonly history: readonly Turn[];
  /** The flags that are new to this asker, by digest, each with the turn that holds its content. */
  readonly raised = new Map<string, { readonly content: Content; readonly runId: string }>();
  /** Lines that code adds to the answer, whatever the model says. */
  readonly notes = new Set<string>();
  readonly offers: Offer[] = [];
  /** The memories that this turn has read, by id. */
  readonly recalled = new Map<string, Memory>();
  /** The ids of the recalled facts that something unverified contradicts. */
  readonly disputed = new Set<string>();
  /** What to tell the model if it repeats a call that has had its effect, or is waiting to. */
  readonly settled = new Map<string, string>();
  readonly fetched: string[] = [];
  /** The pages of the turns that this one goes on from, which count towards its limit. */
  fetchedBefore: readonly string[] = [];
  /** What it has saved to the memory, or found there already. */
  readonly saved: Memory[] = [];
  /** An earlier try has had an effect. This one only reads and answers, so that nothing is done twice in other words. */
  hasActedBefore = false;
  /** It reads for another run, and can do nothing that needs a card. */
  isDelegate = false;
  calls = 0;
  repeats = 0;
  held = 0;
  tokens = 0;
  /** Whose tokens it spends, if not its person's. */
  payer: string | undefined;
  /** Its person's time zone, where that is known. */
  zone: string | undefined;
  /** The job that it runs. A trial acts on nothing. */
  job: (JobVersion & { readonly name: string; readonly daily: number; readonly isTrial: boolean }) | undefined;
  readonly #entries: Entry[] = [];
  #reading: Reading | undefined;

  constructor(
    readonly id: string,
    readonly person: Person,
    readonly seat: Seat,
    readonly conversation: Conversation,
    private readonly scrubber: Scrubber,
  ) {
    this.asker = { id: person.id, present: seat.present, isRelayed: seat.isRelayed };
    this.history = conversation.turns.map((turn) => ({
      ...turn,
      entries: mapContents(turn.entries, (content) => this.#flag(content, turn.runId)),
    }));
  }

  /** Whose rights its tools read with. */
  get rights(): Destination {
    return this.seat.isConfined ? this.seat.place : toPerson(this.person);
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get contents(): Content[] {
    return contentsOf([...this.history.flatMap(({ entries }) => entries), ...this.#entries]);
  }

  get reading(): Reading {
    this.#reading ??= readingOf(this.asker, this.contents);
    return this.#reading;
  }

  /** The asker's message, with what it quotes and attaches. */
  get request(): Content[] {
    return contentsOf(this.#entries.filter(({ role }) => role === 'request'));
  }

  /** What the asker typed in this turn. */
  get typed(): string {
    return ownWordsIn(this.#entries, this.asker);
  }

  get flagged(): boolean {
    return this.raised.size > 0 || [...this.conversation.flags.values()].some((state) => state !== 'trusted');
  }

  /** The flagged content that this run has read and nobody has trusted. */
  get flaggedContents(): Content[] {
    return this.contents.filter(({ signs, label }) => signs.length > 0 && marks(label, this.asker));
  }

  hear(request: readonly Incoming[]): void {
    this.#add({ role: 'request', contents: this.#admit(request) });
  }

  /** The request stays last, where a model heeds it best. */
  load(incoming: readonly Incoming[]): void {
    if (incoming.length === 0) return;
    const entry: Entry = { role: 'input', contents: this.#admit(incoming) };
    this.#add(entry, this.#entries.at(-1)?.role === 'request' ? -1 : undefined);
  }

  /** Records what the model wrote, under the mark and scopes of all that has been read. */
  write(text: string, calls: readonly ModelCall[] = []): Content {
    const content = admit({ text, label: inherit(this.reading) }, unknownLabel(this.person.id), this.scrubber);
    this.#add({ role: 'model', contents: [content], calls: calls.map((call) => this.#storable(call)) });
    return content;
  }

  receive(call: ModelCall, result: readonly Incoming[]): void {
    this.#add({ role: 'result', call: { ...this.#storable(call), args: undefined }, contents: this.#admit(result) });
  }

  #add(entry: Entry, position = this.#entries.length): void {
    this.#entries.splice(position, 0, entry);
    this.#reading = undefined;
  }

  #storable({ id, tool, args }: ModelCall): ModelCall {
    return {
      id,
      tool:
        this.scrubber
          .scrub(tool)
          .replace(/[^\w-]/g, '_')
          .slice(0, 64) || 'none',
      args: scrubData(args, this.scrubber).data,
    };
  }

  #admit(incoming: readonly Incoming[]): Content[] {
    return incoming.map((item) => this.#flag(admit(item, unknownLabel(this.person.id), this.scrubber), this.id));
  }

  /** Raises a content's flag, or takes it away if it is trusted. The mark stays, since it never depended on the flag. */
  #flag(content: Content, runId: string): Content {
    if (content.signs.length === 0 || !marks(content.label, this.asker)) return content;
    const digest = flagDigest(content);
    const state = this.conversation.flags.get(digest);
    if (state === 'trusted') return { ...content, signs: [] };
    if (state !== 'open' && !this.raised.has(digest)) this.raised.set(digest, { content, runId });
    return content;
  }
}

export function ownWordsIn(entries: readonly Entry[], asker: Asker): string {
  return contentsOf(entries.filter(({ role }) => role === 'request'))
    .filter(({ label }) => isOwn(label, asker))
    .map(({ text }) => text)
    .join('\n');
}

/** A run that no message began, and that has no earlier turns. */
export function unattendedRun(person: Person, scrubber: Scrubber, id = newId('r'), thread = id): Run {
  // No door has this name. It is the system that a claim of such a run is put down to.
  const nowhere = { door: 'sayso' };
  const place = toPerson(person);
  return new Run(
    id,
    person,
    { present: false, place, replyTo: nowhere, privately: nowhere },
    { id, thread, turns: [], flags: new Map() },
    scrubber,
  );
}
