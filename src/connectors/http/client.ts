import { isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector, fetch, type Response } from 'undici';
import { Fault } from '../../guard/fault.js';
import { NOT_PUBLIC, publicAddressesOf } from './addresses.js';
import { whyNotFetched } from './sites.js';

const MAX_REDIRECTS = 5;
const FETCH_SECONDS = 20;
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; Sayso)',
  accept: 'text/html, text/*;q=0.9, application/pdf;q=0.9, */*;q=0.5',
};
const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/^(?:ENOTFOUND|EAI_)/, 'Its site was not found.'],
  [/CERT|TLS|SSL|SIGNATURE/, "Its site's certificate is not valid."],
];

export type Download = { readonly url: string; readonly mediaType: string; readonly bytes: Uint8Array };

/** The socket is given the very addresses that were checked, so a name cannot change its answer in between. */
export const checkedLookup: LookupFunction = (host, { all }, done) => {
  publicAddressesOf(host).then(
    (found) => {
      if (!found?.[0]) done(new Fault(NOT_PUBLIC), '');
      else if (all) done(null, found);
      else done(null, found[0].address, found[0].family);
    },
    (error: NodeJS.ErrnoException) => done(error, ''),
  );
};

const connect = buildConnector({ lookup: checkedLookup });

/** Connects to public addresses only. */
export const publicOnly: Agent = new Agent({
  connect(target, done) {
    // A socket looks no address up that it is given as a number.
    if (!isIP(target.hostname)) return connect(target, done);
    publicAddressesOf(target.hostname).then(
      (found) => (found ? connect(target, done) : done(new Fault(NOT_PUBLIC), null)),
      (error: Error) => done(error, null),
    );
  },
});

/**
 * The one client for addresses that a model chose. It sends no cookie and no credential.
 * A `Fault` holds nothing that the server said.
 */
export async function download(
  url: string,
  sites: readonly string[],
  maxBytes: number,
  stop: AbortSignal,
): Promise<Download> {
  const limit = AbortSignal.timeout(FETCH_SECONDS * 1_000);
  const signal = AbortSignal.any([stop, limit]);
  try {
    let at = url;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const problem = whyNotFetched(at, sites);
      if (problem) throw new Fault(hop === 0 ? problem : `It redirects to an address that I do not follow. ${problem}`);
      const response = await fetch(at, { dispatcher: publicOnly, redirect: 'manual', headers: HEADERS, signal });
      if (response.ok)
        return {
          url: at,
          mediaType: response.headers.get('content-type') ?? '',
          bytes: await bytesOf(response, maxBytes),
        };
      await response.body?.cancel();
      const next = response.status < 400 && response.headers.get('location');
      if (!next || !URL.canParse(next, at)) throw new Fault(`Its site answered with status ${response.status}.`);
      at = new URL(next, at).href;
    }
    throw new Fault(`It redirects more than ${MAX_REDIRECTS} times.`);
  } catch (error) {
    stop.throwIfAborted();
    if (limit.aborted) throw new Fault(`It took more than ${FETCH_SECONDS} s.`);
    throw faultOf(error);
  }
}

/** Counted as it is unpacked, so that a small compressed body cannot fill the memory. */
async function bytesOf(response: Response, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) throw new Fault(`It is larger than ${maxBytes / 1024 / 1024} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function faultOf(error: unknown): Fault {
  const cause = error instanceof Error && !(error instanceof Fault) ? error.cause : error;
  if (cause instanceof Fault) return cause;
  const code = String(Reflect.get(Object(cause), 'code'));
  return new Fault(CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 'Its site did not answer.', { cause: error });
}
