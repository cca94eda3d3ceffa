import type { Tool as Listed } from '@modelcontextprotocol/client';
import type { Selectable } from 'kysely';
import type { Core } from '../../bot/core.js';
import type { Person } from '../../bot/people.js';
import { Fault } from '../../guard/fault.js';
import type { Db, McpServersTable } from '../../store/schema.js';
import { type Classification, checkClassification, UNCLASSIFIED } from './classification.js';
import type { Definition } from './definition.js';
import { definitionOf, digestOfListed, nameOf } from './definition.js';
import type { Server } from './server.js';
import { digestOf } from './server.js';

export type Catalogued = {
  readonly name: string;
  readonly server: string;
  readonly definition: Definition;
  readonly digest: string;
  readonly classification?: Classification;
  readonly hasChanged: boolean;
  /** An admin counts its server as the team's own. */
  readonly isOwn: boolean;
};

/** The tools of each server as it last listed them, with what an admin has said of them. */
export class Catalog {
  constructor(private readonly core: Core) {}

  /** Makes sure that what is stored under a server's name is about this very server. */
  adopt(server: Server): Promise<void> {
    const { name } = server;
    const digest = digestOf(server);
    return this.core.store.transaction(async (tx) => {
      const other = await tx
        .deleteFrom('mcp_servers')
        .where('name', '=', name)
        .where('digest', '!=', digest)
        .executeTakeFirst();
      if (other.numDeletedRows > 0n) {
        const gone = await tx.deleteFrom('mcp_tools').where('server', '=', name).returning('name').execute();
        for (const tool of gone) await endGrants(tx, tool.name);
      }
      await tx
        .insertInto('mcp_servers')
        .values({ name, digest, is_own: 0 })
        .onConflict((row) => row.column('name').doNothing())
        .execute();
    });
  }

  servers(): Promise<Selectable<McpServersTable>[]> {
    return this.core.store.db.selectFrom('mcp_servers').selectAll().execute();
  }

  async entries(servers: readonly Server[], name?: string): Promise<Catalogued[]> {
    const all = this.core.store.db
      .selectFrom('mcp_tools')
      .innerJoin('mcp_servers', 'mcp_servers.name', 'mcp_tools.server')
      .selectAll('mcp_tools')
      .select('is_own')
      .where((where) =>
        where.or(servers.map((server) => where.and({ server: server.name, 'mcp_servers.digest': digestOf(server) }))),
      )
      .orderBy('mcp_tools.name');
    return (await (name ? all.where('mcp_tools.name', '=', name) : all).execute()).map((row) => ({
      name: row.name,
      server: row.server,
      definition: JSON.parse(row.definition),
      digest: row.digest,
      classification: JSON.parse(row.classification ?? 'null') ?? undefined,
      hasChanged: row.has_changed === 1,
      isOwn: row.is_own === 1,
    }));
  }

  /** A tool whose definition has changed, or that has gone, loses its classification and its grants. */
  async update(server: string, listed: readonly Listed[]): Promise<void> {
    const { store, scrubber, clock } = this.core;
    const tools = new Map(listed.map((tool) => [nameOf(server, tool.name), { tool, digest: digestOfListed(tool) }]));
    await store.transaction(async (tx) => {
      const rows = await tx
        .selectFrom('mcp_tools')
        .select(['name', 'digest', 'classification', 'has_changed'])
        .where('server', '=', server)
        .execute();
      const before = new Map(rows.map((row) => [row.name, row]));
      for (const { name, digest } of rows) {
        if (tools.get(name)?.digest === digest) continue;
        await tx.deleteFrom('mcp_tools').where('name', '=', name).execute();
        await endGrants(tx, name);
      }
      for (const [name, { tool, digest }] of tools) {
        const old = before.get(name);
        if (old?.digest === digest) continue;
        const was: Classification | null = JSON.parse(old?.classification ?? 'null');
        // One that is off stays off, or a server could turn it on by changing a word.
        const classification = was?.users === 'nobody' ? JSON.stringify({ ...UNCLASSIFIED, users: 'nobody' }) : null;
        const row = { name, server, digest, classification, definition: JSON.stringify(definitionOf(tool, scrubber)) };
        await tx
          .insertInto('mcp_tools')
          .values({ ...row, has_changed: was || old?.has_changed ? 1 : 0 })
          .onConflict((conflict) => conflict.column('name').doNothing())
          .execute();
      }
      await tx.updateTable('mcp_servers').set({ listed_at: clock() }).where('name', '=', server).execute();
    });
  }

  /** `digest` is that of the definition which the admin was shown. */
  async classify(
    admin: Person,
    { name, definition }: Catalogued,
    digest: string,
    classification: Classification,
  ): Promise<void> {
    checkClassification(classification, definition);
    await this.#change(admin, 'classified', { name, ...classification }, async (tx) => {
      const shown = tx.updateTable('mcp_tools').where('name', '=', name).where('digest', '=', digest);
      const { numUpdatedRows } = await shown
        .set({ classification: JSON.stringify(classification), has_changed: 0 })
        .executeTakeFirst();
      if (numUpdatedRows === 0n) throw new Fault('Its server has changed the tool since you opened it. Read it again.');
      await endGrants(tx, name);
    });
  }

  /** Turns off each tool of a server that has no classification. */
  turnOffTheRest(admin: Person, server: string): Promise<void> {
    const classification = JSON.stringify({ ...UNCLASSIFIED, users: 'nobody' });
    return this.#change(admin, 'turned off', { server }, (tx) =>
      tx
        .updateTable('mcp_tools')
        .set({ classification, has_changed: 0 })
        .where('server', '=', server)
        .where('classification', 'is', null)
        .execute(),
    );
  }

  setOwn(admin: Person, server: string, isOwn: boolean): Promise<void> {
    return this.#change(admin, isOwn ? "the team's own" : 'outside', { server }, (tx) =>
      tx
        .updateTable('mcp_servers')
        .set({ is_own: isOwn ? 1 : 0 })
        .where('name', '=', server)
        .execute(),
    );
  }

  async #change(admin: Person, verdict: string, detail: object, work: (tx: Db) => Promise<unknown>): Promise<void> {
    if (admin.role !== 'admin') throw new Fault('Only an admin can change that.');
    await this.core.store.transaction(async (tx) => {
      await work(tx);
      await this.core.audit.record(tx, {
        personId: admin.id,
        subject: 'tool',
        verdict,
        reason: 'An admin said so.',
        detail,
        scopes: ['workspace'],
      });
    });
  }
}

/** A grant pins destinations as they were declared when it was made. */
async function endGrants(tx: Db, tool: string): Promise<void> {
  await tx.deleteFrom('grants').where('tool', '=', tool).execute();
}
