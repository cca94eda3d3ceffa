import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return server.address().port;
}

/**
 * Every site on the web, and a SearXNG, for a built `sayso` that is given `env`. A page is HTML, or a function that
 * answers. `visits` and `searches` hold all that has left Sayso.
 */
export async function startWeb(pages = {}) {
  const web = {
    pages,
    visits: [],
    searches: [],
    results: [{ url: 'https://found.example/a', title: 'Found', content: 'A snippet' }],
  };
  web.answer = (request, response) => {
    const address = request.headers.host + request.url;
    web.visits.push(address);
    web.headers = request.headers;
    const page = web.pages[address] ?? '<p>Any page</p>';
    if (typeof page === 'function') page(response, request);
    else response.writeHead(200, { 'content-type': 'text/html' }).end(page);
  };
  web.port = await listen(createServer(web.answer));
  const engine = await listen(
    createServer((request, response) => {
      const url = new URL(request.url, 'http://engine');
      web.searches.push(url.searchParams.get('q'));
      if (web.engine) web.engine(response, request, url);
      else
        response
          .writeHead(url.pathname === '/search' && url.searchParams.get('format') === 'json' ? 200 : 404)
          .end(JSON.stringify({ results: web.results }));
    }),
  );
  web.env = {
    FAKE_INTERNET: String(web.port),
    SAYSO_SEARCH: 'searxng',
    SAYSO_SEARCH_URL: `http://127.0.0.1:${engine}`,
  };
  return web;
}
