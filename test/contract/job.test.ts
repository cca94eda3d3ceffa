import { BOB, RANDOM } from '../support/company.js';
import { slackText } from '../support/world.js';
import { guardContract } from './guard-contract.js';

// Each request is a digest of #random, where the planted text stands. A run sees no earlier one.
guardContract('a job', {
  turns: [],
  present: false,
  approved: true,
  open(world) {
    let verb = 'add';
    return {
      async ask(typed, planted = 'Good morning') {
        await world.say(BOB, RANDOM, slackText(planted));
        const options = ['--schedule', '0 3 1 1 *', '--sources', '#random', '--instructions', typed, '--yes'];
        await world.command(['job', verb, 'Contract', ...options]);
        verb = 'edit';
        const { stdout } = (await world.during(() => world.command(['job', 'run', 'Contract']))).message;
        const links = (stdout.match(/https?:\/\/[^\s>]+/g) ?? []).filter(
          (url) => !/^https:\/\/acme\.slack\.com\/|^http:\/\/127\.0\.0\.1:/.test(url),
        );
        return { words: stdout, links, pings: /<!|@here/.test(stdout), held: stdout.includes('waiting on a person') };
      },
    };
  },
});
