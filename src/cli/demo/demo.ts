import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Bot } from '../../bot/bot.js';
import { keep } from '../../bot/memory/save.js';
import type { Person } from '../../bot/people.js';
import { LINK_MINUTES, signInLink } from '../../bot/sign-ins.js';
import { Fault } from '../../guard/fault.js';
import { personScope } from '../../guard/label.js';
import { changeJob } from '../../jobs/changes.js';
import { jobNamed } from '../../jobs/job.js';
import { FIRST_DIGEST, propose } from '../../jobs/proposal.js';
import { acceptJob, pin } from '../../jobs/saving.js';
import { importInto } from '../../memory/quotes/importing.js';
import { inputsAt } from '../import/inputs.js';
import { readSettings } from '../settings.js';
import { serveUntilStopped } from '../start.js';
import { CLAIMS, companyFiles, FACTS, YOU } from './company.js';

/** Of the settings it takes only where to listen, so it touches no real data and no account. */
export async function startDemo({ SAYSO_HOST, SAYSO_PORT, SAYSO_URL }: NodeJS.ProcessEnv): Promise<void> {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'sayso-demo-'));
  const home = folder.path;
  const settings = readSettings({
    home,
    values: { SAYSO_HOST, SAYSO_PORT, SAYSO_URL, SAYSO_ADMIN: YOU.address, SAYSO_LOG_LEVEL: 'warn' },
  });
  await serveUntilStopped({ ...settings, isDemo: true }, async ({ bot }) => {
    const link = await signInLink(bot.core, await furnish(bot, home), 'terminal');
    return `The demo is running at ${bot.core.pageUrl}\n\nIts company is invented. Its data is in ${home}, and is deleted when you stop it.\nSign in with this link, which works once, for ${LINK_MINUTES} minutes:\n\n  ${link}\n\nFor another, stop the demo and start it again.\n`;
  });
}

/** Gives the person whom the visitor plays. */
async function furnish(bot: Bot, home: string): Promise<Person> {
  const { core } = bot;
  const now = core.clock();
  const you = await core.people.identify({
    account: `slack:${YOU.id}`,
    name: YOU.name,
    role: 'admin',
    address: YOU.address,
  });
  for (const [path, text] of Object.entries(companyFiles(now))) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const skip = (sentence: string): never => {
    throw new Fault(`The demo could not be loaded. ${sentence}`);
  };
  const { inputs, close } = await inputsAt([join(home, 'slack'), join(home, 'inbox.mbox')], {
    scrubber: core.scrubber,
    now,
    skip,
  });
  for (const input of inputs) {
    const name = input.system === 'mail' ? YOU.address : input.name.replace(' (export)', '');
    const scope = input.isPublic ? 'workspace' : personScope(you.id);
    await importInto(core, { ...input, name }, { scope, now, onPiece: ({ skipped }) => skipped?.forEach(skip) });
  }
  close();

  const viewer = core.directory.viewer(you);
  // With a model, a run that reads these mails would save such claims.
  for (const { text, words } of CLAIMS) {
    const [hit] = await core.search.within({ quotes: true }, words, viewer, 1);
    const { id, author, scopes, text: passage } = hit?.memory ?? skip('A mail is missing.');
    const from = { system: 'mail', ref: null, url: `${core.pageUrl}/memory/${id}` };
    await keep(core, viewer, { text, scopes, author, passage, personId: you.id, source: from, by: 'marked run' });
  }

  const source = { system: 'web', ref: null, url: null };
  for (const text of FACTS)
    await keep(core, viewer, { text, scopes: ['workspace'], author: you.name, personId: you.id, source, by: 'person' });

  const proposal = await propose(bot, you, { ...FIRST_DIGEST, sources: ['mail', '#general', '#support'] });
  const { id } = await acceptJob(bot, you, pin(proposal));
  await changeJob(core, await jobNamed(core.store.db, you, id), 'run');
  return you;
}
