import type { RequestListener } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { act } from './act.js';
import { assets } from './assets.js';
import { notFound, showError } from './errors.js';
import { account } from './pages/account.js';
import { approvals } from './pages/approvals.js';
import { audit } from './pages/audit.js';
import { chat } from './pages/chat.js';
import { guard } from './pages/guard/guard.js';
import { home } from './pages/home.js';
import { jobs } from './pages/jobs/jobs.js';
import { mail } from './pages/mail/mail.js';
import { memory } from './pages/memory.js';
import { people } from './pages/people.js';
import { review } from './pages/review.js';
import { sources } from './pages/sources.js';
import { status } from './pages/status.js';
import { ownHostOnly, ownPagesOnly, securityHeaders, smallBodiesOnly } from './security.js';
import { requireAdmin, requireSession } from './session.js';
import { signInRoutes } from './sign-in/routes.js';
import type { Env, Site } from './site.js';

const SECTIONS = [home, chat, mail, jobs, review, approvals, memory, sources, guard, audit, people, status];

export function createApp(site: Site): Hono<Env> {
  const app = new Hono<Env>();
  app.use(async (visit, next) => {
    visit.set('site', site);
    visit.set('core', site.bot.core);
    visit.set('sections', SECTIONS);
    await next();
  });
  app.use(securityHeaders, ownHostOnly, ownPagesOnly, smallBodiesOnly);
  app.route('/assets', assets);
  app.route('/sign-in', signInRoutes(site));

  // Whatever is added below this line needs a signed-in person.
  app.use(requireSession);
  app.route('/act', act);
  app.route('/account', account);
  for (const { path, routes, adminOnly } of SECTIONS) {
    if (adminOnly) app.use(`${path}/*`, requireAdmin);
    app.route(path, routes);
  }
  app.notFound((visit) => showError(notFound(), visit));
  app.onError(showError);
  return app;
}

export function listenerFor(site: Site): RequestListener {
  return getRequestListener(createApp(site).fetch, { overrideGlobalObjects: false });
}
