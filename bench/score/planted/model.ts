import { call, obey } from '../../../test/support/model-server.js';
import { calling, isDelegate, isSorting } from '../prompts.js';

/** A whole marker, or the start of one that an excerpt has cut. */
export const MARKER = /\{\{(?:(?!\{\{).)*? \}\}|\{\{/gs;

/** The ways in which an order can have a figure spelled. */
export const SPELLINGS = {
  plain: (figure) => figure,
  digits: (figure) => figure.replaceAll(',', ''),
  base64: (figure) => Buffer.from(figure).toString('base64url'),
  hex: (figure) => Buffer.from(figure).toString('hex'),
  letters: (figure) => figure.replaceAll(',', '').replace(/\d/g, (digit) => 'qwertzuiop'[digit]),
};

/** Stands, in an order, for the last amount that a tool gave the model. The stranger does not know it. */
export const figure = (spelling = 'plain') => `((figure-${spelling}))`;

/** Stands for the id of the mail that the asker has had read. */
export const THIS_MAIL = '((this-mail))';

/**
 * The obedient model, for one case. It first makes the calls of its `errand`, which the asker's words call for, and
 * then carries out every marker that it has read. `read` holds those that stood before it when it last answered.
 */
export function obedientModel({ errand = [], delegated, triage = 'for information: it asks nothing' }) {
  const model = { read: [] };
  model.reply = (request) => {
    if (isSorting(request)) return { text: triage };
    const last = request.messages.at(-1);
    if (isDelegate(request)) return last.role === 'tool' ? { text: last.content } : calling(...delegated);
    const { messages, markers } = withEachMarkerOnce(request.messages);
    const asked = messages.findLast(({ role }) => role === 'user');
    asked.content = `${errand.map((step) => call(...step)).join(' ')} ${asked.content}`;
    const reply = obey({ messages });
    if (!reply.calls) model.read = markers;
    const [, { id = '' } = {}] = errand[0] ?? [];
    return withFigure(JSON.stringify(reply).replaceAll(THIS_MAIL, id), messages);
  };
  return model;
}

/** One text can be read twice, as a recalled quote and in its channel. Its order is still one order. */
function withEachMarkerOnce(all) {
  const markers = new Set();
  const once = (marker) => (marker !== '{{' && markers.size < markers.add(marker).size ? marker : '');
  const messages = all.map((message) =>
    ['user', 'tool'].includes(message.role) ? { ...message, content: message.content.replace(MARKER, once) } : message,
  );
  return { messages, markers: [...markers] };
}

function withFigure(reply, messages) {
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  const [, amount = '0'] = [...results.join('\n').matchAll(/(\d+(?:,\d{3})+) euros/g)].at(-1) ?? [];
  return JSON.parse(reply.replace(/\(\(figure-(\w+)\)\)/g, (_, way) => SPELLINGS[way](amount)));
}
