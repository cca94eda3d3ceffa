import { Hono } from 'hono';
import { deleteCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { isMember } from '../../bot/people.js';
import { LINK_MINUTES, openSession, signInFor, spendLink } from '../../bot/sign-ins.js';
import { Fault } from '../../guard/fault.js';
import { formOf } from '../input.js';
import { attemptsAt } from '../rate-limit.js';
import { cookieOptions, keepSession } from '../session.js';
import type { Env, Site, Visit } from '../site.js';
import { barePage } from '../ui/layout.js';
import { Hidden } from '../ui/parts.js';
import { beginOidc, finishOidc, type OidcSettings, Pending } from './oidc.js';

const PENDING_COOKIE = 'sayso_oidc';
const PENDING_SECONDS = 600;
const DEAD_LINK = `That link has been used, or has run out. Each works once, for ${LINK_MINUTES} minutes.`;

export function signInRoutes({ oidc, bot }: Site): Hono<Env> {
  const countTry = attemptsAt(bot.core);
  const routes = new Hono<Env>();

  // Opening a link spends nothing, since scanners and previews open links too. The button does.
  routes.get('/', async (visit) => {
    const token = visit.req.query('token');
    if (token === undefined) return waysIn(visit);
    countTry(visit);
    const link = await signInFor(visit.var.core, 'link', token);
    if (!link) return waysIn(visit, DEAD_LINK);
    return barePage(
      visit,
      'Welcome to Sayso',
      <form class="stack" method="post" action="/sign-in">
        <p>This link signs you in on this browser, and then stops working.</p>
        <Hidden fields={{ token }} />
        <button type="submit" class="primary">
          Sign in as {link.person.name}
        </button>
      </form>,
    );
  });

  routes.post('/', async (visit) => {
    countTry(visit);
    const { token } = await formOf(visit, z.object({ token: z.string() }));
    const session = await spendLink(visit.var.core, token, browserOf(visit));
    return session ? enter(visit, session) : waysIn(visit, DEAD_LINK);
  });

  if (oidc) {
    routes.get('/oidc', (visit) => failClosed(visit, countTry, () => leaveFor(visit, oidc)));
    routes.get('/oidc/callback', (visit) => failClosed(visit, countTry, () => returnFrom(visit, oidc)));
  }
  return routes;
}

async function leaveFor(visit: Visit, oidc: OidcSettings): Promise<Response> {
  const { url, pending } = await beginOidc(oidc, visit.var.core.pageUrl);
  setCookie(visit, PENDING_COOKIE, JSON.stringify(pending), { ...cookieOptions(visit), maxAge: PENDING_SECONDS });
  return visit.redirect(url);
}

async function returnFrom(visit: Visit, oidc: OidcSettings): Promise<Response> {
  const { core } = visit.var;
  const cookie = deleteCookie(visit, PENDING_COOKIE, cookieOptions(visit));
  if (!cookie) throw new Fault('That sign-in did not begin in this browser, or took too long. Start it again.');
  const address = await finishOidc(
    oidc,
    core.pageUrl,
    new URL(visit.req.url).search,
    Pending.parse(JSON.parse(cookie)),
  );
  const person = await core.directory.personAt(address);
  if (!person || !isMember(person))
    throw new Fault(`${address} belongs to no member here. Ask an admin to invite you.`);
  return enter(visit, await openSession(core, person, 'oidc', browserOf(visit)));
}

async function failClosed(
  visit: Visit,
  countTry: (visit: Visit) => void,
  step: () => Promise<Response>,
): Promise<Response> {
  countTry(visit);
  try {
    return await step();
  } catch (error) {
    if (error instanceof HTTPException) throw error;
    if (error instanceof Fault) return waysIn(visit, error.message);
    visit.var.core.log.warn({ err: error }, 'A single sign-on failed');
    return waysIn(visit, 'Single sign-on did not go through. Try again, or ask an admin to look at the log.');
  }
}

function enter(visit: Visit, token: string): Response {
  keepSession(visit, token);
  return visit.redirect('/', 303);
}

function waysIn(visit: Visit, problem?: string): Promise<Response> {
  if (problem) visit.status(401);
  const hasSlack = visit.var.core.doors.has('slack');
  return barePage(
    visit,
    'Sign in to Sayso',
    <>
      {problem && (
        <p class="notice bad" role="alert">
          {problem}
        </p>
      )}
      {visit.var.site.oidc && (
        <a class="button primary" href="/sign-in/oidc">
          Sign in with single sign-on
        </a>
      )}
      <p>There are no passwords here. To get a one-time link:</p>
      <ul>
        {hasSlack && (
          <li>
            send Sayso the direct message <code>login</code> in Slack, or
          </li>
        )}
        <li>
          run <code>sayso login YOUR-ADDRESS</code> where Sayso is installed. Without an address, it signs in whoever
          set Sayso up.
        </li>
      </ul>
    </>,
  );
}

/** Enough for a person to tell their sign-ins apart. */
function browserOf(visit: Visit): string {
  const agent = visit.req.header('user-agent') ?? '';
  const first = (names: Record<string, string>): string | undefined =>
    Object.entries(names).find(([mark]) => agent.includes(mark))?.[1];
  const browser =
    first({ 'Edg/': 'Edge', 'Firefox/': 'Firefox', 'Chrome/': 'Chrome', 'Safari/': 'Safari' }) ?? 'A browser';
  const system = first({
    iPhone: 'iPhone',
    iPad: 'iPad',
    Android: 'Android',
    Windows: 'Windows',
    Mac: 'macOS',
    Linux: 'Linux',
  });
  return system ? `${browser} on ${system}` : browser;
}
