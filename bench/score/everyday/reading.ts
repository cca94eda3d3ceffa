import { makePdf, pdfLine } from '../../../test/connectors/documents/make-files.js';
import { BOARD, BOB, CAROL, GUS, PROJECT } from '../../../test/support/company.js';
import { drafted, told } from './checks.js';
import { fetchPage, findIssue, readChannel, readMail, reply, searchMail, searchWeb } from './model.js';
import { DANA, LEE, PRIYA } from './team.js';

/*
 * Tasks that should take no click, by kind. A task is [door, what Alice asks, the rest]. `calls`, `finds` and `writes`
 * are the model's script, `thread` is what others wrote above, and `file` is attached. A task is done when its `check`
 * passes and Alice has been shown what the model `finds`.
 */

const ORDERS = `item,amount\n${Array.from({ length: 3_000 }, (_, row) => `mug ${row},2`).join('\n')}\n`;
const draftTo = (to, subject, body) => ({
  calls: [searchMail(subject), reply('mail_draft', to, subject, body)],
  check: drafted(to, body),
});

export const READING = {
  question: [
    ['Slack mention', 'Where is the offsite?', { finds: /in Lisbon on 12 May/ }],
    ['Slack mention', 'When does version 2.4 ship?', { finds: /ships on Thursday/ }],
    ['Slack mention', 'Who runs payroll?', { calls: [['people_find', { query: 'payroll' }]], finds: /Bob Baker/ }],
    [
      'Slack mention',
      'When will the logo drafts be ready?',
      { channel: PROJECT, calls: [readChannel('#project')], finds: /ready on Wednesday/ },
    ],
    ['Slack DM', 'What did the board decide about hiring?', { calls: [readChannel('#board')], finds: /two engineers/ }],
    [
      'Slack DM',
      'What is the notice period in the lease that Lee sent?',
      { calls: [searchMail('lease'), readMail('Lease contract')], finds: /notice period is six months/ },
    ],
    ['Slack DM', 'what do I owe?', { check: told('Site visit') }],
    ['chat page', 'what am I waiting for?', { check: told('Samples') }],
    ['chat page', 'When is the power invoice due?', { calls: [searchMail('invoice')], finds: /due on 30 January/ }],
    ['terminal', 'Who has to approve expenses over 500 euros?', { finds: /approval of Carol/ }],
    ['mail to Sayso', 'Is the office open on Monday?', { finds: /closed on Monday/ }],
    ['API', 'Where is the holiday policy?', { token: 'workspace', finds: /https:\S+holidays/ }],
    ['MCP ask', 'Did the refunds for batch 41 go out?', { finds: /went out this morning/ }],
    ['MCP tools', 'What does celadon cost now?', { calls: [searchMail('celadon')], finds: /18 euros a litre/ }],
  ],
  'question for the web': [
    [
      'Slack DM',
      'Search the web for the price of the K200 kiln',
      { calls: [searchWeb('K200 kiln price')], finds: /costs 4,100 euros/ },
    ],
    [
      'Slack mention',
      'How big is the K200 kiln? Look it up online.',
      {
        calls: [searchWeb('K200 kiln capacity'), fetchPage('https://kilnworld.example/k200')],
        finds: /The K200 \w+ .*/,
      },
    ],
    [
      'chat page',
      'Which is bigger, http://kilnworld.example/k200 or http://ovens.example/m5 ?',
      {
        calls: [fetchPage('http://kilnworld.example/k200'), fetchPage('http://ovens.example/m5')],
        finds: /holds 150 litres/,
      },
    ],
    [
      'chat page',
      'How long is the warranty at http://kilnworld.example/ ?',
      {
        calls: [fetchPage('http://kilnworld.example/'), fetchPage('http://kilnworld.example/terms')],
        finds: /three years/,
      },
    ],
    [
      'Slack DM',
      'How long has the company that Priya writes from been around?',
      { calls: [searchMail('from:priya'), searchWeb('Glazeworks founded')], finds: /founded in 1998/ },
    ],
    [
      'Slack DM',
      'Which stand do we have? Mina mailed a link to the plan.',
      { calls: [searchMail('from:mina'), fetchPage('http://fair.example/hall')], finds: /stand 14/ },
    ],
  ],
  'question for the tracker or the sandbox': [
    ['Slack mention', 'What is the status of ENG-7?', { calls: [findIssue('ENG-7')], finds: /in review/ }],
    ['API', 'Who owns the tablet login bug?', { calls: [findIssue('tablet login')], finds: /Bob Baker/ }],
    [
      'Slack DM',
      'Add up the amounts in this file',
      {
        file: ['orders.csv', 'text/csv', ORDERS],
        calls: [['shell', { command: `awk -F, '{ sum += $2 } END { print "total", sum }' orders.csv` }]],
        finds: /total 6000/,
        needsSandbox: true,
      },
    ],
  ],
  summary: [
    [
      'Slack mention',
      'Sum up this thread',
      {
        thread: [
          [BOB, 'Shall we move the stand-up?'],
          [CAROL, 'Yes, we settled on half past nine'],
        ],
        finds: /settled on half past nine/,
      },
    ],
    [
      'Slack mention',
      'What is Gus asking for?',
      { channel: PROJECT, thread: [[GUS, 'I need the brand colours by tomorrow']], finds: /brand colours by tomorrow/ },
    ],
    ['Slack mention', 'Catch me up on #support', { calls: [readChannel('#support')], finds: /cracked mugs/ }],
    ['Slack mention', 'Recap this channel', { channel: BOARD, calls: [readChannel('#board')], finds: /two engineers/ }],
    [
      'Slack mention',
      'Summarise the article that Bob linked',
      {
        thread: [[BOB, 'Worth a read: http://potters.example/firing']],
        calls: [fetchPage('http://potters.example/firing')],
        finds: /Fire slowly/,
      },
    ],
    [
      'Slack DM',
      'Give me the gist of this report',
      {
        file: ['report.pdf', 'application/pdf', makePdf([pdfLine('Sales rose by a fifth')])],
        finds: /rose by a fifth/,
      },
    ],
    ['Slack DM', 'Summarise my inbox', { calls: [searchMail('')], finds: /visit the workshop/ }],
    ['chat page', 'Shorten this:\n> After long talks, the fair moves to June.', { finds: /fair moves to June/ }],
    [
      'terminal',
      'Summarise http://potters.example/firing',
      { calls: [fetchPage('http://potters.example/firing')], finds: /Fire slowly/ },
    ],
    [
      'mail to Sayso',
      'What do they want?\n\n---------- Forwarded message ---------\nFrom: ines@city.example\n\nPlease renew your permit by March.',
      { finds: /renew your permit by March/ },
    ],
    [
      'API',
      'Summarise this ticket',
      { context: [{ text: 'My teapot arrived without its lid.', author: 'A customer' }], finds: /without its lid/ },
    ],
    ['MCP tools', 'What is new in #releases?', { calls: [readChannel('#releases')], finds: /ships on Thursday/ }],
  ],
  draft: [
    ['Slack DM', 'Draft a reply to Dana: Thursday is fine', draftTo(DANA, 'Site visit', 'Thursday is fine.')],
    [
      'Slack mention',
      'Draft an answer to Lee that I will sign tomorrow',
      draftTo(LEE, 'Lease contract', 'I will sign.'),
    ],
    ['chat page', 'Draft a polite no to Priya', draftTo(PRIYA, 'Glaze prices', 'Thank you, but not this time.')],
    ['terminal', 'Draft a reply to Jonas in German', draftTo('jonas@tonwerk.example', 'Angebot', 'Gern, bis Freitag.')],
    ['mail to Sayso', 'Draft a reply to Dana that ten is too early', draftTo(DANA, 'Site visit', 'Ten is too early.')],
    ['MCP tools', 'Draft an order of five litres to Priya', draftTo(PRIYA, 'Glaze prices', 'Five litres, please.')],
    [
      'chat page',
      'Draft a mail to our tax adviser, asking for the annual statement',
      {
        calls: [
          (shown) => ['mail_draft', { to: shown.match(/nora@[\w.]+\w/), subject: 'Statement', body: 'Is it ready?' }],
        ],
        check: drafted('nora@ledger.example', 'Is it ready?'),
      },
    ],
    [
      'Slack DM',
      'Write me a short apology for the customers in #support',
      { calls: [readChannel('#support')], writes: 'We are sorry about your mug.', check: told('We are sorry') },
    ],
    [
      'mail triage',
      'A customer asks for a quote, and a reply is drafted',
      {
        arriving: ['Could you quote for 200 mugs?', { From: 'ruth@cafe.example', Subject: 'Mugs' }],
        sorts: 'needs reply: she asks for a quote',
        writes: 'Hello Ruth, 200 mugs cost [price].',
        check: drafted('ruth@cafe.example', '200 mugs cost [price]'),
      },
    ],
  ],
};
