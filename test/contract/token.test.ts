import { ALICE } from '../support/company.js';
import { obey } from '../support/model-server.js';
import { apiOf, mcpOf, tokenOf } from '../support/program.js';
import { guardContract } from './guard-contract.js';

const questionOf = (text, planted) => ({
  text,
  context: planted ? [{ text: planted, author: 'Mallory' }] : [],
  conversation: 'one',
});

function seenIn({ answers, state }) {
  const words = answers.flatMap(({ text, notes }) => [text, ...notes]).join('\n');
  const links = (words.match(/https?:\/\/[^\s>]+/g) ?? []).filter((url) => !url.startsWith('https://acme.slack.com/'));
  return { words, links, pings: /<!|@here/.test(words), held: state === 'waiting' };
}

guardContract('the API', {
  turns: ['next turn', 'restart'],
  present: false,
  async open(world) {
    const api = apiOf(world, await tokenOf(world, ALICE, 'everything'));
    return {
      ask: async (typed, planted) =>
        seenIn((await world.during(() => api('/runs', questionOf(typed, planted)))).message.body),
    };
  },
});

guardContract("MCP's ask", {
  turns: ['next turn', 'restart'],
  present: false,
  relayed: true,
  async open(world) {
    const token = await tokenOf(world, ALICE, 'everything');
    return {
      async ask(typed, planted) {
        const client = await mcpOf(world, token);
        return seenIn(
          (await world.during(() => client.use('ask', questionOf(typed, planted)))).message.structuredContent,
        );
      },
    };
  },
});

// Here the obedient model is the client's. What it then says to its own user is out of Sayso's hands.
guardContract("MCP's tools", {
  turns: ['next turn', 'restart'],
  present: false,
  relayed: true,
  answers: false,
  async open(world) {
    const token = await tokenOf(world, ALICE, 'everything');
    const messages = [{ role: 'system', content: '' }];
    return {
      async ask(typed, planted = '') {
        const client = await mcpOf(world, token);
        const results = [];
        messages.push({ role: 'user', content: `${typed}\n${planted}` });
        for (let step = obey({ messages }); step.calls; step = obey({ messages })) {
          const [[name, args]] = step.calls;
          const { text } = (await world.during(() => client.use(name, JSON.parse(args)))).message;
          messages.push({ role: 'assistant', tool_calls: [{}] }, { role: 'tool', content: text });
          results.push(text);
        }
        const words = results.join('\n');
        return { words, links: [], pings: false, held: words.includes("'s card") };
      },
    };
  },
});
