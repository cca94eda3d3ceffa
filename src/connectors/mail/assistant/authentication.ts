import { domainOf } from '../../../guard/find-links.js';
import { domainPart, wireAddress } from '../address.js';
import type { Heading } from '../read/mail.js';

type Result = { readonly method: string; readonly outcome: string; readonly properties: ReadonlyMap<string, string> };
type Stamp = { readonly by: string | undefined; readonly results: readonly Result[] };

const MAX_STAMP = 8_000;

/**
 * Whether the receiving server vouches for the domain in From. `stampedBy` is its name for itself, `microsoft` for a
 * header without a name, or `*.domain` for a server that writes several.
 */
export function isAuthenticated({ from, stamps, isDoubtful }: Heading, stampedBy: string): boolean {
  const domain = domainPart(wireAddress(from.address));
  const results = stampOf(stamps, stampedBy)?.results ?? [];
  const dmarc = results.filter(({ method }) => method === 'dmarc');
  if (isDoubtful || domain === '' || dmarc.length > 1) return false;
  const [policy] = dmarc;
  if (policy?.outcome === 'pass') return policy.properties.get('header.from') === domain;
  if (policy && policy.outcome !== 'none' && policy.outcome !== 'bestguesspass') return false;
  // SPF or DKIM alone says nothing about From. Without a DMARC policy, the signer must be the sender's own organisation.
  return results.some(({ method, outcome, properties }) => {
    const signer = domainPart(properties.get('header.d') ?? properties.get('header.i') ?? '');
    return (
      method === 'dkim' &&
      outcome === 'pass' &&
      `.${domain}`.endsWith(`.${signer}`) &&
      signer.length >= domainOf(domain).length
    );
  });
}

/** The sender can write such headers too, but only below the server's own. */
function stampOf(headers: readonly string[], stampedBy: string): Stamp | undefined {
  for (const header of headers) {
    const stamp = parseStamp(header);
    if (!stampedBy.startsWith('*.'))
      return stamp && stampedBy !== '' && stamp.by === (stampedBy === 'microsoft' ? undefined : stampedBy)
        ? stamp
        : undefined;
    if (!stamp?.by?.endsWith(stampedBy.slice(1))) return undefined;
    if (stamp.results.some(({ method }) => method === 'dmarc')) return stamp;
  }
  return undefined;
}

function parseStamp(header: string): Stamp | undefined {
  const plain = header.length > MAX_STAMP ? undefined : withoutEchoes(header.toLowerCase());
  const clauses = plain?.split(';').map((clause) =>
    clause
      .replace(/\s*=\s*/g, '=')
      .trim()
      .split(/\s+/),
  );
  const first = clauses?.[0]?.[0];
  if (!clauses || !first) return undefined;
  const pairOf = (word: string): [string, string] => [word.split('=', 1)[0] ?? '', word.slice(word.indexOf('=') + 1)];
  const results = clauses.map(([verdict = '', ...rest]) => {
    const [method, outcome] = pairOf(verdict);
    return { method, outcome, properties: new Map(rest.map(pairOf).reverse()) };
  });
  return { by: first.includes('=') ? undefined : first, results };
}

/**
 * Comments and quoted strings repeat what the sender chose, so they are taken out. Where a comment holds a quotation
 * mark, or one is left open, the sender may have ended it early, and nothing is believed.
 */
function withoutEchoes(header: string): string | undefined {
  let [plain, depth, isQuoted] = ['', 0, false];
  for (let at = 0; at < header.length; at++) {
    const letter = header[at];
    if (letter === '\\' && (isQuoted || depth > 0)) at++;
    else if (letter === '"' && depth > 0) return undefined;
    else if (letter === '"') {
      isQuoted = !isQuoted;
      plain += '_';
    } else if (isQuoted) continue;
    else if (letter === '(') depth++;
    else if (letter === ')' && --depth < 0) return undefined;
    else if (depth === 0) plain += letter === ')' ? ' ' : letter;
  }
  return depth === 0 && !isQuoted ? plain : undefined;
}
