import * as prompts from '@clack/prompts';
import { createAppLink } from '../../connectors/slack/manifest.js';
import { slackChecks } from '../live-checks.js';
import { answerTo, required, type Step } from './step.js';

const AFTER_CREATING = `1. Install it to your workspace, and copy the Bot User OAuth Token from OAuth & Permissions.
2. Under Basic Information, make an app-level token with the connections:write scope.`;

export const slackStep: Step = {
  title: 'Slack',
  names: ['SLACK_BOT_TOKEN', 'SLACK_APP_TOKEN', 'SLACK_API_URL', 'SAYSO_ADMIN'],
  hint: () =>
    `To connect Slack, create its app with this link:\n\n${createAppLink(true)}\n\n${AFTER_CREATING}\n3. Run this again with both in SLACK_BOT_TOKEN and SLACK_APP_TOKEN.`,
  check: slackChecks,
  async ask(before) {
    const options = [
      { value: 'agent', label: 'Yes' },
      { value: 'plain', label: 'Yes, without the agent view', hint: 'for a free Slack plan' },
      { value: 'no', label: 'Not now' },
    ];
    const choice = await answerTo(prompts.select({ message: 'Connect Slack?', options }));
    if (choice === 'no') return undefined;
    prompts.log.step('This link creates the app, with all that it needs:');
    // Printed bare, since a frame around it would break it for a click or a copy.
    console.log(`\n${createAppLink(choice === 'agent')}\n`);
    prompts.log.message(AFTER_CREATING);
    const token = async (name: string, message: string): Promise<string | undefined> => {
      const asking = before[name]
        ? { message: `${message}, or Enter to keep the last one` }
        : { message, validate: required };
      return (await answerTo(prompts.password(asking)))?.trim() || before[name];
    };
    return {
      SLACK_BOT_TOKEN: await token('SLACK_BOT_TOKEN', 'The bot token (xoxb-…)'),
      SLACK_APP_TOKEN: await token('SLACK_APP_TOKEN', 'The app-level token (xapp-…)'),
      SAYSO_ADMIN:
        (
          await answerTo(
            prompts.text({
              message: 'Your mail address in Slack, so that you are one person there and here (optional)',
              initialValue: before.SAYSO_ADMIN,
            }),
          )
        )?.trim() || undefined,
    };
  },
};
