import { Hono } from 'hono';
import { z } from 'zod';
import { endSignIns, METHOD_WORDS, SESSION_DAYS, sessionsOf } from '../../bot/sign-ins.js';
import { formOf, Id } from '../input.js';
import { dropSession, goTo } from '../session.js';
import type { Env } from '../site.js';
import { capitalised } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Pill, Post, Row, When } from '../ui/parts.js';
import { tokenRoutes, tokenSection } from './tokens.js';

export const account = new Hono<Env>()
  .get('/', async (visit) => {
    const { core, person, session } = visit.var;
    const sessions = await sessionsOf(core, person);
    return page(
      visit,
      {
        title: 'Your account',
        lead: [person.name, person.address, capitalised(person.role)].filter(Boolean).join(' · '),
      },
      <>
        <section>
          <header class="split">
            <div>
              <h2>Where you are signed in</h2>
              <p class="muted">A sign-in lasts {SESSION_DAYS} days. Signing out everywhere also revokes your tokens.</p>
            </div>
            {sessions.length > 1 && (
              <Post to="/account/sign-out" look="danger">
                Sign out everywhere
              </Post>
            )}
          </header>
          <ul class="card rows">
            {sessions.map(({ id, name, method, created_at }) => (
              <Row
                title={
                  <>
                    {name} {id === session.id && <Pill tone="good">This one</Pill>}
                  </>
                }
                note={
                  <>
                    By {METHOD_WORDS[method]}, <When time={created_at} now={core.clock()} />
                  </>
                }
              >
                <Post to="/account/sign-out" fields={{ id }}>
                  {id === session.id ? 'Sign out' : 'End'}
                </Post>
              </Row>
            ))}
          </ul>
        </section>
        {await tokenSection(visit)}
      </>,
    );
  })
  .route('/tokens', tokenRoutes)
  .post('/sign-out', async (visit) => {
    const { core, person, session } = visit.var;
    const { id } = await formOf(visit, z.object({ id: Id.optional() }));
    await endSignIns(core, person.id, id);
    if (id !== undefined && id !== session.id) return goTo(visit, '/account', 'That sign-in has ended.');
    dropSession(visit);
    return visit.redirect('/sign-in', 303);
  });
