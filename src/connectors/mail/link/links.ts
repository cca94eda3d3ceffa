import type { ImapFlow } from 'imapflow';
import type { LimitFunction } from 'p-limit';
import pLimit from 'p-limit';
import type { Core } from '../../../bot/core.js';
import { isMember } from '../../../bot/people.js';
import { Fault } from '../../../guard/fault.js';
import type { Access, Credentials } from '../boxes/credentials.js';
import { noteHealth, OWNER_HAS_LEFT } from '../boxes/health.js';
import type { Mailbox } from '../boxes/mailbox.js';
import { NeedsOwner } from '../boxes/mailbox.js';
import { openImap } from './imap.js';
import type { Envelope } from './smtp.js';
import { sendRaw } from './smtp.js';

const KEEP_OPEN_MS = 30_000;

type Line = { readonly inTurn: LimitFunction; client?: ImapFlow; timer?: NodeJS.Timeout };

/** The ways to a mailbox's servers. Beside its watcher's, a mailbox has one IMAP connection, which closes when unused. */
export class Links {
  readonly #lines = new Map<string, Line>();

  constructor(
    private readonly core: Core,
    private readonly credentials: Credentials,
  ) {}

  /** A connection of the caller's own. */
  open(box: Mailbox, signal?: AbortSignal): Promise<ImapFlow> {
    return this.#signedIn(box, (access) => openImap(access, signal));
  }

  /** One piece of work at a time, since each selects its own folder. */
  use<Result>(box: Mailbox, work: (client: ImapFlow) => Promise<Result>): Promise<Result> {
    const line = this.#lines.getOrInsertComputed(`${box.id} ${box.revision}`, () => ({ inTurn: pLimit(1) }));
    return line.inTurn(async () => {
      clearTimeout(line.timer);
      const client = line.client?.usable ? line.client : await this.open(box);
      line.client = client;
      try {
        return await work(client);
      } finally {
        line.timer = setTimeout(() => client.close(), KEEP_OPEN_MS).unref();
      }
    });
  }

  /** As `sendRaw`. */
  async send(box: Mailbox, envelope: Envelope, raw: Buffer, begin?: () => Promise<void>): Promise<string[]> {
    // That it is being sent must be on the disk before it is.
    const record = async (): Promise<void> => {
      await begin?.();
      await this.core.store.flush();
    };
    try {
      const refused = await this.#signedIn(box, (access) => sendRaw(access, envelope, raw, record));
      if (box.sendProblem) await noteHealth(this.core, box, 'send_problem').catch(() => undefined);
      return refused;
    } catch (error) {
      if (error instanceof NeedsOwner) await noteHealth(this.core, box, 'send_problem', error);
      throw error;
    }
  }

  close(): void {
    for (const { client } of this.#lines.values()) client?.close();
  }

  async #signedIn<Result>(box: Mailbox, work: (access: Access) => Promise<Result>): Promise<Result> {
    const owner = await this.core.people.get(box.ownerId);
    if (!owner || !isMember(owner)) throw new Fault(OWNER_HAS_LEFT);
    try {
      return await work(await this.credentials.accessTo(box));
    } catch (error) {
      // A token can be withdrawn before its time.
      if (!(error instanceof NeedsOwner && this.credentials.dropToken(box))) throw error;
      return work(await this.credentials.accessTo(box));
    }
  }
}
