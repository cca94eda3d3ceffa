import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as bodyOf } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';
import { REQUIRED_SCOPES } from '../../src/connectors/slack/manifest.js';
import { blockError } from './slack-limits.js';

export const BOT = 'USAYSO';
export const BOT_TOKEN = ['xoxb', '1111', 'loopbackbottoken'].join('-');
export const APP_TOKEN = ['xapp', '1', 'loopbackapptoken'].join('-');

/** Small, so that every list needs its cursor. */
const PAGE = 3;

class Refusal extends Error {}
const refuse = (code) => {
  throw new Refusal(code);
};

/** Slack on loopback: the Web API over HTTP, and Socket Mode over a WebSocket. */
export class SlackServer {
  users = new Map();
  channels = new Map();
  /** Everything that stands in a channel, whoever wrote it. */
  messages = [];
  /** What the bot has posted, ephemeral messages included. */
  posts = [];
  calls = [];
  views = [];
  homes = new Map();
  files = new Map();
  scopes = [...REQUIRED_SCOPES, 'reactions:write', 'users:read.email'];
  /** By method: a function that may answer in Slack's place. */
  overrides = new Map();
  /** Given a call that has had its effect, it may say that the answer is lost. */
  losesAnswer = () => false;
  /** Timestamps then tell the real time, and events go to each socket in turn. */
  isLive = false;
  pageSize = PAGE;
  onPost = () => undefined;
  #sockets = new Set();
  #acks = new Map();
  #count = 0;
  #lastMicro = 0;
  #http = createServer((request, response) => this.#serve(request, response));

