import type { Message, Offer } from '../../../bot/message.js';
import { printPlain } from '../../../guard/outgoing/print.js';
import { actionBlocks, mrkdwnObjects, type SlackBlock } from './elements.js';
import { MESSAGE_BLOCKS, MESSAGE_TOTAL } from './limits.js';
import { richText } from './rich-text.js';
import { splitMessage } from './split.js';

/** One Slack message. `text` says all that the blocks do, for notifications and in case the blocks are refused. */
export type Post = { readonly blocks: readonly SlackBlock[]; readonly text: string };

export function renderMessage({ text, footer, offers }: Message): Post[] {
  const posts: Post[] = splitMessage(text.blocks).map((blocks) => ({
    blocks: richText(blocks),
    text: printPlain(blocks),
  }));
  const notes = (footer ? mrkdwnObjects(footer) : []).map((element) => ({ type: 'context', elements: [element] }));
  const extras: Post[] = [
    ...offers.map((offer, index) => ({
      blocks: offerBlocks(offer, `offer:${index}:`),
      text: printPlain(offer.text.blocks),
    })),
    ...notes.map((note, index) => ({ blocks: [note], text: index === 0 && footer ? printPlain(footer.blocks) : '' })),
  ];
  for (const extra of extras) {
    const last = posts.at(-1);
    const blocks = [...(last?.blocks ?? []), ...extra.blocks];
    const fits =
      last &&
      blocks.length <= MESSAGE_BLOCKS &&
      last.text.length + JSON.stringify(extra.blocks).length <= MESSAGE_TOTAL;
    if (fits && extra.text !== '') posts[posts.length - 1] = { blocks, text: `${last.text}\n\n${extra.text}` };
    else posts.push({ ...extra, text: extra.text || '(continued)' });
  }
  return posts;
}

/** Its blocks share `prefix` in their ids, so that a click can replace this offer and leave the rest of the message. */
export function offerBlocks({ text, buttons }: Offer, prefix: string): SlackBlock[] {
  const blocks = [
    ...mrkdwnObjects(text).map((object) => ({ type: 'section', text: object })),
    ...actionBlocks(buttons),
  ];
  return blocks.map((block, index) => ({ ...block, block_id: `${prefix}${index}` }));
}
