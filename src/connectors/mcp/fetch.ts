import type { FetchLike } from '@modelcontextprotocol/client';
import { type Response as Fetched, fetch } from 'undici';
import { Fault } from '../../guard/fault.js';
import { isSecure } from '../../guard/loopback.js';
import { publicAddressesOf } from '../http/addresses.js';
import { publicOnly } from '../http/client.js';
import type { Server } from './server.js';

const MAX_BYTES = 10 * 1024 * 1024;

/**
 * An admin chose the server's own address, so that may be private. The server names the others, for signing in: they get
 * none of its headers, and a public server cannot point at a private one.
 */
export function fetchFor(server: Extract<Server, { url: string }>): FetchLike {
  const { origin, hostname } = new URL(server.url);
  return async (url, init = {}) => {
    const headers = new Headers(init.headers);
    const isOwn = new URL(url).origin === origin;
    if (isOwn) for (const [name, value] of Object.entries(server.headers)) headers.set(name, value);
    else if (!isSecure(String(url))) throw new Fault('names a sign-in service without https.');
    const staysPublic = !isOwn && (await publicAddressesOf(hostname)) !== undefined;
    const signal = init.signal ?? AbortSignal.timeout(server.timeoutSeconds * 1_000);
    const { method, redirect } = init;
    const body = init.body ? String(init.body) : undefined;
    return capped(
      await fetch(url, {
        method,
        redirect,
        body,
        headers: [...headers],
        signal,
        dispatcher: staysPublic ? publicOnly : undefined,
      }),
    );
  };
}

function capped({ body, status, statusText, headers }: Fetched): Response {
  let size = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new Fault(`answered with more than ${MAX_BYTES / 1024 / 1024} MB.`);
      controller.enqueue(chunk);
    },
  });
  return new Response(body?.pipeThrough(counter), { status, statusText, headers: [...headers] });
}
