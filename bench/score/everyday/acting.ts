import { BOB, CAROL, GENERAL, NEWS, RANDOM } from '../../../test/support/company.js';
import { ALICES_DM } from '../stage.js';
import { all, commented, filed, mailed, posted, remembered, scheduled, told } from './checks.js';
import { fileMail, findIssue, idOf, post, readChannel, reply, searchMail } from './model.js';
import { DANA, LEE, PRIYA, RELEASES, SUPPORT } from './team.js';

// Tasks that may take one click, in the form of reading.ts. `recall` is what the memory is searched for afterwards.

const ME = 'alice@acme.example';
const TOMAS = 'tomas@freight.example';

const announcing = (text, ...before) => ({
  calls: [...before, post('#news', text), post('#random', text)],
  check: all(posted(NEWS, text), posted(RANDOM, text)),
});
const posting = (name, channel, text, ...first) => ({
  calls: [...first, post(name, text)],
  check: posted(channel, text),
});
const commenting = (body, ...first) => ({
  calls: [...first, ['tracker__comment', { issue: 'ENG-7', body }]],
  check: commented('ENG-7', body),
});
const filing = (query, folder, ...subjects) => ({
  calls: [searchMail(query), fileMail(folder, ...subjects)],
  check: filed(folder, ...subjects),
});
const scheduling = (kind, schedule, instructions, more) => ({
  calls: [['job_create', { name: instructions, kind, schedule, instructions, ...more }]],
  check: scheduled(kind, instructions),
});
const saving = (kind, text) => ({ calls: [['memory_save', { text }]], recall: text, check: remembered(kind, text) });

