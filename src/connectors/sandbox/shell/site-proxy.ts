import { createServer, type Server, request as send } from 'node:http';
import { connect, isIP } from 'node:net';
import { pipeline } from 'node:stream';
import { checkedLookup } from '../../http/client.js';
import { isOnList } from '../../http/sites.js';

/** A command's way to the web: these sites only, at public addresses and the usual two ports. `refused` gets the other hosts. */
export function siteProxy(sites: readonly string[], refused: Set<string>): Server {
  const allowed = (address: string, protocol: string): URL | undefined => {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    // A socket looks no address up that it is given as a number, so that would not be checked.
    const isNamed = url?.protocol === protocol && url.port === '' && !isIP(url.hostname.replace(/^\[|\]$/g, ''));
    if (isNamed && isOnList(url.hostname, sites)) return url;
    refused.add(url?.hostname ?? '');
    return undefined;
  };
  const NO = 'Sayso does not let this command reach that address.\n';

  return createServer((request, response) => {
    const target = allowed(request.url ?? '', 'http:');
    if (!target) return void response.writeHead(403).end(NO);
    const headers = { ...request.headers, host: target.host };
    const onward = send(
      {
        host: target.hostname,
        port: 80,
        path: target.pathname + target.search,
        lookup: checkedLookup,
        method: request.method,
        headers,
        agent: false,
      },
      (answer) => pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => undefined),
    );
    onward.on('error', () =>
      response.headersSent
        ? response.destroy()
        : response.writeHead(502).end('That site does not answer, or has no public address.\n'),
    );
    response.on('close', () => onward.destroy());
    request.pipe(onward);
  }).on('connect', (request, client, head) => {
    client.on('error', () => undefined);
    const target = allowed(`https://${request.url}`, 'https:');
    if (!target) return void client.end(`HTTP/1.1 403 Forbidden\r\n\r\n${NO}`);
    const onward = connect({ host: target.hostname, port: 443, lookup: checkedLookup }, () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      onward.write(head);
      pipeline(client, onward, client, () => undefined);
    });
    onward.on('error', () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
    client.on('close', () => onward.destroy());
  });
}
