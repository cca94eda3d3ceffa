import { Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { z } from 'zod';
import { CHANGES, changePerson, changesFor, invite, type PersonChange } from '../../bot/administration.js';
import type { Person } from '../../bot/people.js';
import { INVITATION_DAYS } from '../../bot/sign-ins.js';
import { Fault } from '../../guard/fault.js';
import { formOf, idOf } from '../input.js';
import { goTo } from '../session.js';
import type { Env, Section, Visit } from '../site.js';
import { capitalised } from '../ui/format.js';
import { page } from '../ui/layout.js';
import { Hidden, Pill, Post, Row, When } from '../ui/parts.js';

const Invitation = z.object({ name: z.string(), address: z.string() });

const OUTCOMES: Record<PersonChange, string> = {
  'make admin': 'is an admin now.',
  'make member': 'is no longer an admin.',
  'let in': 'now gets answers, from the conversation alone and with no tools.',
  'shut out': 'no longer gets answers.',
  deactivate: 'is deactivated. Their sign-ins, grants and waiting approvals have ended.',
  reactivate: 'is active again.',
  'sign out': 'is signed out everywhere.',
};

function standingOf({ active, role, letIn }: Person): Child {
  if (!active) return <Pill tone="bad">Deactivated</Pill>;
  if (role === 'guest') return <Pill tone="warn">{letIn ? 'Guest, let in' : 'Guest'}</Pill>;
  return <Pill tone={role === 'admin' ? 'good' : 'plain'}>{capitalised(role)}</Pill>;
}

async function show(visit: Visit, notice?: Child, typed?: z.infer<typeof Invitation>): Promise<Response> {
  const { core, person: admin } = visit.var;
  const firstAdmin = await core.people.firstAdmin();
  return page(
    visit,
    {
      title: 'People',
      lead: "A role says what somebody may manage. It never loosens the guard, and no admin reads another person's private things.",
    },
    <>
      {notice}
      <section class="card stack">
        <div>
          <h2>Invite somebody</h2>
          <p class="muted">
            Members of a connected Slack workspace need no invitation. They appear here once they have spoken to Sayso.
          </p>
        </div>
        <form class="filters" method="post" action="/people">
          <Hidden fields={{ back: '/people' }} />
          <label class="grow">
            Name
            <input name="name" value={typed?.name} required maxlength={80} autocomplete="off" />
          </label>
          <label class="grow">
            Mail address
            <input type="email" name="address" value={typed?.address} required autocomplete="off" />
          </label>
          <button type="submit" class="primary">
            Invite
          </button>
        </form>
      </section>
      <ul class="card rows">
        {(await core.people.all()).map((person) => (
          <Row
            title={
              <>
                <bdi>{person.name}</bdi> {standingOf(person)}
              </>
            }
            note={
              <>
                {[
                  person.id === admin.id && 'You',
                  person.id === firstAdmin.id && 'Set Sayso up',
                  person.address,
                ].flatMap((fact) => (fact ? `${fact} · ` : []))}
                {person.signedInAt ? (
                  <>
                    Signed in <When time={person.signedInAt} now={core.clock()} />
                  </>
                ) : (
                  'Has not signed in'
                )}
              </>
            }
          >
            {changesFor(admin, person, firstAdmin.id).map((change) => (
              <Post
                to={`/people/${person.id}`}
                fields={{ change, back: '/people' }}
                look={change === 'deactivate' ? 'danger' : undefined}
              >
                {capitalised(change)}
              </Post>
            ))}
          </Row>
        ))}
      </ul>
    </>,
  );
}

const routes = new Hono<Env>()
  .get('/', (visit) => show(visit))
  // The link is shown in this answer alone, since it may be stored nowhere.
  .post('/', async (visit) => {
    const typed = await formOf(visit, Invitation);
    try {
      const { person, link } = await invite(visit.var.core, visit.var.person, typed.name, typed.address);
      return await show(
        visit,
        <div class="notice good" role="status">
          <label class="grow">
            Give this link to {person.name}. It works once, for {INVITATION_DAYS} days, and is not shown again.
            <input readonly value={link} />
          </label>
        </div>,
      );
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      visit.status(422);
      return show(
        visit,
        <p class="notice bad" role="alert">
          {error.message}
        </p>,
        typed,
      );
    }
  })
  .post('/:id', async (visit) => {
    const { change } = await formOf(visit, z.object({ change: z.enum(CHANGES) }));
    const { name } = await changePerson(visit.var.core, visit.var.person, idOf(visit), change);
    return goTo(visit, '/people', `${name} ${OUTCOMES[change]}`);
  });

export const people: Section = {
  path: '/people',
  label: 'People',
  icon: 'M9 5a3.2 3.2 0 100 6.4A3.2 3.2 0 009 5zM3 19.5c0-3 2.6-5 6-5s6 2 6 5M16 5.3a3.2 3.2 0 010 5.8M18 14.9c1.8.8 3 2.4 3 4.6',
  adminOnly: true,
  routes,
};
