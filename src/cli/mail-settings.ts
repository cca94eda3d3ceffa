import { parseServer } from '../connectors/mail/boxes/servers.js';
import type { MailSettings } from '../connectors/mail/office.js';
import { Fault } from '../guard/fault.js';
import type { Reader } from './settings-reader.js';

export function readMailSettings(read: Reader): MailSettings {
  const clientId = read.text('SAYSO_MICROSOFT_CLIENT_ID');
  const tenant = read.text('SAYSO_MICROSOFT_TENANT') ?? 'common';
  if (!/^[\w.-]+$/.test(tenant)) read.problem("SAYSO_MICROSOFT_TENANT must be the directory's id or its domain.");
  const login =
    read.secureUrl('SAYSO_MICROSOFT_URL', 'https://login.microsoftonline.us') ?? 'https://login.microsoftonline.com';
  return {
    mailbox: readMailbox(read),
    microsoft: clientId ? { clientId, authority: `${login.replace(/\/$/, '')}/${tenant}` } : undefined,
    pollSeconds: read.number('SAYSO_MAIL_POLL_SECONDS', 1, 1_500) ?? 60,
  };
}

function readMailbox(read: Reader): MailSettings['mailbox'] {
  const server = (name: string, protocol: 'imap' | 'smtp') => {
    const text = read.text(name);
    try {
      return text === undefined ? undefined : parseServer(text, protocol, name);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      return read.problem(error.message);
    }
  };
  const [imap, smtp] = [server('SAYSO_IMAP_URL', 'imap'), server('SAYSO_SMTP_URL', 'smtp')];
  const owner = read.address('SAYSO_MAILBOX_OWNER');
  if (!read.text('SAYSO_IMAP_URL'))
    return smtp || owner
      ? read.problem(
          'SAYSO_IMAP_URL is missing. Set it to imaps://user:password@host, or unset SAYSO_SMTP_URL and SAYSO_MAILBOX_OWNER.',
        )
      : undefined;
  if (!read.text('SAYSO_MAILBOX_OWNER'))
    read.problem("SAYSO_MAILBOX_OWNER is missing. Set it to the mail address of the mailbox's owner.");
  if (!imap) return undefined;
  if (!imap.server.user || !imap.password)
    return read.problem('SAYSO_IMAP_URL must hold a user and a password, as in imaps://user:password@host.');
  const servers = { imap: imap.server, smtp: smtp?.server };
  return owner ? { owner, servers, secret: { password: imap.password, smtpPassword: smtp?.password } } : undefined;
}
