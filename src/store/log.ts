type Write = (fields: object, message: string) => void;

/** For whoever runs Sayso. It gets ids and causes, and never what people wrote. */
export type Log = { readonly info: Write; readonly warn: Write; readonly error: Write };

export const LOG_LEVELS = ['info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
