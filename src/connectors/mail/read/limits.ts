export const MAX_MAIL_BYTES: number = 50 * 1024 * 1024;
/** Both count the mails attached to a mail, and the parts that only hold other parts. */
export const MAX_PARTS: number = 200;
export const MAX_LEVELS: number = 20;

/** For all the attachments of one mail together. */
export const MAIL_TIMEOUT_MS: number = 60_000;
export const MAX_MAIL_CHARACTERS: number = 1_000_000;

export const TOO_LARGE: string = `it is larger than ${MAX_MAIL_BYTES / 1024 / 1024} MB`;
