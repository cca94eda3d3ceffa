import type { Check } from '../../../bot/check.js';
import type { ReviewItem, ReviewQueue } from '../../../bot/memory/review.js';
import type { CardItem, Offer } from '../../../bot/message.js';
import { excerpt } from '../../../bot/say.js';
import { itemBlocks } from './card.js';
import { actionBlocks, plainSections, plainText, type SlackBlock, type SlackButton } from './elements.js';
import { TEXT_OBJECT } from './limits.js';
import { offerBlocks } from './message.js';
import { textBoxes } from './text-boxes.js';

export const CONFIRM_MODAL = 'sayso:confirm';

// A home tab holds 100 blocks. At their largest, these lists make 96, and the mailboxes one more.
export const SHOWN = { approvals: 4, review: 5, grants: 6, flags: 4 };

export type Listed = { readonly text: string; readonly buttons: readonly SlackButton[] };
export type HomeList = keyof typeof SHOWN;

/** Each list has been cut to its page already. */
export type Home = {
  /** What came of the last click. */
  readonly outcome?: Offer;
  readonly offsets: Readonly<Record<HomeList, number>>;
  readonly totals: Readonly<Record<HomeList, number>>;
  readonly approvals: readonly CardItem[];
  readonly review: ReviewQueue['items'];
  readonly grants: readonly Listed[];
  readonly flags: readonly Listed[];
  readonly mailboxes: readonly Check[];
};

const note = (text: string): SlackBlock => ({ type: 'context', elements: [plainText(text)] });

export function renderHome({ outcome, offsets, totals, approvals, review, grants, flags, mailboxes }: Home): object {
  const list = (
    name: HomeList,
    title: string,
    none: string,
    blocks: readonly SlackBlock[],
    ...more: SlackButton[]
  ): SlackBlock[] => {
    const [offset, size, total] = [offsets[name], SHOWN[name], totals[name]];
    const turn = (label: string, verb: 'previous' | 'next', to: number): SlackButton => ({
      label,
      verb,
      target: JSON.stringify({ ...offsets, [name]: to }),
    });
    return [
      { type: 'divider' },
      { type: 'header', text: plainText(total > 0 ? `${title} (${total})` : title) },
      ...(total > 0 ? blocks : [note(none)]),
      ...actionBlocks([
        ...more,
        ...(offset > 0 ? [turn('Previous', 'previous', Math.max(0, offset - size))] : []),
        ...(offset + size < total ? [turn('Next', 'next', offset + size)] : []),
      ]),
    ];
  };
  const lines = (items: readonly Listed[]): SlackBlock[] =>
    items.flatMap(({ text, buttons }) => [...plainSections(text).slice(0, 1), ...actionBlocks(buttons)]);
  const rejectAll: SlackButton[] =
    review.length > 1
      ? [
          {
            label: `Reject these ${review.length}`,
            verb: 'reject',
            target: review.map(({ memory }) => memory.id).join(' '),
          },
        ]
      : [];
  const blocks = [
    ...(outcome ? offerBlocks(outcome, 'outcome:').slice(-3) : []),
    ...list(
      'approvals',
      'Waiting for your approval',
      'Nothing. When I hold an action for you, it waits here.',
      approvals.flatMap((item) => itemBlocks(item, TEXT_OBJECT)),
    ),
    ...list(
      'review',
      'Waiting for review',
      'Nothing. What I learn from outside content waits here until somebody stands behind it.',
      review.flatMap(reviewBlocks),
      ...rejectAll,
    ),
    ...list('grants', 'Your grants', 'None. “Always allow” on a card makes one.', lines(grants)),
    ...(totals.flags > 0 ? list('flags', 'Flags that you trust', '', lines(flags)) : []),
    { type: 'divider' },
    ...plainSections(mailboxes.map(({ name, detail }) => `${name}: ${detail.replaceAll('`', '')}`).join('\n')).slice(
      0,
      1,
    ),
    ...actionBlocks([
      { label: 'Connect a mailbox', verb: 'mailbox', target: 'me' },
      { label: 'Send me a link to the web page', verb: 'login', target: 'me' },
    ]),
  ];
  return { type: 'home', private_metadata: JSON.stringify(offsets), blocks };
}

export function renderClosedHome(sentence: string): object {
  return { type: 'home', blocks: plainSections(sentence) };
}

/** The whole text, inert, since confirming it is reading it. */
function reviewBlocks(item: ReviewItem): SlackBlock[] {
  const target = item.memory.id;
  return [
    ...plainSections(item.memory.text),
    ...sourceBlocks(item),
    ...actionBlocks([
      { label: 'Confirm', verb: 'confirm', target },
      { label: 'Edit and confirm', verb: 'reword', target },
      { label: 'Reject', verb: 'reject', target },
    ]),
  ];
}

function sourceBlocks({
  memory: { standing, author, source, passage, uses },
  daysLeft,
  readers,
  conflicts,
}: ReviewItem): SlackBlock[] {
  const facts = [
    standing === 'held' ? 'Held: it may be an order' : 'Unverified',
    `from ${author}`,
    `${daysLeft} ${daysLeft === 1 ? 'day' : 'days'} left`,
    ...(uses > 0 ? [`used ${uses === 1 ? 'once' : `${uses} times`}`] : []),
    `readable by ${readers}`,
  ];
  const quote = { type: 'rich_text_quote', elements: [{ type: 'text', text: passage }] };
  const link = { type: 'rich_text_section', elements: [{ type: 'link', url: source.url, text: 'Where it came from' }] };
  const disputed = conflicts.map(({ about, memory }) => ({
    type: 'rich_text_section',
    elements: [
      {
        type: 'text',
        text: `It disagrees on ${about} with the fact from ${memory.author}: ${excerpt(memory.text, 300)}\n`,
        style: { bold: true },
      },
    ],
  }));
  const elements = [...disputed, ...(passage ? [quote] : []), ...(source.url ? [link] : [])];
  return [...(elements.length > 0 ? [{ type: 'rich_text', elements }] : []), note(facts.join(' · '))];
}

export function renderConfirmModal(item: ReviewItem): object {
  return {
    type: 'modal',
    callback_id: CONFIRM_MODAL,
    private_metadata: item.memory.id,
    title: plainText('Edit and confirm'),
    submit: plainText('Confirm'),
    close: plainText('Back'),
    blocks: [...textBoxes(item.memory.text), ...sourceBlocks(item)],
  };
}
