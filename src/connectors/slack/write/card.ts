import type { Card, CardItem } from '../../../bot/message.js';
import { chunk } from '../../../guard/chunk.js';
import { actionBlocks, plainSections, plainText, type SlackBlock, type SlackButton } from './elements.js';
import { MESSAGE_TOTAL, TEXT_OBJECT } from './limits.js';
import type { Post } from './message.js';
import { textBoxes } from './text-boxes.js';

const MODAL = 'sayso:call';

export function renderCard({ items, all }: Card): Post {
  const room = Math.min(TEXT_OBJECT, MESSAGE_TOTAL / items.length);
  const held = items.filter(({ state }) => state === 'held');
  const waiting = held.length;
  return {
    blocks: [
      ...items.flatMap((item, index) => [...(index > 0 ? [{ type: 'divider' }] : []), ...itemBlocks(item, room)]),
      ...actionBlocks(all && held.every((item) => fitsIn(item, room)) ? [all] : []),
    ],
    text:
      waiting > 0
        ? `Waiting for your approval: ${waiting} ${waiting === 1 ? 'action' : 'actions'}.`
        : 'Nothing here is waiting for you any more.',
  };
}

function fitsIn({ lines, call }: CardItem, room: number): boolean {
  return lines.join('\n').length + call.length <= room;
}

/** Nobody approves what they have not been shown, so a call that does not fit can be approved only in its modal. */
export function itemBlocks(item: CardItem, room: number): SlackBlock[] {
  const held = item.state === 'held';
  const fits = fitsIn(item, room);
  const edit: SlackButton[] =
    held && item.editable !== undefined ? [{ label: 'Edit', verb: 'edit', target: item.id }] : [];
  const choices =
    held && !fits
      ? [
          { label: 'Open', verb: 'open', target: item.id } as const,
          ...item.buttons.filter(({ verb }) => verb === 'draft'),
        ]
      : item.buttons.filter(({ verb }) => verb !== 'deny');
  const tooLong = `${item.lines[0]}\nIt is too long to show here.${held ? ' Open it to read all of it and approve.' : ''}`;
  return [
    { type: 'header', text: plainText(`${held ? 'Approve? ' : ''}${item.title}`.slice(0, 150)) },
    ...(fits ? [...plainSections(item.lines.join('\n')), ...preformatted(item.call)] : plainSections(tooLong)),
    ...(item.outcome ? [{ type: 'context', elements: [plainText(item.outcome)] }] : []),
    ...actionBlocks([...choices, ...edit, ...item.buttons.filter(({ verb }) => verb === 'deny')]),
  ];
}

/** The whole call. With `editing`, its text stands in boxes, as many as it takes. */
export function renderModal(item: CardItem, editing: boolean): object {
  const text = editing ? item.editable : undefined;
  const shown = text === undefined ? item.call : item.call.slice(0, -text.length);
  return {
    type: 'modal',
    callback_id: MODAL,
    private_metadata: item.id,
    title: plainText(item.title.slice(0, 24)),
    submit: plainText(item.buttons.find(({ verb }) => verb === 'approve')?.label ?? 'Approve'),
    close: plainText('Back'),
    blocks: [...plainSections(item.lines.join('\n')), ...preformatted(shown), ...textBoxes(text ?? '')],
  };
}

function preformatted(text: string): SlackBlock[] {
  const part = (piece: string): object => ({
    type: 'rich_text_preformatted',
    elements: [{ type: 'text', text: piece }],
  });
  return chunk(text, TEXT_OBJECT).map((piece) => ({ type: 'rich_text', elements: [part(piece)] }));
}
