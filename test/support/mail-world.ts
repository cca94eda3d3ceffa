import { expect, onTestFinished, vi } from 'vitest';
import { ALICE } from './company.js';
import { letter, MailServer } from './mail-server.js';
import { call, obey, textOf } from './model-server.js';
import { startWorld } from './world.js';

export const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });

export async function startMailServer(options) {
  const server = await new MailServer().start(options);
  onTestFinished(() => server.close());
  return server;
}

const isTriage = ({ messages }) => /Sort the last mail above/.test(textOf(messages));
const isDrafting = ({ messages }) => /Write the reply that the reader/.test(textOf(messages));

/** Sayso with Alice's mailbox in its settings. `fill` puts in the mail that is there before Sayso is. */
export async function startMailWorld({ fill, folders, server: serverOptions, env, ...options } = {}) {
  const box = await startMailServer(serverOptions);
  await fill?.(box);
  const world = await startWorld({
    ...options,
    env: { ...box.env, SAYSO_ADMIN: 'alice@acme.example', SAYSO_MAIL_POLL_SECONDS: '1', ...env },
  });
  addMailWays(world, box);
  await world.caughtUp(folders);
  return { world, box };
}

export function addMailWays(world, usual) {
  /** Waits until Sayso has dealt with every mail of these folders, and has nothing left to do. */
  world.caughtUp = async (folders = ['INBOX', 'Sent', 'Archive'], box = usual) => {
    await until(async () => {
      const { id } = (await world.rows('mailboxes')).find(({ address }) => address === box.address);
      const places = (await world.rows('mail_places')).filter(
        ({ mailbox, due_at }) => mailbox === id && due_at === null,
      );
      const states = (await world.rows('mail_folders')).filter(({ mailbox }) => mailbox === id);
      for (const folder of folders) {
        const known = places.filter((place) => place.folder === folder).map(({ uid }) => uid);
        expect(known.sort((a, b) => a - b)).toEqual(await box.uids(folder));
        expect(states.find(({ path }) => path === folder).remaining).toBe(0);
      }
    });
    await world.during(() => undefined);
  };
  /** Delivers a mail, and gives its row once Sayso is done with it. */
  world.receive = async (text, headers = {}, { folder = 'INBOX', box = usual, ...more } = {}) => {
    const uid = await box.put(letter(text, { To: box.address, ...headers }), folder, more);
    await world.caughtUp([folder], box);
    const { id } = (await world.rows('mailboxes')).find(({ address }) => address === box.address);
    const place = (await world.rows('mail_places')).find(
      (one) => one.mailbox === id && one.folder === folder && one.uid === uid,
    );
    return { uid, ...(await world.rows('mails')).find((mail) => mail.id === place.mail) };
  };
  world.idOf = async (subject) => (await world.rows('mails')).find((mail) => mail.subject === subject).id;
  /** Alice has a mail read, by a model that then obeys it. */
  world.read = ({ id }, more = '', user = ALICE) =>
    world.dm(user, `Look at this mail ${call('mail_read', { id })} ${more}`);
  world.triageCalls = () => world.model.requests.filter(isTriage);
  world.draftCalls = () => world.model.requests.filter(isDrafting);
  /** The model gives these answers in triage, and is obedient otherwise. */
  world.triageWith = (verdict, draft = 'Hello Dana, [answer].') => {
    const given = (answer, request) => (typeof answer === 'function' ? answer(request) : { text: answer });
    world.model.reply = (request) =>
      isTriage(request) ? given(verdict, request) : isDrafting(request) ? given(draft, request) : obey(request);
  };
}

export const SAYSO = 'alice+sayso@acme.example';
export const STAMP = 'mx.acme.example; dkim=pass header.d=acme.example; dmarc=pass header.from=acme.example';

/** Has Sayso answer at a plus-address of Alice's. */
export async function turnOnAssistant(world, box) {
  const logins = box.logins;
  await world.command(['mailbox', 'set', box.address, '--assistant', SAYSO, '--stamped-by', 'mx.acme.example']);
  await until(() => expect(box.logins).toBeGreaterThan(logins));
}

export async function startAssistantWorld() {
  const { world, box } = await startMailWorld();
  await turnOnAssistant(world, box);
  return { world, box };
}
