import type { Person } from '../../../bot/people.js';
import type { Incoming } from '../../../guard/content.js';
import type { Author, Scope } from '../../../guard/label.js';
import { plainName } from '../../../guard/own-words.js';
import { scrubParts } from '../../../guard/scrub-data.js';
import { canRead } from '../../documents/read-document.js';
import { permalink } from '../self.js';
import { bylineOf, isFullMember } from '../users.js';
import type { Workspace } from '../workspace.js';
import { attachmentOf, readSlackFile } from './files.js';
import { CHANNEL_MENTION, type Said, USER_MENTION } from './message.js';

const MAX_FILES = 5;
const MAX_NAMED = 30;

/** A long file of these kinds is better computed on than read. */
const RECORDS = /\.(?:csv|tsv|jsonl?|ndjson|log)$/i;
const MAX_RECORDS = 20_000;
const SAMPLE = 2_000;
const TITLES = {
  typed: 'message',
  quote: 'quotation',
  code: 'code block',
  forward: 'forwarded message',
  attachment: 'attachment',
};

/** Labels the messages of one channel for one run. */
export class ContentReader {
  /** What could not be read, for the asker. */
  readonly notes: string[] = [];
  #filesLeft: number;
  readonly #channelNames = new Map<string, Promise<string | undefined>>();

  /** `asker` is given where their messages count as their own words, and files are opened: in the thread that they ask in. */
  constructor(
    private readonly workspace: Workspace,
    private readonly channel: string,
    private readonly scope: Scope,
    private readonly asker?: { readonly user: string; readonly person: Person },
  ) {
    this.#filesLeft = asker ? MAX_FILES : 0;
  }

  /** Newest first gets the files. The result is in the order given. */
  async readAll(messages: readonly Said[]): Promise<Incoming[]> {
    await this.workspace.users.several([...new Set(messages.flatMap(({ user }) => user ?? []))]);
    const contents: Incoming[][] = [];
    for (const said of messages.toReversed()) contents.unshift(await this.read(said));
    return contents.flat();
  }

  async read(said: Said): Promise<Incoming[]> {
    const isAsker = !said.app && said.user !== undefined && said.user === this.asker?.user;
    const sender = await this.#senderOf(said);
    const links = [
      { url: permalink(this.workspace.self, this.channel, said.ts, said.thread), from: 'record' as const },
    ];
    const outside = (text: string, title: string, author: Author): Incoming => ({
      text,
      title,
      links,
      label: { origin: 'outside', system: 'slack', author, scopes: [this.scope] },
    });

    const contents: Incoming[] = [];
    for (const { kind, text: raw, author } of scrubParts(said.parts, this.workspace.core.scrubber).parts) {
      const text = await this.#named(raw);
      if (kind === 'typed' && isAsker && this.asker) {
        const { name, id } = this.asker.person;
        contents.push({
          text,
          links,
          label: { origin: 'typed', system: 'slack', author: { name, personId: id }, scopes: [this.scope] },
        });
      } else if (kind === 'typed' || (said.app && author === undefined)) {
        contents.push(outside(text, this.#stamp(said), sender));
      } else {
        contents.push(
          outside(text, `${TITLES[kind]} shown by ${sender.name}`, {
            name: author ?? 'an unknown author',
          }),
        );
      }
    }
    for (const file of said.files) {
      const author = { name: file.author ?? 'an unknown author' };
      const { name, result } =
        this.#filesLeft-- > 0 ? await readSlackFile(this.workspace, file) : { name: file.name, result: undefined };
      const problem = result
        ? result.kind === 'text'
          ? result.note
          : result.reason
        : `I open ${MAX_FILES} files for one request`;
      const hasShell = this.asker && this.workspace.core.tools.get('shell');
      const isForShell = hasShell && (!result || !canRead(name, file.mediaType));
      const unread = isForShell
        ? '(Only a command can open this file.)'
        : `(This file was not read${this.asker ? `: ${problem}` : ''}.)`;
      const whole = result?.kind === 'text' ? result.text : unread;
      const isSampled = hasShell && RECORDS.test(name) && whole.length > MAX_RECORDS;
      const sample = (): string =>
        `${whole.slice(0, SAMPLE).replace(/\n.*$/, '').toWellFormed()}\n(It goes on. A command can read all of it.)`;
      const content = outside(isSampled ? sample() : whole, `file ${name}, shown by ${sender.name}`, author);
      contents.push({ ...content, files: this.asker && attachmentOf({ ...file, name }) });
      if (isSampled) this.notes.push(`Commands get all of ${name.slice(0, 100)}, and the model its first lines.`);
      else if (problem && this.asker && !isForShell)
        this.notes.push(`${result?.kind === 'text' ? 'Of' : 'I did not read'} ${name.slice(0, 100)}: ${problem}.`);
    }
    return contents;
  }

  #stamp({ ts, replies }: Said): string {
    const time = new Date(Number(ts) * 1_000).toISOString().slice(0, 16);
    return replies > 0 && !this.asker
      ? `message at ${time}Z, with ${replies} replies in thread ${ts}`
      : `message at ${time}Z`;
  }

  async #senderOf({ user, app }: Said): Promise<Author> {
    if (app || !user) return { name: `${app ?? 'unknown'} (app)` };
    return { name: bylineOf(await this.workspace.users.get(user)) };
  }

  /**
   * Puts names to mentions. This may be the asker's own words, and a name is written by somebody else, so only a full
   * member's is used, and only a few plain words of it.
   */
  async #named(text: string): Promise<string> {
    const { users, self } = this.workspace;
    const idsBy = (pattern: RegExp): string[] =>
      [...new Set(Array.from(text.matchAll(pattern), (match) => match[1] ?? ''))].slice(0, MAX_NAMED);
    const names = new Map<string, string | undefined>([[self.userId, 'Sayso']]);
    for (const user of await users.several(idsBy(USER_MENTION).filter((id) => id !== self.userId))) {
      const plain = plainName(user.name);
      if (isFullMember(user) && plain) names.set(user.id, `${plain} (${user.id})`);
    }
    for (const id of idsBy(CHANNEL_MENTION)) names.set(id, await this.#publicName(id));
    return text
      .replace(USER_MENTION, (_, id: string) => `@${names.get(id) ?? id}`)
      .replace(
        CHANNEL_MENTION,
        (_, id: string, shown?: string) => names.get(id) ?? (shown ? `#${shown} (${id})` : `#${id}`),
      );
  }

  /** A private channel's name is itself private. */
  #publicName(id: string): Promise<string | undefined> {
    const name =
      this.#channelNames.get(id) ??
      this.workspace.channels.find(id).then((channel) => (channel?.open ? channel.name : undefined));
    this.#channelNames.set(id, name);
    return name;
  }
}
