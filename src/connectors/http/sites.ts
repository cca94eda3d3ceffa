import { parse } from 'tldts';
import type { Core } from '../../bot/core.js';
import type { Person } from '../../bot/people.js';
import { excerpt } from '../../bot/say.js';
import { Fault } from '../../guard/fault.js';
import { webUrl } from '../../guard/find-links.js';
import { stripInvisible } from '../../guard/invisible.js';
import { storedSetting, storeSetting } from '../../store/settings.js';

const SETTING = 'sites';
const MAX_SITES = 1_000;

/** The admin's list of sites. While it is empty, every public site may be fetched, and a command reaches none. */
export async function listedSites({ store }: Core): Promise<string[]> {
  return JSON.parse((await storedSetting(store.db, SETTING)) ?? '[]');
}

/** Takes names or addresses, with lines, spaces or commas between them. A site includes its subdomains. */
export async function setSites(core: Core, admin: Person, typed: string): Promise<string[]> {
  if (admin.role !== 'admin') throw new Fault('Only an admin can change the list of sites.');
  const entries = stripInvisible(typed)
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (entries.length > MAX_SITES) throw new Fault(`The list holds at most ${MAX_SITES.toLocaleString('en')} sites.`);
  const sites = [...new Set(entries.map(siteIn))].sort();
  await core.store.transaction(async (tx) => {
    await storeSetting(tx, SETTING, JSON.stringify(sites));
    const entry = { personId: admin.id, subject: 'sites', verdict: 'changed', reason: 'An admin said so.' };
    await core.audit.record(tx, { ...entry, detail: { sites }, scopes: ['workspace'] });
  });
  return sites;
}

function siteIn(entry: string): string {
  const text = `https://${entry.replace(/^(?:https?:\/\/)?(?:\*?\.)?/i, '')}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const site = url?.hostname.replace(/\.$/, '') ?? '';
  const { domain, isIp } = parse(site);
  if (!url || !(domain || isIp)) throw new Fault(`${excerpt(entry)} is no site. Give a name such as example.com.`);
  if (url.href !== `https://${url.hostname}/`)
    throw new Fault(
      `${excerpt(entry)} is more than a site. The list cannot be narrowed to a path or a port, so give the name alone.`,
    );
  return site;
}

/** What can be told from an address alone. It holds nothing of the address. */
export function whyNotFetched(address: string, sites: readonly string[]): string | undefined {
  if (!webUrl(address)) return 'It is no http or https address.';
  const { username, password, hostname } = new URL(address);
  if (username || password) return 'It holds a name or a password to sign in with.';
  return sites.length === 0 || isOnList(hostname, sites)
    ? undefined
    : 'Its site is not on the list that an admin keeps on the Guard page.';
}

export function isOnList(hostname: string, sites: readonly string[]): boolean {
  const host = hostname.replace(/\.$/, '');
  return sites.some((site) => host === site || host.endsWith(`.${site}`));
}
