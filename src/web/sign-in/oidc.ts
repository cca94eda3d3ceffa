import * as client from 'openid-client';
import { z } from 'zod';
import { Fault } from '../../guard/fault.js';

export type OidcSettings = { readonly issuer: string; readonly clientId: string; readonly clientSecret?: string };

/** What ties the provider's answer to the browser that asked. It travels in a cookie. */
export const Pending = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });
export type Pending = z.infer<typeof Pending>;

const TIMEOUT_SECONDS = 10;
const Verified = z.object({ email: z.string(), email_verified: z.literal(true) });

export function callbackUrl(pageUrl: string): string {
  return `${pageUrl}/sign-in/oidc/callback`;
}

/** Asked anew for each sign-in, which is rare, so a provider that was down at start or has moved needs no restart. */
export async function discover({ issuer, clientId, clientSecret }: OidcSettings): Promise<client.Configuration> {
  const authenticate: client.ClientAuth = (server, ...rest) => {
    const takesBasic = server.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true;
    const method =
      clientSecret === undefined
        ? client.None()
        : (takesBasic ? client.ClientSecretBasic : client.ClientSecretPost)(clientSecret);
    method(server, ...rest);
  };
  // The settings allow plain http on this machine only.
  const insecure = issuer.startsWith('http:') ? [client.allowInsecureRequests] : [];
  const options = { timeout: TIMEOUT_SECONDS, execute: [...insecure, client.enableNonRepudiationChecks] };
  return client.discovery(new URL(issuer), clientId, undefined, authenticate, options);
}

export async function beginOidc(settings: OidcSettings, pageUrl: string): Promise<{ url: string; pending: Pending }> {
  const pending = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
  };
  const url = client.buildAuthorizationUrl(await discover(settings), {
    redirect_uri: callbackUrl(pageUrl),
    scope: 'openid email',
    state: pending.state,
    nonce: pending.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(pending.verifier),
    code_challenge_method: 'S256',
  });
  return { url: url.href, pending };
}

/** The address that the provider has verified. Anything less throws. */
export async function finishOidc(
  settings: OidcSettings,
  pageUrl: string,
  query: string,
  pending: Pending,
): Promise<string> {
  const provider = await discover(settings);
  const checks = {
    expectedState: pending.state,
    expectedNonce: pending.nonce,
    pkceCodeVerifier: pending.verifier,
    idTokenExpected: true,
  };
  const tokens = await client.authorizationCodeGrant(provider, new URL(callbackUrl(pageUrl) + query), checks);
  const claims = tokens.claims();
  const profile =
    claims && claims.email === undefined
      ? await client.fetchUserInfo(provider, tokens.access_token, claims.sub)
      : claims;
  const verified = Verified.safeParse(profile);
  // Lower-casing some other letters gives plain ones, which would make two addresses one.
  if (verified.success && /^[!-~]+$/.test(verified.data.email)) return verified.data.email.toLowerCase();
  throw new Fault('Your provider did not vouch for your mail address. Have it verified there, or use a sign-in link.');
}
