import { createHash } from 'node:crypto';
import { admit, type Content, type Incoming } from '../../guard/content.js';
import { OURS, unknownLabel } from '../../guard/label.js';
import { type Asker, inherit, isOwn, marks, type Reading, readingOf } from '../../guard/reading.js';
import { scrubData } from '../../guard/scrub-data.js';
import type { Scrubber } from '../../guard/secrets.js';
import type { Memory } from '../../memory/memory.js';
import type { Seat } from '../door.js';
import type { Offer } from '../message.js';
import type { Person } from '../people.js';
import { contentsOf, type Entry, type ModelCall, mapContents, type Turn } from './turn.js';

/** The part of a conversation that the asker may read now. `flags` says for each flagged text whether it is trusted. */
export type Conversation = {
  readonly id: string;
  readonly thread: string;
  readonly turns: readonly Turn[];
  readonly flags: ReadonlyMap<string, boolean>;
};

export function ours(text: string): Incoming {
  return { text, label: OURS };
}

export function flagDigest(content: Content): string {
  return createHash('sha256')
    .update(JSON.stringify([content.label.author.name, content.title, content.text]))
    .digest('base64url');
}

/** One turn in progress. Whatever it reads or the model writes enters through it, and so is admitted and labelled. */
export class Run {
  readonly asker: Asker;
  readonly history: readonly Turn[];
  /** Content of this turn that raised a flag, by digest. */
  readonly raised = new Map<string, Content>();
  /** Lines that code adds to the answer, whatever the model says. */
  readonly notes = new Set<string>();
  readonly offers: Offer[] = [];
  /** The memories that this turn has read, by id. */
  readonly recalled = new Map<string, Memory>();
  /** What to tell the model if it repeats a call that has had its effect, or is waiting to. */
  readonly settled = new Map<string, string>();
  readonly fetched: string[] = [];
  calls = 0;
  held = 0;
  tokens = 0;
  readonly #entries: Entry[] = [];
  #reading: Reading | undefined;

  constructor(
    readonly id: string,
    readonly person: Person,
    readonly seat: Seat,
    readonly conversation: Conversation,
    private readonly scrubber: Scrubber,
  ) {
    this.asker = { id: person.id, present: seat.present };
    this.history = conversation.turns.map((turn) => ({
      ...turn,
      entries: mapContents(turn.entries, (content) => this.#lessTrustedSigns(content)),
    }));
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
    return this.raised.size > 0 || [...this.conversation.flags.values()].includes(false);
  }

  /** The flagged content that this run has read and nobody has trusted. */
  get flaggedContents(): Content[] {
    const isOpen = (digest: string): boolean =>
      this.raised.has(digest) || this.conversation.flags.get(digest) === false;
    return this.contents.filter((content) => content.signs.length > 0 && isOpen(flagDigest(content)));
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
    return incoming.map((item) => {
      const content = this.#lessTrustedSigns(admit(item, unknownLabel(this.person.id), this.scrubber));
      if (content.signs.length > 0 && marks(content.label, this.asker)) {
        const digest = flagDigest(content);
        if (!this.conversation.flags.has(digest)) this.raised.set(digest, content);
      }
      return content;
    });
  }

  /** Trusting takes the flag away. The mark stays, since it never depended on the flag. */
  #lessTrustedSigns(content: Content): Content {
    return content.signs.length > 0 && this.conversation.flags.get(flagDigest(content))
      ? { ...content, signs: [] }
      : content;
  }
}

export function ownWordsIn(entries: readonly Entry[], asker: Asker): string {
  return contentsOf(entries.filter(({ role }) => role === 'request'))
    .filter(({ label }) => isOwn(label, asker))
    .map(({ text }) => text)
    .join('\n');
}
