import type { MailResult } from './mail.js';
import { readMail } from './read-mail.js';

export type Request = { readonly bytes: Uint8Array; readonly withFiles: boolean };

export default function read({ bytes, withFiles }: Request): Promise<MailResult> {
  return readMail(bytes, { withFiles });
}
