import { type Passage, splitPassages } from '../../../guard/own-words.js';

// Block Kit grows new kinds every year, so this reads it loosely: whatever has words in a known field is kept.
type Node = { readonly [field: string]: unknown };

const MAX_DEPTH = 12;
const CHILDREN = ['title', 'text', 'fields', 'elements', 'accessory', 'description', 'alt_text'];

function isNode(value: unknown): value is Node {
  return typeof value === 'object' && value !== null;
}

function nodesIn(value: unknown): Node[] {
  return Array.isArray(value) ? value.filter(isNode) : [];
}

function stringIn(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Slack's own markup as plain text. Mentions stay as `<@U…>` and `<#C…>`, since naming them takes a call to Slack. */
export function readMrkdwn(text: string): string {
  return text
    .replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (token, target: string, words?: string) => {
      if (target.startsWith('@') || target.startsWith('#')) return token;
      if (target.startsWith('!')) return words ?? `@${target.slice(1)}`;
      // Slack escapes every other bracket, but a program that writes an export may not.
      return /^[a-z][\w+.-]*:\S/i.test(target) ? link(target, words) : token;
    })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}

function link(url: string, words?: string): string {
  if (!words || words === url) return url.replace(/^mailto:/, '');
  return url === `mailto:${words}` || url === `http://${words}` ? words : `${words} (${url})`;
}

/** A person's message. Their client writes it as rich text, which says exactly what is a quote and what is code. */
export function readPassages(text: string, blocks: unknown): Passage[] {
  const all = nodesIn(blocks);
  const typed = all.some(({ type }) => type === 'rich_text') ? [] : splitPassages(readMrkdwn(text));
  const parts = all.flatMap((block): Passage[] => {
    if (block.type !== 'rich_text') return [{ kind: 'quote', text: readBlocks([block]) }];
    return nodesIn(block.elements).flatMap((part): Passage[] => {
      const words = wordsOf(part, 0);
      if (part.type === 'rich_text_preformatted') return [{ kind: 'code', text: words }];
      // A list with a border stands inside a quote.
      const isOwn = part.type === 'rich_text_section' || (part.type === 'rich_text_list' && !part.border);
      return isOwn ? splitPassages(words) : [{ kind: 'quote', text: words }];
    });
  });
  return [
    ...typed,
    ...parts.filter((part) => part.text.trim() !== '' && !typed.some(({ text }) => text === part.text)),
  ];
}

export function readBlocks(blocks: unknown): string {
  return nodesIn(blocks)
    .map((block) => wordsOf(block, 0).trim())
    .filter(Boolean)
    .join('\n');
}

function wordsOf(node: Node, depth: number): string {
  if (depth > MAX_DEPTH) return '';
  const inner = (value: unknown): string[] => nodesIn(value).map((child) => wordsOf(child, depth + 1));
  switch (node.type) {
    case 'text':
      return isNode(node.style) && node.style.code ? `\`${stringIn(node.text)}\`` : stringIn(node.text);
    case 'mrkdwn':
      return readMrkdwn(stringIn(node.text));
    case 'link':
      return link(stringIn(node.url), stringIn(node.text));
    case 'user':
      return `<@${stringIn(node.user_id)}>`;
    case 'channel':
      return `<#${stringIn(node.channel_id)}>`;
    case 'usergroup':
      return `@${stringIn(node.usergroup_id)}`;
    case 'broadcast':
      return `@${stringIn(node.range)}`;
    case 'emoji':
      return `:${stringIn(node.name)}:`;
    case 'date':
      return stringIn(node.fallback);
    case 'rich_text_section':
    case 'rich_text_quote':
    case 'rich_text_preformatted':
      return inner(node.elements).join('');
    case 'rich_text_list':
      return inner(node.elements)
        .map((item, index) => `${node.style === 'ordered' ? `${index + 1}.` : '-'} ${item}`)
        .join('\n');
    case 'table':
      return nodesIn(node.rows)
        .map((row) => `| ${inner(row).join(' | ')} |`)
        .join('\n');
    default:
      return CHILDREN.flatMap((field) => {
        const value = node[field];
        return typeof value === 'string' ? value : inner(Array.isArray(value) ? value : [value]);
      })
        .filter(Boolean)
        .join('\n');
  }
}
