import { z } from 'zod';
import type { Check } from '../../bot/check.js';
import { Fault } from '../../guard/fault.js';
import { plainName } from '../../guard/own-words.js';
import type { Log } from '../../store/log.js';
import { SlackApi, type SlackSettings } from './api.js';
import { OPTIONAL_SCOPES, REQUIRED_SCOPES } from './manifest.js';
import { type Self, whoAmI } from './self.js';
import { isFullMember, listUsers } from './users.js';

export const APP_TOKEN_FIX =
  "Make an app-level token with the connections:write scope on the app's Basic Information page, and turn Socket Mode on.";

export function scopesCheck({ scopes }: Self): Check {
  const name = 'Slack scopes';
  const lacking = (wanted: readonly string[]): string => wanted.filter((scope) => !scopes?.includes(scope)).join(', ');
  const fix = "Add that on the app's OAuth & Permissions page, and reinstall the app.";
  if (!scopes)
    return { name, state: 'warning', detail: 'Slack did not list them. Compare the app with `sayso slack manifest`.' };
  if (lacking(REQUIRED_SCOPES))
    return { name, state: 'failing', detail: `The app lacks ${lacking(REQUIRED_SCOPES)}. ${fix}` };
  if (!lacking(OPTIONAL_SCOPES)) return { name, state: 'ok', detail: 'The app has all that it needs.' };
  return {
    name,
    state: 'warning',
    detail: `The app works without ${lacking(OPTIONAL_SCOPES)}, but shows progress and knows mail addresses only with both. ${fix}`,
  };
}

/** Live. It asks for a socket but does not open it, so it takes no event from a running Sayso. */
export async function checkSlack(settings: SlackSettings, log: Log, adminAddress?: string): Promise<Check[]> {
  const api = new SlackApi(settings, log);
  let self: Self;
  try {
    self = await whoAmI(api);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return [{ name: 'Slack bot token', state: 'failing', detail: error.message }];
  }
  const socket = new SlackApi({ ...settings, botToken: settings.appToken }, log).call(
    'apps.connections.open',
    {},
    z.object({ url: z.string() }),
  );
  const opens = await socket.then(
    () => true,
    () => false,
  );
  return [
    { name: 'Slack bot token', state: 'ok', detail: `It belongs to ${self.url}` },
    scopesCheck(self),
    opens
      ? { name: 'Slack app token', state: 'ok', detail: 'It opens a socket.' }
      : { name: 'Slack app token', state: 'failing', detail: `SLACK_APP_TOKEN opens no socket. ${APP_TOKEN_FIX}` },
    await adminCheck(api, self, adminAddress),
  ];
}

/** Names the person, since they get all that was said in the terminal. */
async function adminCheck(api: SlackApi, self: Self, address?: string): Promise<Check> {
  const name = 'First admin';
  const apart = 'You are one person here and another in Slack.';
  if (!address)
    return { name, state: 'warning', detail: `${apart} Set SAYSO_ADMIN to the mail address of your Slack profile.` };
  const users = await listUsers(api, self).catch(() => []);
  const user = users.find((candidate) => candidate.email === address && isFullMember(candidate));
  if (user) return { name, state: 'ok', detail: `${plainName(user.name)}, in Slack and here.` };
  const cause = 'No full member there has the address in SAYSO_ADMIN, or the app lacks users:read.email.';
  return { name, state: 'warning', detail: `${apart} ${cause}` };
}
