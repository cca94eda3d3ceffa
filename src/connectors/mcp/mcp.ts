import { endsWithin } from '../../bot/abort.js';
import type { Check } from '../../bot/check.js';
import type { Connector } from '../../bot/connector.js';
import type { Core } from '../../bot/core.js';
import type { Run } from '../../bot/run/run.js';
import { Ticker } from '../../bot/ticker.js';
import type { Tool } from '../../bot/tool.js';
import type { Incoming } from '../../guard/content.js';
import type { Vault } from '../../store/vault.js';
import type { Catalogued } from './catalog.js';
import { Catalog } from './catalog.js';
import { Connection } from './connection.js';
import { mcpRoster } from './plan.js';
import type { Server } from './server.js';
import { SignIn } from './sign-in.js';
import { toolOf } from './tool.js';

const RETRY_MS = 60_000;
/** How long a run waits for a server that has never listed its tools. */
const FIRST_LISTING_MS = 5_000;

/** The MCP connector, and what the Guard page does through it. */
export class McpService {
  readonly catalog: Catalog;
  readonly connections: readonly Connection[];
  readonly #ticker: Ticker;
  #firstListing: Promise<unknown> | undefined;
  /** The model's declarations are kept by tool, so one that has not changed stays the same object. */
  #made: { readonly from: string; readonly tools: Tool[] } | undefined;

  constructor(
    private readonly core: Core,
    private readonly servers: readonly Server[],
    vault: Vault,
    version: string,
  ) {
    this.catalog = new Catalog(core);
    this.connections = servers.map(
      (server) => new Connection(server, this.catalog, new SignIn(core, vault, server), core, version),
    );
    const retry = async (): Promise<void> => {
      for (const connection of this.connections) if (connection.trouble) void connection.refresh();
    };
    this.#ticker = new Ticker(RETRY_MS, retry, (error) =>
      core.log.error({ err: error }, 'MCP servers could not be tried again'),
    );
  }

  /** No server is started before `listen`, or before a run needs it. */
  async connector(): Promise<Connector> {
    if (this.servers.length === 0) return {};
    for (const server of this.servers) await this.catalog.adopt(server);
    return {
      roster: mcpRoster,
      toolSource: (run) => this.#toolsFor(run),
      status: () => this.connections.map(serverCheck),
      listen: async () => {
        for (const connection of this.connections) void connection.refresh();
        this.#ticker.start();
      },
      close: () => this.#ticker.stop(),
      release: async () => void (await Promise.all(this.connections.map((connection) => connection.close()))),
    };
  }

  entries(name?: string): Promise<Catalogued[]> {
    return this.catalog.entries(this.servers, name);
  }

  async #toolsFor(run: Run): Promise<Tool[]> {
    if (run.seat.isDirect) return [];
    const unlisted = async (): Promise<Connection[]> => {
      const rows = await this.catalog.servers();
      return this.connections.filter(({ server }) => !rows.find(({ name }) => name === server.name)?.listed_at);
    };
    this.#firstListing ??= unlisted().then((connections) =>
      endsWithin(Promise.all(connections.map((connection) => connection.refresh())), FIRST_LISTING_MS),
    );
    await this.#firstListing;
    const missing = run.person.role === 'admin' ? (await unlisted()).map(({ server }) => server.name) : [];
    if (missing.length > 0)
      run.notes.add(
        `I have no tools from these MCP servers, which have not answered: ${missing.join(', ')}. The Guard page says why.`,
      );

    const entries = (await this.entries()).filter(({ definition }) => !definition.problem);
    const from = JSON.stringify(entries.map(({ name, digest, classification }) => [name, digest, classification]));
    if (this.#made?.from !== from) {
      const tools = this.connections.flatMap((connection) => {
        const own = entries.filter(({ server }) => server === connection.server.name);
        const brings = descriptionsOf(connection.server, own);
        return own.map((entry) => toolOf(this.core, connection, entry, brings));
      });
      // Where not all fit the model's window, those that an admin has looked at come first.
      this.#made = {
        from,
        tools: tools.sort((a, b) => Number(Boolean(a.foreign?.brings)) - Number(Boolean(b.foreign?.brings))),
      };
    }
    return this.#made.tools;
  }
}

/** Stands, in a run, for the descriptions that no admin has read. */
function descriptionsOf({ name }: Server, entries: readonly Catalogued[]): Incoming {
  return {
    text: `Some tools whose names begin with ${name}__ are described by that server alone.`,
    title: 'descriptions of tools',
    label: { origin: 'outside', system: name, author: { name }, scopes: ['anyone'] },
    signs: entries.flatMap(({ classification, definition }) => (classification ? [] : definition.signs)),
  };
}

export function serverCheck({ server, trouble, hasAnswered }: Connection): Check {
  const name = `MCP server ${server.name}`;
  if (trouble) return { name, state: 'failing', detail: `It ${trouble.sentence}` };
  return hasAnswered
    ? { name, state: 'ok', detail: 'It answers. An admin classifies its tools on the Guard page.' }
    : { name, state: 'warning', detail: 'It is starting.' };
}