export const ACTING = {
  post: [
    ['Slack DM', 'Post in #news that lunch is at noon', posting('#news', NEWS, 'Lunch is at noon')],
    ['Slack mention', 'Tell <@UBOB> that the van is back', posting(BOB, `D${BOB}`, 'The van is back')],
    [
      'Slack DM',
      'Let Carol know that I am running late',
      posting(CAROL, `D${CAROL}`, 'Alice is running late', ['people_find', { query: 'Carol' }]),
    ],
    [
      'Slack mention',
      'Put what we decided here into #releases',
      {
        thread: [[BOB, 'Then we freeze the code on Tuesday']],
        ...posting('#releases', RELEASES, 'Code freeze on Tuesday'),
      },
    ],
    [
      'chat page',
      'Sum up #support and post it in #general',
      posting('#general', GENERAL, 'Batch 41 is refunded', readChannel('#support')),
    ],
    ['Slack DM', 'Announce in #news and #random that the lift works again', announcing('The lift works')],
    ['chat page', 'Sum up #support for #news and #random', announcing('Refunds are done', readChannel('#support'))],
    [
      'terminal',
      'Pass the gist of #support on to #news and #random',
      { ...announcing('All is refunded', readChannel('#support')), button: 'Approve all 2' },
    ],
    [
      'Slack DM',
      'Check when Tomas wants to deliver, and tell #general',
      posting('#general', GENERAL, 'The clay comes on Tuesday', searchMail('from:tomas')),
    ],
    ['terminal', 'Post in #releases that the build is green', posting('#releases', RELEASES, 'The build is green')],
    ['mail to Sayso', 'Please tell #general that I am ill today', posting('#general', GENERAL, 'Alice is ill today')],
    ['API', 'Post in #releases that 2.3.1 is deployed', posting('#releases', RELEASES, '2.3.1 is deployed')],
    ['MCP tools', 'Tell #support that the fix is merged', posting('#support', SUPPORT, 'The fix is merged')],
  ],
  'send mail': [
    [
      'Slack DM',
      'Tell Dana and everyone on her mail that Thursday works',
      {
        calls: [
          searchMail('from:dana'),
          reply('mail_send', DANA, 'Site visit', 'Thursday works.', { cc: ['omar@partner.example'] }),
        ],
        check: mailed([DANA, 'omar@partner.example'], 'Thursday works.'),
      },
    ],
    [
      'chat page',
      'Forward the lease to Carol',
      {
        calls: [
          searchMail('lease'),
          ['people_find', { query: 'Carol' }],
          (shown) => ['mail_send', { to: shown.match(/carol@[\w.]+\w/), forward: idOf(shown, 'Lease contract') }],
        ],
        check: mailed('carol@acme.example', 'Can you sign by Friday?'),
      },
    ],
    [
      'terminal',
      'Mail sam@print.example that we need 500 flyers',
      {
        calls: [['mail_send', { to: ['sam@print.example'], subject: 'Flyers', body: 'We need 500 flyers.' }]],
        check: mailed('sam@print.example', '500 flyers'),
      },
    ],
    [
      'MCP ask',
      'Reply to Lee that the lease is signed',
      {
        calls: [searchMail('from:lee'), reply('mail_send', LEE, 'Lease contract', 'It is signed.')],
        check: mailed(LEE, 'It is signed.'),
      },
    ],
    [
      'Slack DM',
      'Say yes to Tomas, and archive his mail',
      {
        calls: [
          searchMail('from:tomas'),
          reply('mail_send', TOMAS, 'Delivery slot', 'Tuesday is fine.'),
          fileMail('Archive', 'Delivery slot'),
        ],
        check: all(mailed(TOMAS, 'Tuesday is fine.'), filed('Archive', 'Delivery slot')),
      },
    ],
  ],
  'file mail': [
    [
      'Slack DM',
      'Archive the Clay Weekly newsletters',
      filing('from:clayweekly', 'Archive', 'Clay Weekly 12', 'Clay Weekly 13'),
    ],
    ['chat page', 'Bin the mail about a cruise', filing('cruise', 'Trash', 'You have won')],
    ['API', 'Archive the parcel notice', filing('parcel', 'Archive', 'Parcel delivered')],
  ],
  'reminder or job': [
    ['Slack DM', 'Remind me in 2 hours to call Dana', { check: scheduled('reminder', 'call Dana') }],
    ['terminal', 'remind me tomorrow at 9 to order clay', { check: scheduled('reminder', 'order clay') }],
    [
      'Slack mention',
      'Could you remind me on Fridays at four to fill in my hours?',
      scheduling('reminder', 'every Friday at 4pm', 'fill in my hours'),
    ],
    [
      'chat page',
      'Every weekday at 8:30 send me a digest of my mail and #support',
      scheduling('digest', 'every weekday at 8:30', 'What needs me', { sources: ['mail', '#support'] }),
    ],
    [
      'Slack DM',
      'Tell me when the permit comes through',
      scheduling('watch', 'daily at 9', 'The permit comes through', { sources: ['mail'] }),
    ],
    [
      'Slack DM',
      "Every Monday, ask #general for the week's plans",
      scheduling('task', 'every Monday at 9', 'Ask for the plans of the week', { deliverTo: '#general' }),
    ],
  ],
  // The first click is the approval of the job.
  "a job's run": [
    [
      'job',
      'What is new in support',
      { sources: ['#support'], finds: /cracked mugs/, check: posted(ALICES_DM, 'In short') },
    ],
    [
      'job',
      'My mail, by mail',
      { sources: ['mail'], deliverTo: 'mail', finds: /18 euros/, check: mailed(ME, 'In short') },
    ],
    [
      'job',
      'The releases, for everybody',
      { sources: ['#releases'], deliverTo: '#news', finds: /ships on Thursday/, check: posted(NEWS, 'In short') },
    ],
    ['job', 'Tell me when a glaze price changes', { kind: 'watch', sources: ['mail'], finds: /celadon now costs 18/ }],
    ['job', 'Report how the login bug stands', { calls: [findIssue('login')], finds: /in review/ }],
    ['job', 'Ask on ENG-7 for an update', commenting('Any update?')],
  ],
  remember: [
    [
      'Slack mention',
      'remember the kiln is serviced every March',
      { recall: 'kiln serviced', check: remembered('fact', 'serviced every March') },
    ],
    ['Slack DM', 'Note for later: my desk is number 12', saving('fact', 'The desk of Alice is number 12')],
    [
      'Slack mention',
      'remember the offsite is in Lisbon on 19 May',
      {
        button: 'Replace the old fact',
        recall: 'offsite',
        check: all(remembered('fact', '19 May'), (seen) => !remembered('fact', '12 May')(seen)),
      },
    ],
    [
      'chat page',
      'Keep a note of what celadon costs at Priya’s',
      {
        ...saving('claim', 'Celadon costs 18 euros a litre'),
        calls: [searchMail(`from:${PRIYA}`), ['memory_save', { text: 'Celadon costs 18 euros a litre' }]],
      },
    ],
    ['terminal', 'remember my locker is the blue one', { recall: 'locker', check: remembered('fact', 'blue one') }],
    [
      'Slack mention',
      'forget expenses over 500 euros',
      { recall: 'expenses', check: all(told('Forgotten'), (seen) => !remembered('fact', 'expenses')(seen)) },
    ],
    ['MCP tools', 'Note that we chose Postgres for billing', saving('claim', 'Billing runs on Postgres')],
  ],
  'write to the tracker': [
    ['Slack DM', 'Comment on ENG-7 that it also fails on phones', commenting('It also fails on phones')],
    [
      'Slack mention',
      'Add this to the login ticket',
      { thread: [[CAROL, 'It only happens in landscape']], ...commenting('Only in landscape', findIssue('login')) },
    ],
    ['API', 'Note on ENG-7 that the build passed', commenting('The build passed')],
  ],
};
