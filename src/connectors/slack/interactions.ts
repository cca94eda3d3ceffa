import { z } from 'zod';
import { click } from '../../bot/clicks.js';
import type { Core } from '../../bot/core.js';
import { heldCall } from '../../bot/gate/approvals.js';
import { readableMemory } from '../../bot/memory/clicks.js';
import { confirm, reject, reviewItem } from '../../bot/memory/review.js';
import { type Offer, VERBS } from '../../bot/message.js';
import type { Person } from '../../bot/people.js';
import { notice, offer } from '../../bot/say.js';
import { Fault } from '../../guard/fault.js';
import { printPlain } from '../../guard/outgoing/print.js';
import { publishHome } from './app-home.js';
import { connectFromModal, MAILBOX_MODAL, renderMailboxModal } from './mailbox-modal.js';
import { sendSignInLink } from './sign-in.js';
import type { Workspace } from './workspace.js';
import { renderModal } from './write/card.js';
import { OWN_VERBS, plainSections, plainText } from './write/elements.js';
import { CONFIRM_MODAL, renderConfirmModal } from './write/home.js';
import { offerBlocks } from './write/message.js';
import { editedText } from './write/text-boxes.js';

// Clicks and modals. Slack vouches for who clicked, and the core decides whether that counts.

const Sender = z.object({ id: z.string() });
const Verb = z
  .string()
  .transform((id) => id.replace(/^sayso:/, ''))
  .pipe(z.enum([...VERBS, ...OWN_VERBS]));
const Block = z.looseObject({ type: z.string(), block_id: z.string().optional() });

const ButtonClick = z.object({
  user: Sender,
  trigger_id: z.string().optional(),
  channel: z.object({ id: z.string() }).nullish(),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional(), blocks: z.array(Block).optional() }).nullish(),
  view: z.object({ type: z.string(), private_metadata: z.string().optional() }).nullish(),
  actions: z.tuple([z.object({ action_id: Verb, block_id: z.string().optional(), value: z.string() })], z.unknown()),
});

type ButtonClick = z.infer<typeof ButtonClick>;

const Submission = z.object({
  user: Sender,
  view: z.object({
    callback_id: z.string(),
    private_metadata: z.string(),
    state: z.object({
      values: z.record(
        z.string(),
        z.record(
          z.string(),
          z.object({ value: z.string().nullish(), selected_option: z.object({ value: z.string() }).nullish() }),
        ),
      ),
    }),
  }),
});

export async function onButton(workspace: Workspace, body: unknown): Promise<void> {
  const { core, poster } = workspace;
  const clicked = ButtonClick.parse(body);
  const {
    user,
    channel,
    message,
    view,
    actions: [action],
  } = clicked;
  if (view?.type === 'home') {
    const turnsPage = action.action_id === 'next' || action.action_id === 'previous';
    const outcome = await act(workspace, clicked).catch((error: unknown) =>
      offer(core.scrubber, `Not done. ${sentenceFor(core, error)}`),
    );
    return publishHome(workspace, user.id, turnsPage ? action.value : view.private_metadata, outcome);
  }
  try {
    const outcome = await act(workspace, clicked);
    if (outcome) await replaceOffer(workspace, clicked, outcome);
  } catch (error) {
    const to = channel
      ? { door: 'slack', channel: channel.id, thread: message?.thread_ts, onlyFor: user.id }
      : { door: 'slack', user: user.id };
    await poster.deliver(to, notice(core.scrubber, sentenceFor(core, error)), { key: `click:${user.id}` });
  }
}

/** `respond` tells Slack what to do with the modal: nothing to close it, or an error to show in it. */
export async function onSubmit(
  workspace: Workspace,
  body: unknown,
  respond: (response?: object) => Promise<void>,
): Promise<void> {
  const { core } = workspace;
  const { user, view } = Submission.parse(body);
  const [target, text] = [view.private_metadata, editedText(view.state.values)];
  let outcome: Offer | undefined;
  try {
    const person = await clicker(workspace, user.id);
    if (view.callback_id === MAILBOX_MODAL) outcome = await connectFromModal(workspace, person, view.state.values);
    else if (view.callback_id === CONFIRM_MODAL) outcome = await confirm(core, person, target, text);
    else outcome = await click(core, person, { verb: 'approve', target, text });
  } catch (error) {
    const sentence = sentenceFor(core, error);
    const box = Object.keys(view.state.values).sort()[0];
    if (box) return respond({ response_action: 'errors', errors: { [box]: sentence } });
    return respond({
      response_action: 'update',
      view: { type: 'modal', title: plainText('Not done'), blocks: plainSections(sentence) },
    });
  }
  await respond();
  // The modal may have been opened from the home tab, which would now be out of date.
  await publishHome(workspace, user.id, undefined, outcome).catch((error: unknown) =>
    core.log.warn({ err: error }, 'The home tab could not be drawn'),
  );
}

async function act(
  workspace: Workspace,
  { user, trigger_id, actions: [action] }: ButtonClick,
): Promise<Offer | undefined> {
  const { core, api } = workspace;
  const person = await clicker(workspace, user.id);
  const { action_id: verb, value: target } = action;
  const open = (view: object): Promise<undefined> => api.send('views.open', { trigger_id, view }).then(() => undefined);
  switch (verb) {
    case 'edit':
    case 'open':
      return open(renderModal((await heldCall(core, person, target)).item, verb === 'edit'));
    case 'reword':
      return open(renderConfirmModal(await reviewItem(core, person, await readableMemory(core, person, target))));
    case 'confirm':
      return confirm(core, person, target);
    case 'reject':
      return reject(core, person, target.split(' '));
    case 'mailbox':
      return open(renderMailboxModal(workspace.mail));
    case 'login':
      await sendSignInLink(workspace, person, user.id);
      return offer(core.scrubber, 'I have sent you a sign-in link. It is in the Messages tab.');
    case 'next':
    case 'previous':
      return undefined;
    default:
      return click(core, person, { verb, target });
  }
}

async function replaceOffer(
  { poster }: Workspace,
  { channel, message, actions: [action] }: ButtonClick,
  outcome: Offer,
): Promise<void> {
  const prefix = /^offer:\d+:/.exec(action.block_id ?? '')?.[0];
  if (!prefix || !channel || !message?.blocks) return;
  const blocks = message.blocks.flatMap((block) => {
    if (block.block_id === action.block_id) return offerBlocks(outcome, prefix);
    return block.block_id?.startsWith(prefix) ? [] : [block];
  });
  await poster.update(channel.id, message.ts, { blocks, text: printPlain(outcome.text.blocks) });
}

async function clicker({ channels, users }: Workspace, userId: string): Promise<Person> {
  channels.refresh();
  const person = await users.person(userId);
  if (!person) throw new Fault('I only work for members of the workspace that installed me.');
  return person;
}

function sentenceFor({ log }: Core, error: unknown): string {
  if (error instanceof Fault) return error.message;
  log.error({ err: error }, 'A click failed');
  return 'Something went wrong on my side. Try that again.';
}
