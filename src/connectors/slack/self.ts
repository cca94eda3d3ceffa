import { z } from 'zod';
import { Fault } from '../../guard/fault.js';
import type { SlackApi } from './api.js';

/** Who Sayso is in the workspace. */
export type Self = {
  readonly userId: string;
  readonly botId?: string;
  readonly teamId: string;
  /** The workspace's web address, with a closing slash. */
  readonly url: string;
  /** Undefined where Slack does not list them. */
  readonly scopes?: readonly string[];
};

const Auth = z.object({
  user_id: z.string(),
  bot_id: z.string().optional(),
  team_id: z.string(),
  url: z.string().default('https://slack.com/'),
  response_metadata: z.object({ scopes: z.array(z.string()).optional() }).optional(),
});

export async function whoAmI(api: SlackApi): Promise<Self> {
  try {
    const { user_id, bot_id, team_id, url, response_metadata } = await api.call('auth.test', {}, Auth);
    return {
      userId: user_id,
      botId: bot_id,
      teamId: team_id,
      url: url.replace(/\/?$/, '/'),
      scopes: response_metadata?.scopes,
    };
  } catch (error) {
    if (error instanceof Fault) throw error;
    const setting = api.settings.apiUrl ? ' and SLACK_API_URL' : '';
    throw new Fault(`Slack cannot be reached. Check the network${setting}, and start again.`, { cause: error });
  }
}

export function permalink(self: Self, channel: string, ts: string, thread?: string): string {
  const inThread = thread && thread !== ts ? `?thread_ts=${thread}&cid=${channel}` : '';
  return `${self.url}archives/${channel}/p${ts.replace('.', '')}${inThread}`;
}
