import { z } from 'zod';
import type { Core } from '../../bot/core.js';
import type { Tool } from '../../bot/tool.js';
import { Fault } from '../../guard/fault.js';
import { domainOf, hostOf, pageAt } from '../../guard/find-links.js';
import { fetchPlan } from '../../guard/plan.js';
import { signsOf } from '../documents/hidden-signs.js';
import { MAX_DOCUMENT_BYTES } from '../documents/limits.js';
import { listedSites, whyNotFetched } from '../http/sites.js';

export function webFetch(core: Core): Tool<{ url: string }> {
  return {
    name: 'web_fetch',
    title: 'Read a web page',
    description: 'Read a public web page or PDF. Give the URL exactly as the asker or a search gave it.',
    input: z.object({ url: z.string().trim().min(1).max(4_000) }),
    tellsProblems: true,
    // It looks no name up: that alone would carry the name out, before anything is decided.
    async plan({ url: typed }, run) {
      const url = pageAt(/^[a-z][\w+-]*:(?!\d)/i.test(typed) ? typed : `https://${typed}`) ?? '';
      const problem = whyNotFetched(url, await listedSites(core));
      if (problem) throw new Fault(problem);
      // How often a page is asked for would tell its site something too.
      if (run.fetched.includes(url)) throw new Fault('That page has been asked for already in this request.');
      return fetchPlan(url, 'url');
    },
    async execute(_, { run, plan: { lookup }, signal }) {
      const url = lookup?.kind === 'fetch' ? lookup.url : '';
      try {
        const { download } = await import('../http/client.js');
        const page = await download(url, await listedSites(core), MAX_DOCUMENT_BYTES, signal);
        const read = await (await import('./read-page.js')).readPage(page);
        if (read.kind === 'skipped') throw new Fault(`I cannot read it, since ${read.reason}.`);
        run.notes.add(`Read on the web: ${url}${read.note ? ` (${read.note})` : ''}`);
        const host = hostOf(page.url);
        const isSameSite = domainOf(host) === domainOf(hostOf(url));
        return [
          {
            text: read.text,
            title: 'web page',
            label: { origin: 'outside', system: 'web', author: { name: host }, scopes: ['anyone'] },
            traces: isSameSite ? [{ kind: 'site', id: host, from: 'a page of the same site' }] : [],
            signs: read.hidden ? signsOf(read.text, read.hidden) : [],
          },
        ];
      } catch (error) {
        if (error instanceof Fault && !signal.aborted) run.notes.add(`Not read: ${url} · ${error.message}`);
        throw error;
      }
    },
  };
}
