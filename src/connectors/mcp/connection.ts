import type { CallToolResult } from '@modelcontextprotocol/client';
import { endsWithin, unlessAborted } from '../../bot/abort.js';
import type { Core } from '../../bot/core.js';
import type { Run } from '../../bot/run/run.js';
import { Fault } from '../../guard/fault.js';
import { stripInvisible } from '../../guard/invisible.js';
import type { Catalog } from './catalog.js';
import type { Server } from './server.js';
import type { Session } from './session.js';
import type { SignIn } from './sign-in.js';

const NOTICE_MS = 5_000;

/** The request may have reached the server. */
export class NoAnswer extends Error {}

/** The connection to one server. It is made when it is needed, and again after it has broken. */
export class Connection {
  /** Why its last listing failed. `detail` is the server's own account, and for admins alone. */
  trouble: { readonly sentence: string; readonly detail?: string } | undefined;
  hasAnswered = false;
  #session: Promise<Session> | undefined;
  #listing: Promise<void> | undefined;
  #isClosed = false;
  #noticed: NodeJS.Timeout | undefined;
  readonly #retiring = new Set<Promise<Session>>();
  /** A run does not wait twice for a server that has failed it. */
  readonly #failed = new WeakSet<Run>();

  constructor(
    readonly server: Server,
    readonly catalog: Catalog,
    readonly signIn: SignIn,
    private readonly core: Core,
    private readonly version: string,
  ) {}

  /** Lists its tools into the catalog. It never rejects: `trouble` says what came of it. */
  refresh(): Promise<void> {
    this.#listing ??= this.#list().finally(() => {
      this.#listing = undefined;
    });
    return this.#listing;
  }

  /** Before each call, so that a definition which has changed without notice is seen. */
  async refreshFor(run: Run, signal: AbortSignal): Promise<void> {
    const { name, timeoutSeconds } = this.server;
    if (this.#failed.has(run)) throw new Fault(`The server ${name} has just failed to answer.`);
    const isInTime = await unlessAborted(endsWithin(this.refresh(), timeoutSeconds * 1_000), signal);
    if (isInTime && !this.trouble) return;
    this.#failed.add(run);
    throw new Fault(
      `The server ${name} ${isInTime ? this.trouble?.sentence : `did not answer within ${timeoutSeconds} s.`}`,
    );
  }

  async call(run: Run, name: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<CallToolResult> {
    const session = await this.#session;
    if (!session) throw new Fault(`The server ${this.server.name} has just gone.`);
    try {
      return await session.call(name, args, signal);
    } catch (error) {
      this.#failed.add(run);
      throw new NoAnswer(`The server ${this.server.name} ${session.explain(error).sentence}`, { cause: error });
    }
  }

  async reconnect(): Promise<void> {
    this.#drop();
    await endsWithin(this.refresh(), this.server.timeoutSeconds * 1_000);
  }

  #drop(): void {
    const session = this.#session;
    this.#session = undefined;
    if (!session) return;
    this.#retiring.add(session);
    void session.then((one) => one.retire()).finally(() => this.#retiring.delete(session));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#noticed);
    this.#drop();
    await Promise.all([...this.#retiring].map(async (session) => (await session).close()));
  }

  /** A server may announce changes without end. Each call is preceded by a listing in any case. */
  #onChange(): void {
    this.#noticed ??= setTimeout(() => {
      this.#noticed = undefined;
      void this.refresh();
    }, NOTICE_MS);
  }

  async #list(): Promise<void> {
    if (this.#isClosed) return;
    const isFresh = this.#session === undefined;
    this.#session ??= import('./session.js').then(
      ({ Session }) => new Session(this.server, this.signIn, this.version, () => this.#onChange()),
    );
    const used = this.#session;
    const session = await used;
    try {
      await this.catalog.update(this.server.name, await session.tools());
      this.trouble = undefined;
      this.hasAnswered = true;
    } catch (error) {
      const wasDropped = used !== this.#session;
      this.#drop();
      // A server that has restarted has forgotten the old session, and is glad to begin another.
      if (!isFresh || wasDropped) return this.#list();
      if (this.#isClosed) return;
      const { sentence, detail = '' } = session.explain(error);
      if (sentence !== this.trouble?.sentence)
        this.core.log.warn({ server: this.server.name }, `An MCP server ${sentence}`);
      this.trouble = { sentence, detail: this.core.scrubber.scrub(stripInvisible(detail)).slice(-500) };
    }
  }
}
