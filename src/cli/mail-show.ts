import { once } from 'node:events';
import { troubleOf } from '../connectors/documents/folder.js';
import { headerLines } from '../connectors/mail/read/header-lines.js';
import { TOO_LARGE } from '../connectors/mail/read/limits.js';
import type { Mail, MailResult } from '../connectors/mail/read/mail.js';
import { readMbox } from '../connectors/mail/read/mbox.js';
import { readMail } from '../connectors/mail/read/read-mail.js';
import { createScrubber } from '../guard/secrets.js';
import { SIGN_WORDS } from '../guard/signs.js';

export type ShowOptions = { readonly json?: boolean };

const { scrub } = createScrubber([]);

/** Prints each mail as the assistant reads it. Resolves to whether every one could be read. */
export async function showMail(paths: readonly string[], { json }: ShowOptions): Promise<boolean> {
  let allRead = true;
  for (const path of paths) {
    for await (const { result, place } of mailsIn(path)) {
      if (result.kind === 'skipped') {
        console.error(`${place} was skipped: ${result.reason}.`);
        allRead = false;
      } else if (!process.stdout.write(`${json ? asJson(result.mail) : asText(result.mail)}\n`)) {
        await once(process.stdout, 'drain');
      }
    }
  }
  return allRead;
}

async function* mailsIn(path: string): AsyncGenerator<{ result: MailResult; place: string }> {
  let count = 0;
  try {
    for await (const { start, bytes } of readMbox(path)) {
      const place = ++count === 1 ? path : `${path}, mail ${count} at byte ${start},`;
      yield { result: bytes ? await readMail(bytes) : { kind: 'skipped', reason: TOO_LARGE }, place };
    }
    if (count === 0) yield { result: { kind: 'skipped', reason: 'it is empty' }, place: path };
  } catch (error) {
    yield { result: { kind: 'skipped', reason: troubleOf(error) }, place: path };
  }
}

function asJson({ from, subject, text, ownWords, automated, signs }: Mail): string {
  return JSON.stringify({
    from: from.address,
    subject: scrub(subject),
    text: scrub(text),
    ownWords: scrub(ownWords),
    automated,
    signs,
  });
}

function asText(mail: Mail): string {
  const remarks = [
    ...(mail.automated ? ['Automated: yes'] : []),
    ...mail.signs.map((sign) => `Flagged: it ${SIGN_WORDS[sign]}`),
  ];
  return scrub([headerLines(mail), ...remarks, '', mail.text, ''].join('\n'));
}
