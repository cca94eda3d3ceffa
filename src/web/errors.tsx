import { HTTPException } from 'hono/http-exception';
import { routePath } from 'hono/route';
import { offer } from '../bot/say.js';
import { Fault } from '../guard/fault.js';
import { fieldsOf, OwnPath } from './input.js';
import { cameFrom, goTo } from './session.js';
import type { Visit } from './site.js';
import { barePage, page } from './ui/layout.js';
import { Hidden } from './ui/parts.js';

const TITLES: Record<number, string> = {
  401: 'Signed out',
  403: 'Not allowed',
  404: 'Not found',
  413: 'Too large',
  429: 'Too many tries',
  500: 'Something went wrong',
};

/** What somebody may not see gets the same answer as what does not exist. */
export function notFound(): HTTPException {
  return new HTTPException(404, { message: 'There is no such page, or it is not yours to see.' });
}

export async function showError(error: Error, visit: Visit): Promise<Response> {
  const { core, session } = visit.var;
  if (error instanceof Fault && session && visit.req.method === 'POST') return refuseForm(error, visit);
  const expected = error instanceof HTTPException || error instanceof Fault;
  if (!expected) core.log.error({ err: error, route: routePath(visit) }, 'A page failed');
  const status = error instanceof HTTPException ? error.status : expected ? 404 : 500;
  visit.status(status);
  const typed = status === 401 && (await fieldsOf(visit)).get('text');
  return barePage(
    visit,
    TITLES[status] ?? 'That did not work',
    <>
      <p>{expected ? error.message : 'Try again. If it keeps happening, an admin will find the cause in the log.'}</p>
      {typed && (
        <label>
          Your text, to copy
          <textarea readonly rows={6}>
            {typed}
          </textarea>
        </label>
      )}
      <a class="button" href="/">
        Go to Sayso
      </a>
    </>,
  );
}

/** A form with a text in it comes back with that text, so that nothing typed is lost. */
async function refuseForm(fault: Fault, visit: Visit): Promise<Response> {
  const { text, ...rest } = Object.fromEntries(await fieldsOf(visit));
  const back = OwnPath.safeParse(rest.back).data ?? cameFrom(visit);
  if (!text) return goTo(visit, back, { ...offer(visit.var.core.scrubber, fault.message), failed: true });
  visit.status(422);
  return page(
    visit,
    { title: 'That did not work' },
    <form class="card stack" method="post" action={visit.req.path}>
      <p class="notice bad" role="alert">
        {fault.message}
      </p>
      <Hidden fields={{ ...rest, back }} />
      <label>
        Your text
        <textarea name="text" rows={8}>
          {text}
        </textarea>
      </label>
      <div class="buttons">
        <button type="submit" class="primary">
          Try again
        </button>
        <a class="button" href={back}>
          Cancel
        </a>
      </div>
    </form>,
  );
}
