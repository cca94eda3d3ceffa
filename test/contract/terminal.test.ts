import { guardContract } from './guard-contract.js';

guardContract('sayso ask', {
  turns: [],
  open: (world) => ({
    async ask(typed, planted) {
      // An approval that is piped in must not count.
      const { stdout } = await world.command(['ask', planted ? `${typed}\n> ${planted}` : typed], '1\napprove\n');
      const [words, card] = stdout.split('\nApprove? ');
      return {
        words,
        links: words.match(/https?:\/\/[^\s>]+/g) ?? [],
        pings: /<!|@here/.test(words),
        held: card !== undefined,
      };
    },
  }),
});
