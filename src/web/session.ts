import type { MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import type { CookieOptions } from 'hono/utils/cookie';
import type { Offer } from '../bot/message.js';
import { offer } from '../bot/say.js';
import { SESSION_DAYS, signInFor } from '../bot/sign-ins.js';
import { DAY } from '../store/clock.js';
import type { Env, Visit } from './site.js';

const COOKIE = 'sayso_session';

export type Flash = Offer & { readonly failed?: boolean };

/** Over https the host prefix keeps a sibling site from planting a cookie of the same name. */
export function cookieOptions(visit: Visit): CookieOptions {
  const secure = visit.var.core.pageUrl.startsWith('https:');
  return { path: '/', httpOnly: true, sameSite: 'Lax', secure, prefix: secure ? 'host' : undefined };
}

export function keepSession(visit: Visit, token: string): void {
  setCookie(visit, COOKIE, token, { ...cookieOptions(visit), maxAge: (SESSION_DAYS * DAY) / 1_000 });
}

export function dropSession(visit: Visit): void {
  deleteCookie(visit, COOKIE, cookieOptions(visit));
}

export const requireSession: MiddlewareHandler<Env> = async (visit, next) => {
  const token = getCookie(visit, COOKIE, cookieOptions(visit).prefix);
  const found = token ? await signInFor(visit.var.core, 'session', token) : undefined;
  if (!found && visit.req.method === 'GET') return visit.redirect('/sign-in');
  if (!found)
    throw new HTTPException(401, { message: 'You have been signed out, so nothing was done. Sign in, and try again.' });
  visit.set('person', found.person);
  visit.set('session', found.session);
  return next();
};

export const requireAdmin: MiddlewareHandler<Env> = async (visit, next) => {
  if (visit.var.person.role !== 'admin') throw new HTTPException(403, { message: 'Only an admin can open this page.' });
  return next();
};

/** Ends a form's request: goes to a page of ours, which shows the outcome once. */
export async function goTo(visit: Visit, path: string, outcome?: Flash | string): Promise<Response> {
  const { core, session } = visit.var;
  const flash = typeof outcome === 'string' ? offer(core.scrubber, outcome) : outcome;
  if (flash)
    await core.store.db
      .updateTable('sign_ins')
      .set({ flash: JSON.stringify(flash) })
      .where('id', '=', session.id)
      .execute();
  return visit.redirect(path, 303);
}

/** The page of ours that the form was on. */
export function cameFrom(visit: Visit): string {
  const referrer = visit.req.header('referer') ?? '';
  const url = URL.canParse(referrer) ? new URL(referrer) : undefined;
  return url && url.origin === visit.req.header('origin') && !url.pathname.startsWith('//')
    ? url.pathname + url.search
    : '/';
}

export async function takeFlash({ var: { core, session } }: Visit): Promise<Flash | undefined> {
  if (!session.flash) return undefined;
  await core.store.db.updateTable('sign_ins').set({ flash: null }).where('id', '=', session.id).execute();
  return JSON.parse(session.flash);
}
