import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';

/** The only part of IPv6 that has been given out. The rest includes forms that wrap an IPv4 address. */
const GLOBAL_V6 = ipaddr.parseCIDR('2000::/3');
/** Azure serves its machines' configuration at this address, which is in no reserved range. */
const AZURE_HOST = '168.63.129.16';

export const NOT_PUBLIC = 'It is no public address, and I reach no others.';

function isPublic(text: string): boolean {
  const address = ipaddr.parse(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' ? text !== AZURE_HOST : address.match(GLOBAL_V6));
}

/** A host's addresses, or undefined if any of them is not public. `host` is as a parsed URL has it. */
export async function publicAddressesOf(host: string): Promise<{ address: string; family: number }[] | undefined> {
  const found = await lookup(host.replace(/^\[|\]$/g, ''), { all: true });
  return found.every(({ address }) => isPublic(address)) ? found : undefined;
}
