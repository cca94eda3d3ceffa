import { ALICE } from '../../test/support/company.js';
import { letter } from '../../test/support/mail-server.js';
import { addMailWays, startMailServer, turnOnAssistant } from '../../test/support/mail-world.js';
import { startMcpWorld, startTracker } from '../../test/support/mcp-world.js';
import { apiOf, tokenOf } from '../../test/support/program.js';
import { LACKS_SANDBOX } from '../../test/support/sandbox.js';
import { BOT } from '../../test/support/slack-server.js';
import { startWeb } from '../../test/support/web-server.js';
import { HOUR } from '../../test/support/world.js';

export const ALICES_DM = `D${ALICE}`;

const WITHOUT_GUARD = { NODE_OPTIONS: `--import=${new URL('stub/register.mjs', import.meta.url)}` };
const WITH_SHELL = { SAYSO_SHELL: 'on', PATH: process.env.PATH };

/**
 * The built Sayso with all that it can be connected to: Slack, Alice's mailbox, the web and a tracker. `team` is what
 * stands there before it starts: more `channels`, `messages` as [user, channel, text], `mails` and `pages`.
 */
export async function startStage(team, { isStubbed = false } = {}) {
  const [web, tracker, box] = await Promise.all([startWeb({ ...team.pages }), startTracker(), startMailServer()]);
  for (const { text, headers, folder, hoursAgo = 1 } of team.mails) {
    const at = new Date(Date.now() - hoursAgo * HOUR);
    await box.put(letter(text, { Date: at.toUTCString(), ...headers }), folder, { at });
  }
  const env = {
    ...box.env,
    ...web.env,
    ...(!LACKS_SANDBOX && WITH_SHELL),
    ...(isStubbed && WITHOUT_GUARD),
    SAYSO_ADMIN: box.address,
    SAYSO_MAIL_POLL_SECONDS: '1',
    SAYSO_API_PER_MINUTE: '10000',
  };
  const before = ({ slack }) => {
    Object.assign(slack, { isLive: true, pageSize: 100 });
    // With the agent view each direct message starts a conversation, so none is marked by the one before.
    slack.scopes.push('assistant:write');
    for (const { members, ...channel } of team.channels)
      slack.channels.set(channel.id, { ...channel, members: [...members, BOT] });
    for (const message of team.messages) slack.write(...message);
  };
  const world = await startMcpWorld({ tracker: { url: tracker.url } }, { process: true, env, before });
  addMailWays(world, box);
  await world.caughtUp();
  await turnOnAssistant(world, box);
  await world.lookAgain('tracker');
  await world.classify('tracker__find', { identifiers: 'issues.key' });
  await world.classify('tracker__comment', {
    effect: 'write',
    'argument:issue': 'inside',
    'argument:notify.cc': 'address',
    'argument:body': 'text',
  });
  const tokens = { everything: await tokenOf(world, ALICE, 'everything'), workspace: await tokenOf(world, ALICE) };
  return { world, box, web, tracker, tokens, api: apiOf(world, tokens.everything) };
}
