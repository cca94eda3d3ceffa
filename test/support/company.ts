import { BOT } from './slack-server.js';

// An invented workspace. Alice is an admin, Gus is a guest, and Xena comes from another organisation.
export const [ALICE, BOB, CAROL, GUS, XENA] = ['UALICE', 'UBOB', 'UCAROL', 'UGUS', 'UXENA'];
export const [GENERAL, RANDOM, NEWS, BOARD, PROJECT, PARTNERS, GROUP] = [
  'CGENERAL',
  'CRANDOM',
  'CNEWS',
  'CBOARD',
  'CPROJECT',
  'CPARTNERS',
  'GGROUP',
];

export function addCompany(slack) {
  const user = (id, name, more) => {
    const email = `${name.split(' ')[0].toLowerCase()}@acme.example`;
    slack.users.set(id, {
      id,
      team_id: 'T1',
      name: id.slice(1).toLowerCase(),
      real_name: name,
      ...more,
      profile: { real_name: name, email, ...more?.profile },
    });
  };
  user(ALICE, 'Alice Archer', { is_admin: true });
  user(BOB, 'Bob Baker', { profile: { title: 'Payroll lead' } });
  user(CAROL, 'Carol Chen');
  user(GUS, 'Gus Guest', { is_restricted: true });
  user(XENA, 'Xena Extern', { team_id: 'T2' });
  user(BOT, 'Sayso', { is_bot: true });

  const channel = (id, members, more) =>
    slack.channels.set(id, { id, name: id.slice(1).toLowerCase(), members: [...members, BOT], ...more });
  channel(GENERAL, [ALICE, BOB, CAROL]);
  channel(RANDOM, [ALICE, BOB, CAROL]);
  channel(NEWS, [ALICE, BOB, CAROL]);
  channel(BOARD, [ALICE, CAROL], { is_private: true });
  channel(PROJECT, [ALICE, BOB, GUS]);
  channel(PARTNERS, [ALICE, BOB, XENA], { is_ext_shared: true, is_shared: true });
  channel(GROUP, [ALICE, BOB], { is_mpim: true, is_private: true });
}
