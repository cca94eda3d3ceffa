import { randomBytes } from 'node:crypto';
import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import type { Core } from '../../bot/core.js';
import type { Person } from '../../bot/people.js';
import { excerpt } from '../../bot/say.js';
import { Fault } from '../../guard/fault.js';
import { isSecure } from '../../guard/loopback.js';
import type { Vault } from '../../store/vault.js';
import type { Server } from './server.js';
import { digestOf } from './server.js';

const CALLBACK_PATH = '/guard/servers/_callback';
const PENDING_MS = 10 * 60_000;

type Pending = {
  readonly state: string;
  readonly verifier: string;
  readonly adminId: string;
  readonly until: number;
  /** The service at which the sign-in began, and so the only one that gets its code. */
  readonly discovery?: OAuthDiscoveryState;
};
/** What the service's redirect brings back. `iss` is its own name. */
type Returned = { readonly state: string; readonly code?: string; readonly iss?: string };
type Secret = {
  readonly client?: StoredOAuthClientInformation;
  readonly tokens?: StoredOAuthTokens;
  readonly pending?: Pending;
};

const withoutSlash = (url: string): string => url.replace(/\/$/, '');

/** OAuth with one server. An admin signs in once, and all who may use its tools act with that account. */
export class SignIn {
  #tokens: StoredOAuthTokens | undefined;

  constructor(
    private readonly core: Core,
    private readonly vault: Vault,
    private readonly server: Server,
  ) {}

  async isSignedIn(): Promise<boolean> {
    return (await this.#read()).tokens !== undefined;
  }

  /** For a connection, once an admin has signed in. It renews its tokens, and begins no sign-in. */
  async provider(): Promise<OAuthClientProvider | undefined> {
    return (await this.isSignedIn()) ? this.#provider() : undefined;
  }

  /** Gives the address at which the admin signs in. */
  async begin(admin: Person): Promise<string> {
    const state = `${this.server.name}.${randomBytes(24).toString('hex')}`;
    const { client } = await this.#read();
    // A client that was registered for an earlier SAYSO_URL cannot come back here.
    if (client && 'redirect_uris' in client && !client.redirect_uris.includes(this.core.pageUrl + CALLBACK_PATH))
      await this.#save({ client: undefined });
    let address = '';
    let discovery: OAuthDiscoveryState | undefined;
    await this.#authorize({
      state: () => state,
      tokens: () => undefined,
      saveDiscoveryState(found) {
        discovery = found;
      },
      saveCodeVerifier: (verifier) =>
        this.#save({
          pending: { state, verifier, discovery, adminId: admin.id, until: this.core.clock() + PENDING_MS },
        }),
      redirectToAuthorization(url) {
        address = url.href;
      },
    });
    if (!isSecure(address)) throw new Fault('The server names a sign-in page without https.');
    return address;
  }

  async finish(admin: Person, { state, code, iss }: Returned): Promise<void> {
    const { pending } = await this.#read();
    if (pending?.state !== state || pending.adminId !== admin.id || pending.until < this.core.clock())
      throw new Fault('You did not begin that sign-in, or it took too long. Start it again on the Guard page.');
    await this.#save({ pending: undefined });
    if (!code) throw new Fault('The sign-in was declined. Start it again on the Guard page.');
    await this.#authorize({ codeVerifier: () => pending.verifier, discoveryState: () => pending.discovery }, code, iss);
  }

  signOut(): Promise<void> {
    return this.#save({ tokens: undefined, pending: undefined });
  }

  /** The scrubber does not know these tokens, and a server may repeat one. */
  withoutTokens<Data>(data: Data): Data {
    const tokens = [this.#tokens?.access_token, this.#tokens?.refresh_token].flatMap((token) => token || []);
    if (tokens.length === 0) return data;
    const hide = (text: string): string =>
      tokens.reduce((rest, token) => rest.replaceAll(token, '[access token removed]'), text);
    return JSON.parse(JSON.stringify(data), (_, value) => (typeof value === 'string' ? hide(value) : value));
  }

  async #authorize(changes: Partial<OAuthClientProvider>, authorizationCode?: string, iss?: string): Promise<void> {
    const { server } = this;
    if (!('url' in server && isSecure(server.url)))
      throw new Fault('Only a server with an https address can be signed in to.');
    const [{ auth, extractWWWAuthenticateParams }, { fetchFor }] = await Promise.all([
      import('@modelcontextprotocol/client'),
      import('./fetch.js'),
    ]);
    const fetchFn = fetchFor(server);
    try {
      // A server says how to sign in when it turns a request away.
      const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
      const refusal = await fetchFn(server.url, {
        method: 'POST',
        redirect: 'manual',
        headers,
        body: '{"jsonrpc":"2.0","id":0,"method":"ping"}',
      });
      await refusal.body?.cancel();
      const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(refusal);
      const options = {
        serverUrl: server.url,
        authorizationCode,
        iss,
        resourceMetadataUrl,
        scope: server.oauth?.scope ?? scope,
        fetchFn,
      };
      await auth({ ...this.#provider(), ...changes }, options);
    } catch (error) {
      const said = excerpt(this.core.scrubber.scrub(error instanceof Error ? error.message : ''), 200);
      throw new Fault(
        `The sign-in to ${server.name} failed: ${said} If it registers no clients itself, give "oauth" a "clientId".`,
        { cause: error },
      );
    }
  }

  #provider(): OAuthClientProvider {
    const { clientId, clientSecret } = ('url' in this.server && this.server.oauth) || {};
    const redirectUrl = this.core.pageUrl + CALLBACK_PATH;
    return {
      redirectUrl,
      // The SDK would write a service's errors to the console, past the scrubber.
      sdkLogger: {},
      clientMetadata: {
        client_name: 'Sayso',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      clientInformation: async (asked) => {
        const { client } = await this.#read();
        if (!clientId) return client;
        // What is stored says which service a configured secret has gone to, so that it goes to no other. Left to
        // itself, the SDK would register with the other one, and overwrite that record.
        const known = client?.client_id === clientId ? client : undefined;
        if (known?.issuer && asked && withoutSlash(known.issuer) !== withoutSlash(asked.issuer))
          throw new Fault('names another sign-in service than the one that its "clientId" belongs to.');
        return { ...known, client_id: clientId, client_secret: clientSecret };
      },
      saveClientInformation: (client) => this.#save({ client }),
      tokens: async () => (await this.#read()).tokens,
      saveTokens: (tokens) => this.#save({ tokens }),
      invalidateCredentials: (what) =>
        this.#save({ tokens: undefined, ...(what === 'client' && !clientId && { client: undefined }) }),
      saveCodeVerifier: () => undefined,
      codeVerifier: () => '',
      redirectToAuthorization: () => undefined,
    };
  }

  async #read(): Promise<Secret> {
    const row = await this.core.store.db
      .selectFrom('mcp_servers')
      .select('secret')
      .where('name', '=', this.server.name)
      .executeTakeFirst();
    const secret: Secret = JSON.parse((row?.secret && this.vault.open(row.secret, digestOf(this.server))) || '{}');
    this.#tokens = secret.tokens;
    return secret;
  }

  async #save(changes: Secret): Promise<void> {
    const secret = this.vault.seal(JSON.stringify({ ...(await this.#read()), ...changes }), digestOf(this.server));
    await this.core.store.db.updateTable('mcp_servers').set({ secret }).where('name', '=', this.server.name).execute();
  }
}
