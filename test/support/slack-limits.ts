// What Slack refuses, from its documentation and from reports of its behaviour.

function* nodesOf(value) {
  if (typeof value !== 'object' || value === null) return;
  if (!Array.isArray(value)) yield value;
  for (const inner of Object.values(value)) yield* nodesOf(inner);
}

export function nodesIn(value) {
  return [...nodesOf(value)];
}

/** The error that Slack would answer these blocks with, if any. */
export function blockError(blocks, most = 50) {
  if (blocks === undefined) return undefined;
  const nodes = nodesIn(blocks);
  const texts = nodes.filter((node) => typeof node.text === 'string');
  const ids = blocks.flatMap((block) => block.block_id ?? []);
  const distinct = (list) => new Set(list).size === list.length;
  const invalid = [
    blocks.length > most,
    !distinct(ids),
    blocks.filter(({ type }) => type === 'table').length > 1,
    texts.some(({ text }) => text === ''),
    texts.some(({ type, text }) => (type === 'mrkdwn' || type === 'plain_text') && text.length > 3000),
    nodes.some(({ elements }) => elements?.length === 0),
    nodes.some(({ type, text }) => type === 'header' && text.text.length > 150),
    nodes.some(({ type, elements }) => type === 'context' && elements.length > 10),
    nodes.some(
      ({ type, elements }) =>
        type === 'actions' && (elements.length > 25 || !distinct(elements.map((e) => e.action_id))),
    ),
    nodes.some(({ type, text, value }) => type === 'button' && (text.text.length > 75 || value.length > 2000)),
    nodes.some(({ initial_value }) => initial_value?.length > 3000),
    nodes.some(({ type, rows }) => type === 'table' && (rows.length > 100 || rows.some((row) => row.length > 20))),
  ];
  if (invalid.includes(true)) return 'invalid_blocks';
  const total = texts.reduce((sum, { text }) => sum + text.length, 0);
  return most === 50 && total > 13_200 ? 'msg_blocks_too_long' : undefined;
}

/** The words that a person sees in a message or a modal. */
export function wordsOf({ blocks, text }) {
  if (!blocks) return text;
  const words = (node) => {
    if (Array.isArray(node)) return node.map(words).join('\n');
    if (typeof node.text === 'string') return node.text;
    const glue = /^rich_text_(section|quote|preformatted)$/.test(node.type) ? '' : '\n';
    return (node.elements ?? node.rows ?? [node.text ?? node.element ?? { text: node.initial_value ?? '' }])
      .map(words)
      .join(glue);
  };
  return words(blocks.filter(({ type }) => type !== 'actions'));
}

/** Every URL that Slack would make live in a message, counting the ones that it finds in text by itself. */
export function liveLinksOf(message) {
  const nodes = nodesIn(message.blocks);
  const markup = [message.text ?? '', ...nodes.filter(({ type }) => type === 'mrkdwn').map(({ text }) => text)].join(
    ' ',
  );
  const found =
    markup
      .replaceAll('&gt;', ' ')
      .replaceAll('&amp;', '&')
      .match(/https?:\/\/[^\s|>]+/g) ?? [];
  return [...new Set([...nodes.flatMap(({ url, image_url }) => url ?? image_url ?? []), ...found])];
}

export function pings(message) {
  const nodes = nodesIn(message.blocks);
  const markup = [message.text ?? '', ...nodes.filter(({ type }) => type === 'mrkdwn').map(({ text }) => text)].join(
    ' ',
  );
  const automatic = message.parse !== 'none' || nodes.some(({ type, verbatim }) => type === 'mrkdwn' && !verbatim);
  return (
    /<[!@]/.test(markup) || automatic || nodes.some(({ type }) => ['broadcast', 'usergroup', 'user'].includes(type))
  );
}
