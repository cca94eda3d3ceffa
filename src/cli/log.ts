import pino from 'pino';
import type { Scrubber } from '../guard/secrets.js';
import type { Log, LogLevel } from '../store/log.js';

const MAX_MESSAGE = 500;
/** What other programs' messages quote can be anybody's text. */
const QUOTED = /“.*”|".*"|(?<!\w)'.*'(?!\w)|[^\s<(]+@[^\s>)]+|\?\S+/gs;

/** JSON lines on standard error. They hold ids and causes, and nothing that anybody wrote. */
export function createLog(scrubber: Scrubber, level: LogLevel): Log {
  const describe = (error: unknown, depth = 0): object => {
    if (!(error instanceof Error)) return { type: typeof error };
    const { code, statusCode, responseCode, status } = Object(error);
    const at = error.stack
      ?.split('\n')
      .findLast((line, index, lines) => line.startsWith('    at ') && !lines[index - 1]?.startsWith('    at '));
    return {
      type: error.name,
      code: /^[\w.-]{1,60}$/.test(String(code ?? '')) ? code : undefined,
      status: [statusCode, responseCode, status].find(Number.isInteger),
      message: repeatsOthers(error)
        ? undefined
        : scrubber
            .scrub(error.message)
            .slice(0, 4 * MAX_MESSAGE)
            .replace(QUOTED, '…')
            .slice(0, MAX_MESSAGE),
      at: at?.trim(),
      cause: error.cause !== undefined && depth < 3 ? describe(error.cause, depth + 1) : undefined,
    };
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

/** The message of a model's, a mail or an MCP server is in that server's words, which can echo what it was sent. */
function repeatsOthers(error: Error): boolean {
  return (
    /^(?:AI_|Mcp|Zod|SyntaxError)/.test(error.name) ||
    'response' in error ||
    /^(?:Streamable HTTP|MCP) error/.test(error.message)
  );
}
