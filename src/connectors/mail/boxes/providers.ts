import { Fault } from '../../../guard/fault.js';
import { domainPart } from '../address.js';
import type { Server } from './servers.js';

export type Provider = {
  readonly name: string;
  readonly imap?: string;
  readonly smtp?: string;
  /** The domains of its own addresses. */
  readonly domains?: RegExp;
  /** Where the password comes from. */
  readonly advice: string;
  /** It puts what is sent through it into Sent by itself. */
  readonly filesSent?: boolean;
  /** Whose Authentication-Results header to believe. */
  readonly stampedBy?: string;
};

export const PROVIDERS = {
  gmail: {
    name: 'Gmail or Google Workspace',
    imap: 'imap.gmail.com',
    smtp: 'smtp.gmail.com:465',
    domains: /^(?:gmail|googlemail)\.com$/,
    advice:
      'Gmail needs an app password: turn on 2-Step Verification, and make one under Security in your Google account.',
    filesSent: true,
    stampedBy: 'mx.google.com',
  },
  microsoft: {
    name: 'Microsoft 365',
    imap: 'outlook.office365.com',
    smtp: 'smtp.office365.com',
    domains: /^(?:outlook|hotmail|live)\.(?:com|co\.uk|[a-z]{2})$|\.onmicrosoft\.com$/,
    advice:
      'Microsoft takes no password: you sign in there with a code. IMAP and Authenticated SMTP must be on for the mailbox.',
    filesSent: true,
    stampedBy: 'microsoft',
  },
  fastmail: {
    name: 'Fastmail',
    imap: 'imap.fastmail.com',
    smtp: 'smtp.fastmail.com:465',
    domains: /^fastmail\.(?:com|fm)$/,
    advice: 'Fastmail needs an app password with access to mail: make one in its settings, under Privacy & Security.',
    stampedBy: '*.messagingengine.com',
  },
  icloud: {
    name: 'iCloud',
    imap: 'imap.mail.me.com',
    smtp: 'smtp.mail.me.com',
    domains: /^(?:icloud|me|mac)\.com$/,
    advice: 'iCloud needs an app-specific password: make one in your Apple Account, under Sign-In and Security.',
  },
  proton: {
    name: 'Proton Bridge',
    imap: '127.0.0.1:1143',
    smtp: '127.0.0.1:1025',
    domains: /^(?:proton\.me|protonmail\.com|pm\.me)$/,
    advice:
      "Proton Bridge must run on Sayso's machine. Use the password that Bridge shows, and the certificate that it exports.",
  },
  other: {
    name: 'Another IMAP server',
    advice: 'Check the user name and the password. With two-step sign-in, use an app password.',
  },
} as const satisfies Record<string, Provider>;

const ALL: readonly Provider[] = Object.values(PROVIDERS);

export const PROVIDER_NAMES: Readonly<Record<string, string>> = Object.fromEntries(
  Object.entries(PROVIDERS).map(([id, { name }]) => [id, name]),
);

export function providerNamed(id: string): Provider {
  const found = Object.entries(PROVIDERS).find(([key]) => key === id.trim().toLowerCase());
  if (!found) throw new Fault(`The provider must be one of ${Object.keys(PROVIDERS).join(', ')}.`);
  return found[1];
}

export function providerOfAddress(address: string): Provider {
  return ALL.find(({ domains }) => domains?.test(domainPart(address))) ?? PROVIDERS.other;
}

export function providerAt({ host, port }: Server): Provider {
  return ALL.find(({ imap }) => imap === host || imap === `${host}:${port}`) ?? PROVIDERS.other;
}
