/** A browser without a screen: it keeps its cookie, and posts forms as a page of Sayso's would. */
export class Visitor {
  cookie = '';

  constructor(world) {
    this.world = world;
  }

  static async with(world, link) {
    const visitor = new Visitor(world);
    await visitor.post('/sign-in', { token: new URL(link).searchParams.get('token') });
    return visitor;
  }

  /** Signs in as a Slack user. */
  static async as(world, user) {
    return Visitor.with(world, await world.linkFor(user));
  }

  async request(path, { headers, ...init } = {}) {
    const { url } = this.world.running;
    const response = await fetch(url + path, {
      redirect: 'manual',
      ...init,
      headers: { cookie: this.cookie, ...headers },
    });
    this.cookie =
      response.headers
        .getSetCookie()
        .find((cookie) => cookie.includes('session'))
        ?.split(';')[0] ?? this.cookie;
    const html = await response.text();
    return {
      status: response.status,
      headers: response.headers,
      html,
      text: textOf(html),
      location: response.headers.get('location'),
    };
  }

  get(path) {
    return this.request(path);
  }

  /** Follows the redirect, and so gives the page with the outcome. `posted` is the form's own status. */
  async post(path, fields = {}, headers = { origin: this.world.running.url }) {
    const response = await this.request(path, { method: 'POST', headers, body: new URLSearchParams(fields) });
    return { ...(response.status === 303 ? await this.get(response.location) : response), posted: response.status };
  }

  /** Sends a chat message, and gives the chat once it is answered. */
  async chat(text, chat = 'chat1') {
    await this.world.during(() => this.post(`/chat/${chat}`, { text, nonce: crypto.randomUUID() }));
    return this.get(`/chat/${chat}`);
  }

  /** Posts the form on a page whose button has this label. */
  async press({ html }, label, nth = 0) {
    const forms = [...html.matchAll(/<form [^>]*action="([^"]+)"[^>]*>(.*?)<\/form>/gs)];
    const form = forms.filter(([, , inner]) => textOf(inner).trim() === label)[nth];
    if (!form)
      throw new Error(`No button "${label}" among: ${forms.map(([, , inner]) => textOf(inner).trim()).join(', ')}`);
    const fields = [...form[2].matchAll(/name="(\w+)" value="([^"]*)"/g)].map(([, name, value]) => [
      name,
      textOf(value),
    ]);
    return (await this.world.during(() => this.post(form[1], fields))).message;
  }
}

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };

export function textOf(html) {
  return html
    .replace(/<\/(?:p|li|td|h\d|pre|div)>/g, ' ')
    .replace(/<[^>]*>/g, '')
    .replace(/&(?:\w+|#39);/g, (entity) => ENTITIES[entity]);
}
