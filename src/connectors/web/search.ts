import { z } from 'zod';
import { ours } from '../../bot/run/run.js';
import type { Tool } from '../../bot/tool.js';
import type { Incoming } from '../../guard/content.js';
import { Fault } from '../../guard/fault.js';
import { hostOf, webUrl } from '../../guard/find-links.js';

const MAX_RESULTS = 8;
const MAX_SNIPPET = 500;
const SEARCH_SECONDS = 15;
export const BRAVE_URL = 'https://api.search.brave.com/res/v1/web/search';

/** An admin chose this endpoint, so it may be a private address. */
export type SearchSettings = { readonly provider: 'searxng' | 'brave'; readonly url: string; readonly key?: string };

const Result = z.object({
  url: z.string(),
  title: z.string().nullish(),
  content: z.string().nullish(),
  description: z.string().nullish(),
});
const Results = z.array(Result.optional().catch(undefined));
const ANSWERS = {
  searxng: z.object({ results: Results, unresponsive_engines: z.array(z.unknown()).optional() }),
  brave: z
    .object({ type: z.literal('search'), web: z.object({ results: Results }).optional() })
    .transform(({ web }) => ({ results: web?.results ?? [], unresponsive_engines: [] })),
};

export function webSearch(settings: SearchSettings): Tool<{ query: string }> {
  return {
    name: 'web_search',
    title: 'Search the web',
    description: 'Search the public web. Use only words that the asker wrote, and add none.',
    input: z.object({
      query: z
        .string()
        .trim()
        .min(1)
        .max(400)
        .overwrite((query) => query.replace(/\s+/g, ' ')),
    }),
    plan: async ({ query }) => ({
      effect: 'read',
      destinations: [],
      lookup: { kind: 'search', query },
      remarks: [`The query goes to the search engine at ${hostOf(settings.url)}.`],
    }),
    async execute({ query }, { run, signal }) {
      try {
        const found = await search(settings, query, signal);
        return found.length > 0 ? found : [ours('The search found nothing.')];
      } catch (error) {
        if (error instanceof Fault) run.notes.add(`The web was not searched. ${error.message}`);
        throw error;
      }
    },
  };
}

export async function search(settings: SearchSettings, query: string, stop?: AbortSignal): Promise<Incoming[]> {
  const { results, unresponsive_engines: silent = [] } = await ask(settings, query, stop);
  if (results.length === 0 && silent.length > 0)
    throw new Fault('None of the engines behind SearXNG answered. Try again later.');
  const { readHtml } = await import('../documents/read-html.js');
  // Brave gives its titles and snippets as HTML.
  const plain = (text: string): string => {
    const read = settings.provider === 'brave' ? readHtml(text) : undefined;
    return (read?.kind === 'text' ? read.text : text).slice(0, MAX_SNIPPET).toWellFormed();
  };
  return results
    .flatMap((result) => (result && webUrl(result.url) ? [result] : []))
    .slice(0, MAX_RESULTS)
    .map(({ url, title, content, description }) => ({
      text: [plain(title ?? ''), url, plain(content ?? description ?? '')].filter(Boolean).join('\n'),
      title: 'search result',
      label: { origin: 'outside', system: 'web', author: { name: hostOf(url) }, scopes: ['anyone'] },
      links: [{ url, from: 'search' }],
    }));
}

async function ask({ provider, url, key }: SearchSettings, q: string, stop?: AbortSignal) {
  const target = new URL(url);
  const headers = new Headers({ accept: 'application/json' });
  if (provider === 'searxng') target.pathname = target.pathname.replace(/(?:\/search)?\/?$/, '/search');
  for (const [name, value] of Object.entries(provider === 'brave' ? { q, count: MAX_RESULTS } : { q, format: 'json' }))
    target.searchParams.set(name, String(value));
  if (key) headers.set('x-subscription-token', key);

  const limit = AbortSignal.timeout(SEARCH_SECONDS * 1_000);
  // SearXNG answers some queries with a redirect to a site that the query names.
  const request = { headers, redirect: 'manual', signal: stop ? AbortSignal.any([stop, limit]) : limit } as const;
  const response = await fetch(target, request).catch((error: unknown) => {
    stop?.throwIfAborted();
    const how = limit.aborted ? `within ${SEARCH_SECONDS} s` : 'at all';
    throw new Fault(`The search engine did not answer ${how}. An admin can check SAYSO_SEARCH_URL.`, { cause: error });
  });
  const answer = ANSWERS[provider].safeParse(await response.json().catch(() => undefined));
  if (response.ok && answer.success) return answer.data;
  if (response.status === 429) throw new Fault('The search engine has had too many queries. Try again in a moment.');
  if (provider === 'searxng' && response.status === 403)
    throw new Fault('SearXNG gives no JSON. An admin must add json to search.formats in its settings.yml.');
  throw new Fault(
    `The search engine gave no results (status ${response.status}). An admin can check SAYSO_SEARCH_URL and SAYSO_SEARCH_KEY.`,
  );
}
