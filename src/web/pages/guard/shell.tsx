import { Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { z } from 'zod';
import { setWaiver, WAIVER_DAYS, waivers } from '../../../bot/gate/waivers.js';
import { Fault } from '../../../guard/fault.js';
import { RULE_WORDS, SHELL_RULES } from '../../../guard/shell/kinds.js';
import { getJob, versionOf } from '../../../jobs/job.js';
import { formOf } from '../../input.js';
import { goTo, requireAdmin } from '../../session.js';
import type { Env, Visit } from '../../site.js';
import { Choice, Hidden, Post, Row, When } from '../../ui/parts.js';

const Change = z.object({ job: z.string().trim().max(80), rule: z.enum(SHELL_RULES), waived: z.enum(['yes', 'no']) });

export async function shellSection({ var: { core, person, site } }: Visit): Promise<Child> {
  if (!core.tools.get('shell') && site.mcp.connections.length === 0) return undefined;
  const isAdmin = person.role === 'admin';
  const waived = isAdmin ? await waivers(core) : [];
  return (
    <section id="shell">
      <h2>Shell rules</h2>
      <p class="muted">
        After outside content, a command that does one of these waits for a click, as does one that cannot be read.
      </p>
      <dl class="card promises">
        {SHELL_RULES.map((rule) => (
          <div>
            <dt class="strong">{rule}</dt>
            <dd class="muted">It {RULE_WORDS[rule]}.</dd>
          </div>
        ))}
      </dl>
      {waived.length > 0 && (
        <ul class="card rows">
          {waived.map(({ job, owner, rule, expiresAt }) => (
            <Row
              title={`${job} is let off ${rule}`}
              note={
                <>
                  A job of <bdi>{owner}</bdi>. This ends <When time={expiresAt} now={core.clock()} />, or when the job
                  is edited.
                </>
              }
            >
              <Post to="/guard/waivers" fields={{ job, rule, waived: 'no' }} look="danger">
                End
              </Post>
            </Row>
          ))}
        </ul>
      )}
      {isAdmin && (
        <form class="card filters" method="post" action="/guard/waivers">
          <Hidden fields={{ waived: 'yes' }} />
          <label class="grow">
            Let one job skip one rule: its id, from the held command's card
            <input name="job" placeholder="j_…" required autocomplete="off" />
          </label>
          <Choice label="Rule" name="rule" options={Object.fromEntries(SHELL_RULES.map((rule) => [rule, rule]))} />
          <button type="submit" class="danger">
            Let it off for {WAIVER_DAYS} days
          </button>
        </form>
      )}
    </section>
  );
}

export const waiverRoutes = new Hono<Env>().use(requireAdmin).post('/', async (visit) => {
  const { core, person } = visit.var;
  const { job: id, rule, waived } = await formOf(visit, Change);
  const job = /^\w+$/.test(id) ? await getJob(core.store.db, id) : undefined;
  if (!job) throw new Fault('There is no job with that id. Its owner finds the id on the card of the held command.');
  await setWaiver(core, person, versionOf(job), rule, waived === 'yes');
  return goTo(visit, '/guard', `${id} is ${waived === 'yes' ? 'let off' : 'back under'} ${rule}.`);
});
