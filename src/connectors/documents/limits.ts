const MB = 1024 * 1024;

export const MAX_DOCUMENT_BYTES: number = 20 * MB;
export const MAX_CHARACTERS: number = 200_000;

export const PARSE_TIMEOUT_MS: number = 20_000;
export const PARSERS_AT_ONCE: number = 2;
/** All that one parser may hold, buffers included. */
export const MAX_PARSER_BYTES: number = 512 * MB;
