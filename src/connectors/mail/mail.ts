import type { Bot } from '../../bot/bot.js';
import type { Check } from '../../bot/check.js';
import type { Connector } from '../../bot/connector.js';
import type { Connecting, MailboxForm, MailSetup } from '../../bot/mail-setup.js';
import type { Person } from '../../bot/people.js';
import type { Run } from '../../bot/run/run.js';
import type { Tool } from '../../bot/tool.js';
import type { Vault } from '../../store/vault.js';
import { mailDoor } from './assistant/door.js';
import { Connecter } from './boxes/connecting.js';
import { Credentials } from './boxes/credentials.js';
import { Mailboxes } from './boxes/mailboxes.js';
import type { OAuth } from './boxes/oauth.js';
import { PROVIDER_NAMES } from './boxes/providers.js';
import { adoptFromSettings } from './boxes/saving.js';
import { checkOf, visibleTo } from './boxes/status.js';
import { mailFeed } from './feed.js';
import { mailContacts } from './kept/correspondents.js';
import { relinkQuotes, sweepMail } from './kept/sweep.js';
import { Links } from './link/links.js';
import type { MailSettings, Office } from './office.js';
import { MailReader } from './read/reader.js';
import { mailRoster } from './roster.js';
import { Watchers } from './sync/watchers.js';
import { mailFile } from './tools/filing.js';
import { mailRead, mailSearch } from './tools/reading.js';
import { mailDraft, mailSend } from './tools/writing.js';
import { TRIAGE_TASK } from './triage/by-headers.js';
import { Triage } from './triage/by-model.js';
import { removeDraft } from './triage/drafts.js';
import { triagePhrases } from './triage/phrases.js';
import { WITHDRAW_TASK } from './triage/settling.js';

/** The mail connector, and what the page and the commands do through it. */
export class MailService implements MailSetup {
  readonly providers = PROVIDER_NAMES;
  readonly office: Office;
  readonly #stop = new AbortController();
  readonly #watchers: Watchers;
  readonly #connecter: Connecter;

  constructor({ core, engine, working }: Bot, settings: MailSettings, vault: Vault) {
    const credentials = new Credentials(core, vault);
    this.office = {
      core,
      engine,
      working,
      settings,
      credentials,
      mailboxes: new Mailboxes(core.store.db),
      links: new Links(core, credentials),
      reader: new MailReader(),
      signal: this.#stop.signal,
      wake: (mailboxId) => this.#watchers.wake(mailboxId),
    };
    this.#watchers = new Watchers(this.office);
    this.#connecter = new Connecter(this.office);
  }

  connect(person: Person, form: MailboxForm, oauth?: OAuth): Promise<Connecting> {
    return this.#connecter.connect(person, form, oauth);
  }

  async checksFor(person: Person): Promise<Check[]> {
    return Promise.all((await visibleTo(this.office, person)).map((box) => checkOf(this.office, box)));
  }

  /** No connection is opened before `lead`, or before a tool needs one. */
  async connector(): Promise<Connector> {
    const { office } = this;
    const { core, mailboxes, links, reader } = office;
    await adoptFromSettings(office);
    const triage = new Triage(office);
    const isFor = async ({ person, seat }: Run): Promise<boolean> =>
      !seat.isConfined && (await mailboxes.readBy(person)).length > 0;
    const tools: Tool[] = [mailSearch(office), mailRead(office), mailDraft(office), mailSend(office), mailFile(office)];
    return {
      door: mailDoor(office),
      roster: mailRoster(office),
      feed: mailFeed(office),
      tools: tools.map((tool) => ({ ...tool, isFor })),
      addressBook: mailContacts(office, isFor),
      phrases: triagePhrases(office),
      tasks: {
        [TRIAGE_TASK]: (subject, failures) => triage.serve(subject, failures),
        [WITHDRAW_TASK]: (subject) => removeDraft(office, subject),
      },
      sweep: () => sweepMail(core).then(() => relinkQuotes(core)),
      lead: async () => this.#watchers.start(),
      close: async () => {
        this.#stop.abort();
        await this.#watchers.stop();
      },
      release: async () => {
        links.close();
        await reader.close();
      },
    };
  }
}
