import { randomBytes } from 'node:crypto';
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/sdk/shared/auth.js';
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

type Pending = { readonly state: string; readonly verifier: string; readonly adminId: string; readonly until: number };
type Secret = {
  readonly client?: OAuthClientInformationMixed;
  readonly tokens?: OAuthTokens;
  readonly pending?: Pending;
};

/** OAuth with one server. An admin signs in once, and all who may use its tools act with that account. */
export class SignIn {
  #tokens: OAuthTokens | undefined;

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
    await this.#authorize({
      state: () => state,
      tokens: () => undefined,
      saveCodeVerifier: (verifier) =>
        this.#save({ pending: { state, verifier, adminId: admin.id, until: this.core.clock() + PENDING_MS } }),
      redirectToAuthorization(url) {
        address = url.href;
      },
    });
    if (!isSecure(address)) throw new Fault('The server names a sign-in page without https.');
    return address;
  }

  async finish(admin: Person, state: string, code: string | undefined): Promise<void> {
    const { pending } = await this.#read();
    if (pending?.state !== state || pending.adminId !== admin.id || pending.until < this.core.clock())
      throw new Fault('You did not begin that sign-in, or it took too long. Start it again on the Guard page.');
    await this.#save({ pending: undefined });
    if (!code) throw new Fault('The sign-in was declined. Start it again on the Guard page.');
    await this.#authorize({ codeVerifier: () => pending.verifier }, code);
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

  async #authorize(changes: Partial<OAuthClientProvider>, authorizationCode?: string): Promise<void> {
    const { server } = this;
    if (!('url' in server && isSecure(server.url)))
      throw new Fault('Only a server with an https address can be signed in to.');
    const [{ auth, extractWWWAuthenticateParams }, { fetchFor }] = await Promise.all([
      import('@modelcontextprotocol/sdk/client/auth.js'),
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
      clientMetadata: {
        client_name: 'Sayso',
        redirect_uris: [redirectUrl],
        grant_types: ['authorization_code', 'refresh_token'],
        response_types: ['code'],
        token_endpoint_auth_method: 'none',
      },
      clientInformation: async () => {
        const { client } = await this.#read();
        // What is stored says which service a configured secret has gone to, so that it goes to no other.
        if (clientId)
          return { ...(client?.client_id === clientId && client), client_id: clientId, client_secret: clientSecret };
        return client;
      },
      saveClientInformation: (client) => this.#save({ client }),
      tokens: async () => (await this.#read()).tokens,
      saveTokens: (tokens) => this.#save({ tokens }),
      invalidateCredentials: (what) =>
        this.#save({ tokens: undefined, ...(what === 'all' && !clientId && { client: undefined }) }),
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
