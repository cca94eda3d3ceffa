import type { Button } from '../../../bot/message.js';
import { chunk } from '../../../guard/chunk.js';
import type { Checked } from '../../../guard/outgoing/check.js';
import { TEXT_OBJECT } from './limits.js';

export type SlackBlock = { readonly type: string; readonly block_id?: string; readonly [field: string]: unknown };

/** What Slack's own surfaces do besides the core's verbs: modals, and the home tab's review queue and paging. */
export const OWN_VERBS = [
  'edit',
  'open',
  'confirm',
  'reword',
  'reject',
  'login',
  'mailbox',
  'next',
  'previous',
] as const;

export type SlackButton = Omit<Button, 'verb'> & { readonly verb: Button['verb'] | (typeof OWN_VERBS)[number] };

/** Unescaped, these three make mentions, pings and links. */
export function escapeText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

export function plainText(text: string): object {
  return { type: 'plain_text', text, emoji: false };
}

/** Inert: Slack neither formats nor links plain text. Without `expand`, it may fold the end away behind "see more". */
export function plainSections(text: string): SlackBlock[] {
  return chunk(text, TEXT_OBJECT).map((piece) => ({ type: 'section', text: plainText(piece), expand: true }));
}

/** Code's own lines as text objects. `verbatim` keeps Slack from making links and mentions of its own. */
export function mrkdwnObjects({ blocks }: Checked): object[] {
  const spans = blocks.flatMap((block, index) =>
    block.type === 'table' ? [] : [...(index > 0 ? [{ text: '\n' }] : []), ...block.spans],
  );
  const pieces = spans.flatMap((span) => {
    const link =
      'url' in span && span.url
        ? `<${escapeText(span.url).replaceAll('|', '%7C')}|${escapeText(span.text)}>`
        : undefined;
    // Escaping can make a piece five times as long.
    return link && link.length <= TEXT_OBJECT ? [link] : chunk(span.text, TEXT_OBJECT / 5).map(escapeText);
  });
  const texts = [''];
  for (const piece of pieces) {
    if ((texts.at(-1) ?? '').length + piece.length > TEXT_OBJECT) texts.push('');
    texts[texts.length - 1] += piece;
  }
  return texts.filter((text) => text.trim()).map((text) => ({ type: 'mrkdwn', text, verbatim: true }));
}

export function actionBlocks(buttons: readonly SlackButton[]): SlackBlock[] {
  const elements = buttons.map(({ label, verb, target }) => ({
    type: 'button',
    text: plainText(label),
    action_id: `sayso:${verb}`,
    value: target,
    ...((verb === 'approve' || verb === 'confirm') && { style: 'primary' }),
    ...(verb === 'deny' && { style: 'danger' }),
  }));
  return elements.length > 0 ? [{ type: 'actions', elements }] : [];
}
