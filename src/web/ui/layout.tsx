import { html } from 'hono/html';
import type { Child, FC, PropsWithChildren } from 'hono/jsx';
import { reportModeUntil } from '../../bot/gate/report-mode.js';
import { takeFlash } from '../session.js';
import type { Visit } from '../site.js';
import { Prose } from './checked.js';
import { figure } from './format.js';
import { Act, Icon, When } from './parts.js';

/** `busy` says that more is coming, so that the page looks again by itself. */
export type Heading = {
  readonly title: string;
  readonly lead?: Child;
  readonly aside?: Child;
  readonly busy?: boolean;
};

const Document: FC<PropsWithChildren<{ title: string; busy?: boolean }>> = ({ title, busy, children }) => (
  <html lang="en">
    <head>
      <meta charset="utf-8" />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{title.includes('Sayso') ? title : `${title} · Sayso`}</title>
      <link rel="icon" href="/assets/icon.svg" />
      <link rel="stylesheet" href="/assets/style.css" />
      <script type="module" src="/assets/page.js" />
      {busy && html`<noscript><meta http-equiv="refresh" content="2"></noscript>`}
    </head>
    <body>{children}</body>
  </html>
);

const Brand: FC = () => (
  <a class="brand" href="/">
    <img src="/assets/icon.svg" alt="" width="28" height="28" />
    Sayso
  </a>
);

async function send(visit: Visit, document: Child): Promise<Response> {
  return visit.html(html`<!doctype html>${document}`);
}

/** A page for anybody, with nothing of the team's on it. */
export function barePage(visit: Visit, title: string, content: Child): Promise<Response> {
  return send(
    visit,
    <Document title={title}>
      <main class="bare">
        <Brand />
        <div class="card stack">
          <h1>{title}</h1>
          {content}
        </div>
      </main>
    </Document>,
  );
}

export async function page(visit: Visit, { title, lead, aside, busy }: Heading, content: Child): Promise<Response> {
  const { core, person } = visit.var;
  const sections = visit.var.sections.filter(({ adminOnly }) => !adminOnly || person.role === 'admin');
  const waiting = await Promise.all(sections.map((section) => section.waiting?.(core, person) ?? 0));
  const reportEnds = await reportModeUntil(core);
  const flash = await takeFlash(visit);
  const here = `/${visit.req.path.split('/')[1]}`;
  return send(
    visit,
    <Document title={title} busy={busy}>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header class="side">
        <Brand />
        <nav aria-label="Sections" id="sections" data-live>
          {sections.map(({ path, label, icon }, index) => (
            <a href={path} aria-current={path === here ? 'page' : undefined}>
              <Icon d={icon} />
              {label}
              {waiting[index] ? (
                <span class="count">
                  {figure(waiting[index])}
                  <span class="unseen"> waiting</span>
                </span>
              ) : null}
            </a>
          ))}
        </nav>
        <a class="me" href="/account" aria-current={here === '/account' ? 'page' : undefined}>
          <span class="avatar" aria-hidden="true">
            {[...person.name][0]}
          </span>
          <bdi>{person.name}</bdi>
        </a>
      </header>
      <main id="main">
        {visit.var.site.isDemo && (
          <p class="notice">
            <span>
              <strong>This is the demo.</strong> The company and its people are invented, and all of it is gone when you
              stop Sayso.
            </span>
          </p>
        )}
        {reportEnds && (
          <p class="notice warn">
            <span>
              <strong>Report mode is on.</strong> Some calls that the guard would stop are let through. It ends{' '}
              <When time={reportEnds} now={core.clock()} />.
            </span>
            <a href="/guard#report-mode">See what it let through</a>
          </p>
        )}
        <header class="split title">
          <div>
            <h1>{title}</h1>
            {lead && <p class="muted">{lead}</p>}
          </div>
          {aside}
        </header>
        {flash && (
          <div class={flash.failed ? 'notice bad' : 'notice good'} role={flash.failed ? 'alert' : 'status'}>
            <Prose text={flash.text} />
            <div class="buttons">
              {flash.buttons.map((button) => (
                <Act button={button} />
              ))}
            </div>
          </div>
        )}
        {content}
      </main>
    </Document>,
  );
}
