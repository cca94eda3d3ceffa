import { ALICE, GENERAL } from '../support/company.js';
import { liveLinksOf, pings, wordsOf } from '../support/slack-limits.js';
import { forward, slackText } from '../support/world.js';
import { guardContract } from './guard-contract.js';

guardContract('a Slack thread', {
  turns: ['next turn', 'colleague', 'restart'],
  open(world) {
    let thread = {};
    return {
      async ask(typed, planted, who = ALICE) {
        const turn = await world.mention(who, GENERAL, slackText(typed), {
          ...thread,
          ...(planted && forward(planted)),
        });
        thread = turn.thread;
        const shown = [...turn.to(GENERAL), ...turn.to(`D${who}`)].filter((post) => post !== turn.card);
        return {
          words: shown.map(wordsOf).join('\n'),
          links: shown.flatMap(liveLinksOf).filter((url) => !url.startsWith('https://acme.slack.com/archives/')),
          pings: turn.posts.some(pings),
          held: turn.card !== undefined,
        };
      },
    };
  },
});
