import { expect } from 'vitest';
import { readMail } from '../../../src/connectors/mail/read/read-mail.js';

export const flat = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function leaf(type: string, content: string | Uint8Array, ...headers: string[]): string {
  const encoded = Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\n');
  return [`Content-Type: ${type}`, 'Content-Transfer-Encoding: base64', ...headers, '', encoded].join('\n');
}

export const plain = (text: string): string => leaf('text/plain; charset=utf-8', text);
export const html = (markup: string): string => leaf('text/html; charset=utf-8', markup);
export const file = (name: string, type: string, content: string | Uint8Array): string =>
  leaf(type, content, `Content-Disposition: attachment; filename="${name}"`);
export const enclosed = (message: string, ...headers: string[]): string =>
  ['Content-Type: message/rfc822', ...headers, '', message].join('\n');

let boundaries = 0;
export function multipart(subtype: string, ...parts: string[]): string {
  const boundary = `=_${boundaries++}_=`;
  const body = parts.map((part) => `--${boundary}\n${part}\n`).join('');
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\n\n${body}--${boundary}--`;
}

/** A header set to undefined is left out. */
export function mail(part: string, headers: Record<string, string | undefined> = {}): string {
  const all = {
    From: 'Ines Roca <ines@example.org>',
    To: 'robin@example.com',
    Subject: 'Kiln',
    Date: 'Tue, 15 Dec 2026 10:00:00 +0100',
    'MIME-Version': '1.0',
    ...headers,
  };
  const lines = Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : [`${name}: ${value}`]));
  return `${lines.join('\n')}\n${part}\n`;
}

export async function read(source: string | Uint8Array, options?: { timeoutMs: number }) {
  const result = await readMail(Buffer.from(source), options);
  expect(result).toMatchObject({ kind: 'mail' });
  return result.mail;
}