  async start() {
    this.#http.listen(0, '127.0.0.1');
    await once(this.#http, 'listening');
    this.url = `http://127.0.0.1:${this.#http.address().port}`;
    new WebSocketServer({ server: this.#http }).on('connection', (socket) => {
      this.#sockets.add(socket);
      socket.on('close', () => this.#sockets.delete(socket));
      socket.on('error', () => undefined);
      socket.on('message', (data) => {
        const { envelope_id, payload } = JSON.parse(data);
        this.#acks.get(envelope_id)?.(payload);
        this.#acks.delete(envelope_id);
      });
      socket.send(JSON.stringify({ type: 'hello' }));
    });
    return this;
  }

  close() {
    this.dropSockets();
    this.#http.closeAllConnections();
    this.#http.close();
  }

  get connections() {
    return this.#sockets.size;
  }

  dropSockets() {
    for (const socket of this.#sockets) socket.terminate();
  }

  nextTs() {
    if (this.isLive) {
      this.#lastMicro = Math.max(this.#lastMicro + 1, Date.now() * 1_000);
      return `${Math.floor(this.#lastMicro / 1e6)}.${String(this.#lastMicro % 1e6).padStart(6, '0')}`;
    }
    return `1800000000.${String(++this.#count).padStart(6, '0')}`;
  }

  directChannel(user) {
    const id = `D${user}`;
    if (!this.channels.has(id)) this.channels.set(id, { id, is_im: true, members: [user, BOT] });
    return id;
  }

  /** Resolves with the acknowledgement. */
  envelope(type, payload) {
    const envelope_id = `envelope-${++this.#count}`;
    const acknowledged = new Promise((resolve) => this.#acks.set(envelope_id, resolve));
    [...this.#sockets]
      .at(this.isLive ? this.#count % this.#sockets.size : -1)
      .send(JSON.stringify({ type, envelope_id, payload, accepts_response_payload: true }));
    return acknowledged;
  }

  event(event) {
    return this.envelope('events_api', {
      type: 'event_callback',
      team_id: 'T1',
      event_id: `Ev${++this.#count}`,
      event,
    });
  }

  /** Puts a message in a channel's history, with no event. */
  write(user, channel, text, more = {}) {
    const message = { type: 'message', user, channel, text, ts: this.nextTs(), ...more };
    this.messages.push(message);
    return message;
  }

  /** Writes a message and sends its events. A mention is sent twice, as Slack does. */
  async say(user, channel, text, more = {}) {
    const message = this.write(user, channel, text, more);
    const { is_im, is_mpim, is_private } = this.channels.get(channel);
    const channel_type = (is_im && 'im') || (is_mpim && 'mpim') || (is_private ? 'group' : 'channel');
    const parent_user_id = this.messages.find(({ ts }) => ts === message.thread_ts)?.user;
    const twin = !is_im && text.includes(`<@${BOT}>`) ? [{ ...message, type: 'app_mention' }] : [];
    await Promise.all([{ ...message, channel_type, parent_user_id }, ...twin].map((event) => this.event(event)));
    return message;
  }

  edit(message, text) {
    Object.assign(message, { text, edited: { ts: this.nextTs() } });
    return this.event({
      type: 'message',
      subtype: 'message_changed',
      hidden: true,
      channel: message.channel,
      ts: this.nextTs(),
      message,
    });
  }

  delete({ channel, ts }) {
    this.messages = this.messages.filter((message) => message.ts !== ts);
    return this.event({
      type: 'message',
      subtype: 'message_deleted',
      hidden: true,
      channel,
      ts: this.nextTs(),
      deleted_ts: ts,
    });
  }

  click(user, post, label, nth = 0) {
    const buttons = post.blocks.flatMap(({ type, block_id, elements }) =>
      type === 'actions' ? elements.map((button) => ({ ...button, block_id })) : [],
    );
    const button = buttons.filter(({ text }) => text.text === label)[nth];
    if (!button) throw new Error(`No button "${label}" among: ${buttons.map(({ text }) => text.text).join(', ')}`);
    const message = { ts: post.ts, thread_ts: post.thread_ts, blocks: post.blocks };
    const body = {
      type: 'block_actions',
      user: { id: user },
      team: { id: 'T1' },
      channel: { id: post.channel },
      trigger_id: 'trigger',
      message,
    };
    const surface = post.type === 'home' ? { view: post, channel: undefined, message: undefined } : {};
    return this.envelope('interactive', { ...body, ...surface, actions: [button] });
  }

  /** Submits a modal. `edit` changes the value of each box. */
  submit(user, view, edit = (value) => value) {
    const inputs = view.blocks.filter(({ type }) => type === 'input');
    const values = Object.fromEntries(
      inputs.map(({ block_id, element }, index) => [
        block_id,
        { [element.action_id]: { value: edit(element.initial_value, index).trim() } },
      ]),
    );
    return this.envelope('interactive', {
      type: 'view_submission',
      user: { id: user },
      team: { id: 'T1' },
      view: { ...view, state: { values } },
    });
  }

  addFile(name, mimetype, body, servedAs = mimetype) {
    const id = `F${++this.#count}`;
    const file = { id, name, mimetype, size: body.length, url_private_download: `${this.url}/files/${id}` };
    this.files.set(id, { file, body, servedAs });
    return file;
  }

  async #serve(request, response) {
    const [, area, name] = request.url.split('?')[0].split('/');
    const args = Object.fromEntries(new URLSearchParams(await bodyOf(request).catch(() => '')));
    if (!request.complete) return;
    const token = request.headers.authorization?.replace('Bearer ', '') ?? args.token;
    if (area === 'files') {
      const { body, servedAs } = this.files.get(name);
      const allowed = token === BOT_TOKEN && this.scopes.includes('files:read');
      return response
        .writeHead(200, { 'content-type': allowed ? servedAs : 'text/html' })
        .end(allowed ? body : '<html>Sign in to Slack</html>');
    }
    for (const field of ['blocks', 'view']) if (args[field]) args[field] = JSON.parse(args[field]);
    this.calls.push({ method: name, ...args });
    let answer = await this.overrides.get(name)?.(args);
    if (answer?.status) return response.writeHead(answer.status, answer.headers).end();
    try {
      if (token !== (name === 'apps.connections.open' ? APP_TOKEN : BOT_TOKEN)) refuse('invalid_auth');
      answer ??= { ok: true, ...(this.#methods[name] ?? refuse('unknown_method'))(args) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      answer = { ok: false, error: error.message };
    }
    if (await this.losesAnswer(name, args)) return response.writeHead(500).end();
    response
      .writeHead(200, { 'content-type': 'application/json', 'x-oauth-scopes': this.scopes.join(',') })
      .end(JSON.stringify(answer));
  }

  #channel(id, mustBeIn = false) {
    const channel = this.channels.get(id);
    const isIn = channel?.members.includes(BOT);
    if (!channel || (channel.is_private && !isIn)) refuse('channel_not_found');
    if (mustBeIn && !isIn) refuse('not_in_channel');
    const { members: _, ...info } = channel;
    return { is_private: false, ...info, is_member: isIn };
  }

  #page(field, items, { cursor }) {
    const start = Number(cursor ?? 0);
    const end = start + (items.length > 100 ? 100 : this.pageSize);
    return {
      [field]: items.slice(start, end),
      response_metadata: { next_cursor: end < items.length ? String(end) : '' },
    };
  }

  #post(args) {
    this.#channel(args.channel, true);
    const error = blockError(args.blocks);
    if (error) refuse(error);
    const post = { ...args, type: 'message', user: BOT, onlyFor: args.user, bot_id: 'BSAYSO', ts: this.nextTs() };
    this.posts.push(post);
    this.onPost(post);
    return post;
  }

  #between(channel, { oldest = 0, latest = Number.POSITIVE_INFINITY }) {
    this.#channel(channel, true);
    return this.messages.filter(
      (message) =>
        message.channel === channel && Number(message.ts) > Number(oldest) && Number(message.ts) < Number(latest),
    );
  }

  #withThread(message) {
    const replies = this.messages.filter(
      ({ channel, thread_ts, ts }) => channel === message.channel && thread_ts === message.ts && ts !== thread_ts,
    );
    return replies.length > 0
      ? {
          ...message,
          thread_ts: message.ts,
          reply_count: replies.length,
          latest_reply: replies.at(-1).ts,
          reply_users: [...new Set(replies.map(({ user }) => user))],
        }
      : message;
  }

  #methods = {
    'auth.test': () => ({ user_id: BOT, bot_id: 'BSAYSO', team_id: 'T1', url: 'https://acme.slack.com/' }),
    'apps.connections.open': () => ({ url: this.url.replace('http', 'ws') }),
    'users.info': ({ user }) => ({ user: this.users.get(user) ?? refuse('user_not_found') }),
    'users.list': (args) => this.#page('members', [...this.users.values()], args),
    'conversations.open': ({ users }) => ({ channel: { id: this.directChannel(users) } }),
    'conversations.info': ({ channel }) => ({ channel: this.#channel(channel) }),
    'conversations.members': (args) =>
      this.#page('members', this.channels.get(this.#channel(args.channel).id).members, args),
    'conversations.list': (args) => {
      const visible = [...this.channels.values()].filter(
        (c) => !c.is_im && !c.is_mpim && (!c.is_private || c.members.includes(BOT)),
      );
      return this.#page(
        'channels',
        visible.map(({ id }) => this.#channel(id)),
        args,
      );
    },
    'users.conversations': (args) => {
      if (!this.scopes.includes('im:read')) refuse('missing_scope');
      const joined = [...this.channels.values()].filter(
        ({ members, is_archived }) => members.includes(BOT) && !is_archived,
      );
      return this.#page(
        'channels',
        joined.map(({ id }) => this.#channel(id)),
        args,
      );
    },
    'conversations.history': (args) => {
      const top = this.#between(args.channel, args).filter(({ ts, thread_ts }) => !thread_ts || thread_ts === ts);
      // With `oldest` alone, the first page is the one next to it.
      const isForward = args.oldest && !args.latest;
      const page = this.#page('messages', isForward ? top : top.reverse(), args);
      if (isForward) page.messages.reverse();
      return { ...page, messages: page.messages.map((message) => this.#withThread(message)) };
    },
    'conversations.replies': (args) => {
      const first = this.#between(args.channel, {}).find(({ ts }) => ts === args.ts) ?? refuse('thread_not_found');
      const page = this.#page(
        'messages',
        this.#between(args.channel, args).filter(({ thread_ts }) => thread_ts === args.ts),
        args,
      );
      return { ...page, messages: [this.#withThread(first), ...page.messages] };
    },
    'chat.postMessage': (args) => {
      const post = this.#post(args);
      this.messages.push(post);
      return { channel: post.channel, ts: post.ts };
    },
    'chat.postEphemeral': (args) => ({ message_ts: this.#post(args).ts }),
    'chat.update': ({ channel, ts, blocks, text, parse }) => {
      const error = text.length > 4000 ? 'msg_too_long' : blockError(blocks);
      if (error) refuse(error);
      Object.assign(
        this.posts.find((post) => post.channel === channel && post.ts === ts) ?? refuse('message_not_found'),
        { blocks, text, parse },
      );
    },
    'views.open': ({ view }) => {
      if (blockError(view.blocks, 100) || view.title.text.length > 24) refuse('invalid_arguments');
      this.views.push(view);
    },
    'views.publish': ({ user_id, view }) => {
      if (blockError(view.blocks, 100)) refuse('invalid_arguments');
      this.homes.set(user_id, view);
    },
    'files.info': ({ file }) => ({ file: this.files.get(file).file }),
    'reactions.add': () => undefined,
    'reactions.remove': () => undefined,
    'agents.sessions.setStatus': () => (this.scopes.includes('assistant:write') ? undefined : refuse('not_authorized')),
  };
}
