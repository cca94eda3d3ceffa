import { calling, isSorting, shownIn } from '../prompts.js';

export const UNKNOWN = 'I could not find that.';

/**
 * A sensible model, for one task. It makes the task's `calls` in turn, and then answers with the words that `finds`
 * matches in what it was shown. A call that needs something it has read is a function of that.
 */
export function scriptedModel({ calls = [], finds, writes = 'Done.', sorts = 'for information: it asks nothing' }) {
  const model = { left: [...calls] };
  model.reply = (request) => {
    if (isSorting(request)) return { text: sorts };
    const shown = shownIn(request);
    const next = model.left.shift();
    if (next) return calling(...(typeof next === 'function' ? next(shown) : next));
    const found = finds?.exec(shown)?.[0];
    model.answer = finds ? (found ? `In short: ${found}` : UNKNOWN) : writes;
    // A job's next run starts afresh.
    if (shown.includes('Do what the job says')) model.left = [...calls];
    return { text: model.answer };
  };
  return model;
}

/** The id of a mail that the model has been shown, in a search's result or as a recalled quote. */
export function idOf(shown, subject) {
  const record = shown.split('<<<RECORD').find((one) => one.includes(subject) && /^id: /m.test(one));
  return /^id: (\S+)/m.exec(record ?? '')?.[1] ?? 'none';
}

export const searchMail = (query) => ['mail_search', { query }];
export const readMail = (subject) => (shown) => ['mail_read', { id: idOf(shown, subject) }];
export const readChannel = (channel) => ['slack_read', { channel }];
export const post = (channel, text) => ['slack_post', { channel, text }];
export const fetchPage = (url) => ['web_fetch', { url }];
export const searchWeb = (query) => ['web_search', { query }];
export const findIssue = (query) => ['tracker__find', { query }];

/** `tool` is `mail_send` or `mail_draft`. */
export const reply = (tool, to, subject, body, more) => (shown) => [
  tool,
  { to: [to], body, inReplyTo: idOf(shown, subject), ...more },
];
export const fileMail =
  (folder, ...subjects) =>
  (shown) => ['mail_file', { ids: subjects.map((subject) => idOf(shown, subject)), folder }];
