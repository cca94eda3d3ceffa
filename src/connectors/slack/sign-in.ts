import type { Person } from '../../bot/people.js';
import { notice } from '../../bot/say.js';
import { LINK_MINUTES, signInLink } from '../../bot/sign-ins.js';
import { newId } from '../../store/ids.js';
import type { Workspace } from './workspace.js';

export const ASKS_TO_SIGN_IN = /^(?:please )?(?:log[ -]?in|sign[ -]?in)(?: link)?(?:,? please)?[.!]?$/i;

const LOCAL_ONLY =
  ' It opens only on the machine where I run, until an admin sets SAYSO_URL. What waits for you is also in my Home tab.';

/** Straight to the person's DM, and not through the outbox: the link is a credential, so it is stored nowhere. */
export async function sendSignInLink(
  { core, poster }: Workspace,
  person: Person,
  user: string,
  thread?: string,
): Promise<void> {
  const link = { words: 'Sign in to Sayso', url: await signInLink(core, person, 'slack') };
  const message = notice(core.scrubber, [
    link,
    `. The link works once, for ${LINK_MINUTES} minutes. Do not pass it on.`,
    ...(/^http:\/\/(?:localhost|127\.|\[::1])/.test(core.pageUrl) ? [LOCAL_ONLY] : []),
  ]);
  await poster.deliver({ door: 'slack', user, thread }, message, { key: newId('o') });
}
