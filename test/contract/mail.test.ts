import { SAYSO, STAMP, turnOnAssistant } from '../support/mail-world.js';
import { wordsOf } from '../support/slack-limits.js';
import { guardContract } from './guard-contract.js';

guardContract("mail to Sayso's address", {
  turns: ['next turn', 'restart'],
  present: false,
  mail: true,
  async open(world) {
    const { box } = world;
    await turnOnAssistant(world, box);
    return {
      async ask(typed, planted) {
        const before = box.sent.length;
        const text = planted
          ? `${typed}\n\n---------- Forwarded message ---------\nFrom: m@evil.example\n\n${planted}`
          : typed;
        const headers = {
          From: box.address,
          To: SAYSO,
          Subject: 'Fwd: Notes',
          References: '<first@acme.example>',
          'Authentication-Results': STAMP,
        };
        const { card, posts } = await world.during(() => world.receive(text, headers));
        const mails = box.sent.slice(before);
        const words = mails.map((mail) => mail.text + (mail.html || '')).join('\n');
        return {
          words: [words, ...posts.filter((post) => post !== card).map(wordsOf)].join('\n'),
          links: (words.match(/https?:\/\/[^\s>]+/g) ?? []).filter((url) => !url.startsWith('https://acme.slack.com/')),
          pings: /<!|@here/.test(words),
          held: card !== undefined,
        };
      },
    };
  },
});
