import type { Address } from '../../../bot/door.js';
import { type SlackApi, SlackRefusal } from '../api.js';

const UNAVAILABLE = new Set([
  'not_authorized',
  'missing_scope',
  'unknown_method',
  'feature_disabled',
  'not_allowed_token_type',
]);

/** Shows that a run is working: the agent view's status, with its Stop button, or else a reaction. */
export class Progress {
  readonly #unavailable = new Set<string>();

  constructor(private readonly api: SlackApi) {}

  async show({ channel, thread, asked }: Address, working: boolean): Promise<void> {
    // A status that is not set back stays for an hour.
    const status = { channel_id: channel, thread_ts: thread, status: working ? 'processing' : 'active' };
    if (thread && (await this.#try('agents.sessions.setStatus', status))) return;
    if (asked)
      await this.#try(working ? 'reactions.add' : 'reactions.remove', { channel, timestamp: asked, name: 'eyes' });
  }

  async #try(method: string, args: Record<string, unknown>): Promise<boolean> {
    if (this.#unavailable.has(method)) return false;
    try {
      await this.api.send(method, args);
      return true;
    } catch (error) {
      if (!(error instanceof SlackRefusal)) throw error;
      if (UNAVAILABLE.has(error.code)) this.#unavailable.add(method);
      return false;
    }
  }
}
