import { Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { z } from 'zod';
import { listedSites, setSites } from '../../../connectors/http/sites.js';
import { formOf, Text } from '../../input.js';
import { goTo } from '../../session.js';
import type { Env, Visit } from '../../site.js';
import { counted } from '../../ui/format.js';

export async function siteSection({ var: { core, person } }: Visit): Promise<Child> {
  const sites = await listedSites(core);
  return (
    <section id="sites">
      <h2>Sites</h2>
      <div class="card stack">
        <p>
          <strong>
            {sites.length > 0
              ? 'Sayso reads pages of these sites and their subdomains only.'
              : 'Sayso may read pages of any public site.'}
          </strong>{' '}
          It never reaches an address inside your network, whatever is listed.
          {core.tools.get('shell') &&
            ' Commands in the sandbox reach the listed sites, and none while the list is empty.'}
        </p>
        {person.role === 'admin' ? (
          <form class="stack" method="post" action="/guard/sites">
            <label>
              One site on each line. With none, every public page may be fetched
              <textarea name="text" rows={3} placeholder="example.com">
                {sites.join('\n')}
              </textarea>
            </label>
            <div class="buttons">
              <button type="submit">Save the sites</button>
            </div>
          </form>
        ) : (
          <p class="muted">{sites.join(', ')} Only an admin can change the list.</p>
        )}
      </div>
    </section>
  );
}

export const siteRoutes = new Hono<Env>().post('/', async (visit) => {
  const { text } = await formOf(visit, z.object({ text: Text }));
  const sites = await setSites(visit.var.core, visit.var.person, text);
  return goTo(
    visit,
    '/guard',
    sites.length > 0
      ? `Saved. Sayso reads ${counted(sites.length, 'site')}.`
      : 'Saved. Sayso may read any public site.',
  );
});
