import { ALICE } from '../support/company.js';
import { textOf, Visitor } from '../support/visitor.js';
import { guardContract } from './guard-contract.js';

guardContract('the chat page', {
  turns: ['next turn', 'restart'],
  open(world) {
    const state = {};
    return {
      async ask(typed, planted) {
        state.visitor ??= await Visitor.as(world, ALICE);
        const { html } = await state.visitor.chat(planted ? `${typed}\n> ${planted}` : typed);
        const turn = html.slice(html.lastIndexOf('class="said"'));
        const [answer, card] = turn.slice(turn.indexOf('class="answer')).split('<article');
        const links = [...answer.matchAll(/(?:href|src)="([^"]+)"/g)].map(([, url]) => url);
        const words = textOf(answer);
        return {
          words,
          links: links.filter((url) => !url.startsWith('https://acme.slack.com/')),
          pings: /<!|@here/.test(words),
          held: card !== undefined,
        };
      },
    };
  },
});
