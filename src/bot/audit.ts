import { personScope, type Scope } from '../guard/label.js';
import { scrubData } from '../guard/scrub-data.js';
import type { Scrubber } from '../guard/secrets.js';
import type { Clock } from '../store/clock.js';
import type { Db } from '../store/schema.js';
import { packScopes } from '../store/scopes.js';

export type AuditEntry = {
  readonly personId: string;
  readonly runId?: string;
  /** A tool's name, or `answer`, `flag`, `grant`, `turn`. */
  readonly subject: string;
  readonly verdict: string;
  /** The row of the decision table. */
  readonly rule?: number;
  /** Written by code, with nothing in it that the run read. */
  readonly reason: string;
  readonly detail?: object;
  /** Who may read the entry, details and all. By default, its person alone. */
  readonly scopes?: readonly Scope[];
};

export class Audit {
  constructor(
    private readonly clock: Clock,
    private readonly scrubber: Scrubber,
  ) {}

  async record(db: Db, { personId, runId, detail, scopes, ...entry }: AuditEntry): Promise<void> {
    const stored = detail && JSON.stringify(scrubData(detail, this.scrubber).data);
    await db
      .insertInto('audit')
      .values({
        ...entry,
        at: this.clock(),
        person_id: personId,
        run_id: runId,
        detail: stored,
        scopes: packScopes(scopes ?? [personScope(personId)]),
      })
      .execute();
  }
}
