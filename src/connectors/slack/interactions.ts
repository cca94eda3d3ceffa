import { z } from 'zod';
import { click } from '../../bot/clicks.js';
import { heldCall } from '../../bot/gate/approvals.js';
import { VERBS } from '../../bot/message.js';
import type { Person } from '../../bot/people.js';
import { notice } from '../../bot/say.js';
import { Fault } from '../../guard/fault.js';
import { printPlain } from '../../guard/outgoing/print.js';
import type { Workspace } from './workspace.js';
import { editedText, renderModal } from './write/card.js';
import { plainSections, plainText } from './write/elements.js';
import { offerBlocks } from './write/message.js';
import type { Poster } from './write/poster.js';

const Sender = z.object({ id: z.string() });
const Verb = z
  .string()
  .transform((id) => id.replace(/^sayso:/, ''))
  .pipe(z.enum([...VERBS, 'edit', 'open']));

const ButtonClick = z.object({
  user: Sender,
  trigger_id: z.string().optional(),
  channel: z.object({ id: z.string() }).nullish(),
  message: z
    .object({
      ts: z.string(),
      thread_ts: z.string().optional(),
      blocks: z.array(z.looseObject({ type: z.string(), block_id: z.string().optional() })).optional(),
    })
    .nullish(),
  actions: z.tuple([z.object({ action_id: Verb, block_id: z.string().optional(), value: z.string() })], z.unknown()),
});

const Submission = z.object({
  user: Sender,
  view: z.object({
    private_metadata: z.string(),
    state: z.object({ values: z.record(z.string(), z.record(z.string(), z.object({ value: z.string().nullish() }))) }),
  }),
});

/** Clicks and modals. Slack vouches for who clicked, and the core decides whether that counts. */
export class Interactions {
  constructor(
    private readonly workspace: Workspace,
    private readonly poster: Poster,
  ) {}

  async onButton(body: unknown): Promise<void> {
    const clicked = ButtonClick.parse(body);
    try {
      await this.#button(clicked);
    } catch (error) {
      const { user, channel, message } = clicked;
      const to = channel
        ? { door: 'slack', channel: channel.id, thread: message?.thread_ts, onlyFor: user.id }
        : { door: 'slack', user: user.id };
      await this.poster.deliver(to, notice(this.workspace.core.scrubber, this.#sentenceFor(error)), {
        key: `click:${user.id}`,
      });
    }
  }

  /** Gives what Slack should do with the modal: nothing to close it, or an error to show in it. */
  async onSubmit(body: unknown): Promise<object | undefined> {
    const { user, view } = Submission.parse(body);
    try {
      const text = editedText(view.state.values);
      await click(this.workspace.core, await this.#person(user.id), {
        verb: 'approve',
        target: view.private_metadata,
        text,
      });
      return undefined;
    } catch (error) {
      const sentence = this.#sentenceFor(error);
      const box = Object.keys(view.state.values).sort()[0];
      if (box) return { response_action: 'errors', errors: { [box]: sentence } };
      return {
        response_action: 'update',
        view: { type: 'modal', title: plainText('Not approved'), blocks: plainSections(sentence) },
      };
    }
  }

  async #button({ user, trigger_id, channel, message, actions: [action] }: z.infer<typeof ButtonClick>): Promise<void> {
    const { core, api } = this.workspace;
    const person = await this.#person(user.id);
    const { action_id: verb, value: target } = action;
    if (verb === 'edit' || verb === 'open') {
      const { item } = await heldCall(core, person, target);
      return api.send('views.open', { trigger_id, view: renderModal(item, verb === 'edit') });
    }
    const outcome = await click(core, person, { verb, target });
    const prefix = /^offer:\d+:/.exec(action.block_id ?? '')?.[0];
    if (!outcome || !prefix || !channel || !message?.blocks) return;
    const blocks = message.blocks.flatMap((block) => {
      if (block.block_id === action.block_id) return offerBlocks(outcome, prefix);
      return block.block_id?.startsWith(prefix) ? [] : [block];
    });
    await this.poster.update(channel.id, message.ts, { blocks, text: printPlain(outcome.text.blocks) });
  }

  async #person(userId: string): Promise<Person> {
    this.workspace.channels.refresh();
    const person = await this.workspace.users.person(userId);
    if (!person) throw new Fault('I only work for members of the workspace that installed me.');
    return person;
  }

  #sentenceFor(error: unknown): string {
    if (error instanceof Fault) return error.message;
    this.workspace.core.log.error({ err: error }, 'A click failed');
    return 'Something went wrong on my side. Try that again.';
  }
}
