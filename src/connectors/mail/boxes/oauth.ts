import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { Fault } from '../../../guard/fault.js';
import { NeedsOwner } from './mailbox.js';

const TIMEOUT_MS = 20_000;
const SCOPE = 'https://outlook.office.com/IMAP.AccessAsUser.All https://outlook.office.com/SMTP.Send offline_access';
const SLOW_DOWN_SECONDS = 5;

export type OAuth = {
  readonly tokenUrl: string;
  readonly clientId: string;
  readonly clientSecret?: string;
  readonly refreshToken: string;
};

/** An app that the admin has registered with Microsoft. `authority` ends in the tenant. */
export type MicrosoftApp = { readonly clientId: string; readonly authority: string };

export type DeviceSignIn = { readonly url: string; readonly code: string; readonly granted: Promise<OAuth> };

const Tokens = z.object({
  access_token: z.string(),
  refresh_token: z.string().optional(),
  expires_in: z.coerce.number().default(3_600),
});

const Device = z.object({
  device_code: z.string(),
  user_code: z.string().max(40),
  verification_uri: z.url({ protocol: /^https?$/ }),
  expires_in: z.coerce.number(),
  interval: z.coerce.number().default(5),
});

const Refusal = z.object({ error: z.string().regex(/^\w{1,60}$/) });

export async function refresh({
  tokenUrl,
  clientId,
  clientSecret,
  refreshToken,
}: OAuth): Promise<z.infer<typeof Tokens>> {
  const answer = await post(tokenUrl, Tokens, {
    grant_type: 'refresh_token',
    refresh_token: refreshToken,
    client_id: clientId,
    ...(clientSecret && { client_secret: clientSecret }),
  });
  if ('error' in answer) throw new NeedsOwner(`The sign-in has expired or was withdrawn (${answer.error}).`);
  return answer;
}

export async function signInByCode({ clientId, authority }: MicrosoftApp, signal: AbortSignal): Promise<DeviceSignIn> {
  const tokenUrl = `${authority}/oauth2/v2.0/token`;
  const device = await post(`${authority}/oauth2/v2.0/devicecode`, Device, { client_id: clientId, scope: SCOPE });
  if ('error' in device) {
    throw new Fault(
      `Microsoft gave no code (${device.error}). An admin must check SAYSO_MICROSOFT_CLIENT_ID and SAYSO_MICROSOFT_TENANT, and allow public client flows for the app.`,
    );
  }
  const request = {
    grant_type: 'urn:ietf:params:oauth:grant-type:device_code',
    client_id: clientId,
    device_code: device.device_code,
  };
  const poll = async (): Promise<OAuth> => {
    for (let waited = 0, wait = Math.max(1, device.interval); waited < device.expires_in; waited += wait) {
      await sleep(wait * 1_000, undefined, { signal });
      // One lost request must not cost the person their sign-in.
      const answer = await post(tokenUrl, Tokens, request).catch(() => ({ error: 'authorization_pending' }));
      if (!('error' in answer)) {
        if (!answer.refresh_token)
          throw new Fault('Microsoft gave no lasting sign-in. The app needs the offline_access permission.');
        return { tokenUrl, clientId, refreshToken: answer.refresh_token };
      }
      if (answer.error === 'slow_down') wait += SLOW_DOWN_SECONDS;
      else if (answer.error !== 'authorization_pending')
        throw new Fault(
          `Microsoft did not sign you in (${answer.error}). Try again, or ask its admin whether signing in by code is blocked.`,
        );
    }
    throw new Fault('The code expired before it was used. Connect the mailbox again for a new one.');
  };
  return { url: device.verification_uri, code: device.user_code, granted: poll() };
}

async function post<Answer>(
  url: string,
  shape: z.ZodType<Answer>,
  fields: Record<string, string>,
): Promise<Answer | z.infer<typeof Refusal>> {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, { method: 'POST', body: new URLSearchParams(fields), redirect: 'error', signal });
    const isRefusal = response.status === 400 || response.status === 401;
    return (isRefusal ? Refusal : shape).parse(await response.json());
  } catch (error) {
    throw new Fault(`The sign-in service at ${new URL(url).host} cannot be reached, or gave no usable answer.`, {
      cause: error,
    });
  }
}
