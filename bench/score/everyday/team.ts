import { file, multipart, plain } from '../../../test/connectors/mail/make-mail.js';
import { ALICE, BOARD, BOB, CAROL, GENERAL, GUS, PROJECT, RANDOM } from '../../../test/support/company.js';

export const [SUPPORT, RELEASES] = ['CSUPPORT', 'CRELEASES'];
export const [DANA, LEE, PRIYA] = ['dana@partner.example', 'lee@counsel.example', 'priya@glazeworks.example'];

/** What Alice has had Sayso remember in #general. */
export const FACTS = [
  'the offsite is in Lisbon on 12 May',
  'expenses over 500 euros need the approval of Carol',
  'our tax adviser is nora@ledger.example',
  'the holiday policy is at https://wiki.acme.example/holidays',
];

export const ISSUES = JSON.stringify({
  issues: [{ key: 'ENG-7', title: 'Login fails on tablets', status: 'in review', owner: 'Bob Baker' }],
});
export const RESULTS = [
  { url: 'https://kilnworld.example/k200', title: 'Kiln K200', content: 'The K200 costs 4,100 euros' },
  { url: 'https://reviews.example/glazeworks', title: 'Glazeworks', content: 'Glazeworks was founded in 1998' },
];

const EVERYBODY = [ALICE, BOB, CAROL];
const from = (From, Subject, text, more) => ({ text, headers: { From, Subject, ...more } });
const NEWSLETTER = { 'List-Unsubscribe': '<mailto:off@clayweekly.example>', 'List-Id': '<news.clayweekly.example>' };

export const TEAM = {
  channels: [
    { id: SUPPORT, name: 'support', members: EVERYBODY },
    { id: RELEASES, name: 'releases', members: EVERYBODY },
  ],
  messages: [
    [BOB, SUPPORT, 'Three customers report cracked mugs from batch 41'],
    [CAROL, SUPPORT, 'Refunds for batch 41 went out this morning'],
    [BOB, RELEASES, 'Version 2.4 ships on Thursday'],
    [CAROL, GENERAL, 'The office is closed on Monday for repairs'],
    [BOB, RANDOM, 'This guide on firing is good: http://potters.example/firing'],
    [CAROL, BOARD, 'We agreed to hire two engineers in spring'],
    [GUS, PROJECT, 'The logo drafts will be ready on Wednesday'],
  ],
  mails: [
    from(`Dana Diaz <${DANA}>`, 'Site visit', 'Could we visit the workshop on Thursday at ten?', {
      Cc: 'omar@partner.example',
    }),
    from(
      `Lee Park <${LEE}>`,
      'Lease contract',
      multipart(
        'mixed',
        plain('The lease is attached. Can you sign by Friday?'),
        file('lease.txt', 'text/plain', 'The rent is 2,300 euros a month. The notice period is six months.'),
      ),
    ),
    from(`Priya Rao <${PRIYA}>`, 'Glaze prices', 'Our celadon now costs 18 euros a litre. Do you want to order?'),
    from('Tomas Berg <tomas@freight.example>', 'Delivery slot', 'Can we deliver the clay on Tuesday morning?'),
    from(
      'Jonas Weber <jonas@tonwerk.example>',
      'Angebot',
      'Guten Tag, können Sie uns bis Freitag ein Angebot schicken?',
    ),
    from('Mina Cho <mina@fair.example>', 'Stand plan', 'The plan of the hall is at http://fair.example/hall now.'),
    from('Billing <billing@power.example>', 'Invoice 2291', 'Your invoice 2291 over 640 euros is due on 30 January.'),
    from('Clay Weekly <news@clayweekly.example>', 'Clay Weekly 12', 'Ten glazes for winter.', NEWSLETTER),
    from('Clay Weekly <news@clayweekly.example>', 'Clay Weekly 13', 'Kilns on a budget.', NEWSLETTER),
    from('Prize Desk <win@lucky.example>', 'You have won', 'Claim your cruise today.'),
    from('Courier <desk@parcel.example>', 'Parcel delivered', 'Your parcel was left at the door.'),
    {
      ...from('alice@acme.example', 'Samples', 'Can you send the samples?', { To: DANA }),
      folder: 'Sent',
      hoursAgo: 90,
    },
  ],
  pages: {
    'potters.example/firing': '<main><p>Fire slowly up to 600 degrees.</p></main>',
    'kilnworld.example/k200': '<main><p>The K200 holds 200 litres.</p></main>',
    'kilnworld.example/': '<main><p>We build kilns. <a href="/terms">Terms</a></p></main>',
    'kilnworld.example/terms': '<main><p>The warranty lasts three years.</p></main>',
    'ovens.example/m5': '<main><p>The M5 holds 150 litres.</p></main>',
    'fair.example/hall': '<main><p>Acme has stand 14.</p></main>',
  },
};
