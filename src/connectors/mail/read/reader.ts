import { createRequire } from 'node:module';
import type { Piscina } from 'piscina';
import type { MailResult } from './mail.js';
import type { Request } from './reader-thread.js';

const THREADS = 2;
const IDLE_MS = 20_000;
const HEAP_MB = 256;

/** Reads mail in threads of its own, so that no stranger's HTML can keep an answer waiting. */
export class MailReader {
  #pool: Promise<Piscina<Request, MailResult>> | undefined;

  async read(bytes: Uint8Array, withFiles = false): Promise<MailResult> {
    this.#pool ??= import('piscina').then(
      ({ Piscina }) =>
        new Piscina({
          filename: createRequire(import.meta.url).resolve('#mail-thread'),
          minThreads: 0,
          maxThreads: THREADS,
          idleTimeout: IDLE_MS,
          // A task waits for its attachments' parsers, which a blocked thread would never hear from.
          atomics: 'disabled',
          env: {},
          execArgv: [],
          resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 16 },
        }),
    );
    // A view would take the whole buffer behind it along.
    return (await this.#pool).run({ bytes: new Uint8Array(bytes), withFiles });
  }

  async close(): Promise<void> {
    await (await this.#pool)?.destroy();
  }
}
