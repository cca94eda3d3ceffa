import { Fault } from '../../../guard/fault.js';
import type { Access } from '../boxes/credentials.js';
import { NeedsOwner } from '../boxes/mailbox.js';
import { providerAt } from '../boxes/providers.js';
import type { Server } from '../boxes/servers.js';

/** A failure before any sign-in, as a sentence with its fix. It holds none of the server's own words. */
export function unreachable(error: unknown, { host, port }: Server): Fault {
  const said = error instanceof Error ? `${Reflect.get(error, 'code')} ${error.message}` : '';
  const server = `${host}:${port}`;
  const options = { cause: error };
  if (/cert|self.signed|altname/i.test(said))
    return new NeedsOwner(
      `The certificate of ${server} is not valid for that name, has expired, or is signed by nobody known. If the server is your own, give its certificate.`,
      options,
    );
  if (/STARTTLS|wrong.version|SSL|TLS/i.test(said) && !/ECONNRESET|disconnected/i.test(said))
    return new Fault(`${server} set up no encrypted connection, so no password was sent. Check the port.`, options);
  if (/ENOTFOUND|EAI_AGAIN|EDNS/.test(said))
    return new Fault(`No server named ${host} can be found. Check the name, and the network.`, options);
  return new Fault(`${server} does not answer. Check its name and port, and that it is running.`, options);
}

export function refusedLogin({ servers, login }: Access, server: Server): Fault {
  const name = `The ${server === servers.imap ? 'IMAP' : 'SMTP'} server ${server.host}`;
  const what = 'password' in login ? 'user name and password' : 'sign-in';
  return new NeedsOwner(`${name} did not accept the ${what}. ${providerAt(servers.imap).advice}`);
}
