import { createRequire } from 'node:module';
import type { Piscina } from 'piscina';
import type { MailResult } from './mail.js';
import type { Recorded } from './reader-thread.js';

const THREADS = 2;
const IDLE_MS = 20_000;
const HEAP_MB = 256;

/** Reads mail in threads of its own, so that no stranger's HTML can keep an answer waiting. */
export class MailReader {
  #pool: Promise<Piscina> | undefined;

  constructor(private readonly threads = THREADS) {}

  // A view would take the whole buffer behind it along, so each mail is copied.
  async read(bytes: Uint8Array, withFiles = false): Promise<MailResult> {
    return (await this.#threads()).run({ bytes: new Uint8Array(bytes), withFiles }, { name: 'read' });
  }

  async records(mails: readonly Uint8Array[], now: number): Promise<Recorded[]> {
    return (await this.#threads()).run(
      { mails: mails.map((bytes) => new Uint8Array(bytes)), now },
      { name: 'records' },
    );
  }

  #threads(): Promise<Piscina> {
    this.#pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: createRequire(import.meta.url).resolve('#mail-thread'),
          minThreads: 0,
          maxThreads: this.threads,
          idleTimeout: IDLE_MS,
          // A task waits for its attachments' parsers, which a blocked thread would never hear from.
          atomics: 'disabled',
          env: {},
          execArgv: [],
          resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 16 },
        }),
    );
    return this.#pool;
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }
}
