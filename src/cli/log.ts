import { pino } from 'pino';
import type { Scrubber } from '../guard/secrets.js';
import type { Log } from '../store/log.js';

const MAX_MESSAGE = 500;

/** JSON lines on standard error. An error gives its message and causes, and none of the request that it carries. */
export function createLog(scrubber: Scrubber, level: 'info' | 'warn' | 'error'): Log {
  const describe = (error: unknown, depth = 0): object => {
    if (!(error instanceof Error)) return { message: scrubber.scrub(String(error)).slice(0, MAX_MESSAGE) };
    const at = error.stack
      ?.split('\n')
      .find((line) => line.startsWith('    at '))
      ?.trim();
    const cause = error.cause !== undefined && depth < 3 ? describe(error.cause, depth + 1) : undefined;
    return { type: error.name, message: scrubber.scrub(error.message).slice(0, MAX_MESSAGE), at, cause };
  };
  const options = {
    level,
    base: null,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
  };
  return pino(
    { ...options, serializers: { err: describe } },
    { write: (line) => process.stderr.write(scrubber.scrub(line)) },
  );
}
