import type { Context, Hono } from 'hono';
import type { Bot } from '../bot/bot.js';
import type { Check } from '../bot/check.js';
import type { Core } from '../bot/core.js';
import type { Person } from '../bot/people.js';
import type { Session } from '../bot/sign-ins.js';
import type { MailService } from '../connectors/mail/mail.js';
import type { McpService } from '../connectors/mcp/mcp.js';
import type { Requests } from './api/requests.js';
import type { OidcSettings } from './sign-in/oidc.js';

export type Site = {
  readonly bot: Bot;
  readonly mail: MailService;
  readonly mcp: McpService;
  readonly requests: Requests;
  /** What one person's tokens may ask in a minute. */
  readonly apiPerMinute: number;
  readonly version: string;
  readonly isDemo?: boolean;
  readonly oidc?: OidcSettings;
  /** Each part that could be connected, whether or not it is. */
  connections(person: Person): Promise<Check[]>;
};

/** `person` and `session` are set on every route that stands behind the sign-in. */
export type Env = {
  Variables: { site: Site; core: Core; person: Person; session: Session; sections: readonly Section[] };
};

export type Visit = Context<Env>;

/** A part of the page. Its routes are mounted at `path`, behind the sign-in. */
export type Section = {
  readonly path: string;
  readonly label: string;
  /** The `d` of an outline icon, 24 by 24. */
  readonly icon: string;
  readonly adminOnly?: boolean;
  readonly routes: Hono<Env>;
  /** How many things wait there for this person. */
  waiting?(core: Core, person: Person): Promise<number>;
};
