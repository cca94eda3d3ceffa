import { z } from 'zod';
import { ours, type Run } from '../../../bot/run/run.js';
import type { Tool } from '../../../bot/tool.js';
import { Fault } from '../../../guard/fault.js';
import type { Mailbox } from '../boxes/mailbox.js';
import type { KeptMail } from '../kept/mails.js';
import { describeMail, readableMail } from '../kept/mails.js';
import { spotsOf } from '../kept/on-server.js';
import { canDeleteSingly, openAt } from '../link/folder-work.js';
import type { Office } from '../office.js';
import { boxScope, mailScope } from '../scopes.js';
import type { Folder } from '../sync/folders.js';
import { foldersOf, isRead } from '../sync/folders.js';

const MAX_MAILS = 50;

const ROLE_NAMES: Record<string, Folder['role']> = {
  inbox: 'inbox',
  archive: 'archive',
  trash: 'trash',
  bin: 'trash',
  junk: 'junk',
  spam: 'junk',
};

type Args = { ids: string[]; folder: string };

export function mailFile(office: Office): Tool<Args> {
  const { core, links } = office;
  return {
    name: 'mail_file',
    title: 'File mail',
    description: 'Move mails to a folder, such as Archive or Trash.',
    input: z.object({ ids: z.array(z.string().max(100)).min(1).max(MAX_MAILS), folder: z.string().min(1).max(200) }),
    async plan(args, run) {
      const { box, mails, folder } = await resolve(office, run, args);
      const id = `${box.id} ${folder.path}`;
      const caution =
        folder.role === 'label' || isRead(box, folder)
          ? undefined
          : 'I do not read that folder, so I will no longer find this mail.';
      return {
        effect: 'write',
        destinations: [
          { kind: 'folder', system: 'mail', id, name: folder.path, field: 'folder', scope: boxScope(box.id), caution },
        ],
        traces: [{ kind: 'folder', id, from: 'the list of folders' }],
        carries: mails.map(mailScope),
        remarks: mails.map((mail) => `It moves ${describeMail(mail)}.`),
      };
    },
    async execute(args, { run }) {
      const { box, mails, folder } = await resolve(office, run, args);
      const spots = await Promise.all(mails.map(async (mail) => (await spotsOf(core.store.db, mail))[0]));
      const moved = await links.use(box, async (client) => {
        if (!client.capabilities.has('MOVE') && !canDeleteSingly(client))
          throw new Fault('This mail server cannot move one mail safely. Move it in your own mail program.');
        let count = 0;
        for (const spot of spots) {
          const isThere =
            spot &&
            (await openAt(client, spot, false)) &&
            (await client.fetchOne(spot.uid, { uid: true }, { uid: true }));
          if (
            isThere &&
            (spot.folder === folder.path || (await client.messageMove([spot.uid], folder.path, { uid: true })))
          )
            count++;
        }
        return count;
      });
      office.wake(box.id);
      if (moved === 0)
        throw new Fault('Nothing was moved: the server refused, or the mail is no longer where I last saw it.');
      if (moved < mails.length)
        run.notes.add(
          `Only ${moved} of ${mails.length} mails were moved. The others are no longer where I last saw them.`,
        );
      return [ours(`Moved ${moved} of ${mails.length}.`)];
    },
  };
}

async function resolve(
  office: Office,
  run: Run,
  { ids, folder: typed }: Args,
): Promise<{ box: Mailbox; mails: KeptMail[]; folder: Folder }> {
  const found = await Promise.all([...new Set(ids)].map((id) => readableMail(office, run.person, id)));
  const box = found[0]?.box;
  if (!box || found.some((one) => one.box.id !== box.id)) throw new Fault('File the mail of one mailbox at a time.');
  const name = typed.trim().toLowerCase();
  // A mail in Sent would count as the owner's own, and its recipients as people whom they have written to.
  const folders = (await foldersOf(office.core.store.db, box.id)).filter(
    ({ role }) => role !== 'sent' && role !== 'drafts',
  );
  const byEnd = folders.filter(({ path }) => path.toLowerCase().split(/[/.]/).at(-1) === name);
  const folder =
    folders.find(({ path }) => path.toLowerCase() === name) ??
    folders.find(({ role }) => role === ROLE_NAMES[name]) ??
    (byEnd.length === 1 ? byEnd[0] : undefined);
  if (!folder)
    throw new Fault('That names no one folder into which mail can be filed. Ask the asker for its whole name.');
  return { box, mails: found.map(({ mail }) => mail), folder };
}
