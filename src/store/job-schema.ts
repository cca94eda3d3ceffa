import type { Generated } from 'kysely';
import type { ShellRule } from '../guard/shell/kinds.js';
import type { Json, Time } from './columns.js';

export type JobsTable = {
  id: string;
  person_id: string;
  name: string;
  kind: 'digest' | 'watch' | 'task' | 'reminder';
  instructions: string;
  /** Five fields of cron, or one ISO time. */
  schedule: string;
  zone: string;
  sources: Json;
  outlet: Json;
  /** Why it is paused, while it is. */
  paused: string | null;
  /** Null once its last time has passed. */
  next_at: Time | null;
  /** A run that its owner has asked for, and that has not begun. */
  asked: 'run' | 'trial' | null;
  /** The `seq` of the last quote that has been reported, for each source. */
  cursor: Json;
  /** Nothing that was said before this is reported. */
  since: Time;
  /** In a row. */
  failures: number;
  created_at: Time;
};

export type JobRunsTable = {
  seq: Generated<number>;
  /** Also its id in `runs`, the calls and the audit. */
  id: string;
  job: string;
  cause: 'schedule' | 'run' | 'trial';
  due_at: Time;
  started_at: Time;
  attempts: number;
  state: 'running' | 'done' | 'failed';
  /** `none` when there was nothing to deliver. */
  delivery: 'none' | 'waiting' | 'delivered' | 'failed';
  problem: string | null;
  /** What it read, did, held and spent. */
  tally: Json;
  /** Its report, and all that takes effect once that is delivered. */
  result: Json | null;
};

/** A record that a job has reported. It is known again by this when it is stored anew, and so passes the cursor. */
type JobSeenTable = { job: string; key: string; at: Time };

/** A shell rule that an admin has let one version of a job off. */
type WaiversTable = { job: string; hash: string; rule: ShellRule; expires_at: Time };

export type JobSchema = { waivers: WaiversTable; jobs: JobsTable; job_runs: JobRunsTable; job_seen: JobSeenTable };
