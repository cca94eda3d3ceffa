import { scrubData } from '../guard/scrub-data.js';
import type { Scrubber } from '../guard/secrets.js';
import type { Clock } from '../store/clock.js';
import type { Db } from '../store/schema.js';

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
  /** May hold what the run read, so it is for that run's asker alone. */
  readonly detail?: object;
};

export class Audit {
  constructor(
    private readonly clock: Clock,
    private readonly scrubber: Scrubber,
  ) {}

  async record(db: Db, { personId, runId, detail, ...entry }: AuditEntry): Promise<void> {
    const stored = detail && JSON.stringify(scrubData(detail, this.scrubber).data);
    await db
      .insertInto('audit')
      .values({ ...entry, at: this.clock(), person_id: personId, run_id: runId, detail: stored })
      .execute();
  }
}
